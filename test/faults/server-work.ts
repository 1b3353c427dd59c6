// What a soak asks of a server besides the lanes' steps. Its texts and names are ever new, but what it stores is bounded.
import assert from "node:assert/strict";
import type { TaskInfo } from "../../src/index.ts";
import { partsOf, type Sent, type TestServer } from "../support/server.ts";
import type { Runner } from "./workload.ts";

/** The lanes' model knows nothing of these documents. */
const ELSEWHERE = "database=Modules";
const NAMES = 200;

export interface Activity {
  /** The seconds from one start to the next. */
  readonly period: number;
  run(round: number): Promise<unknown>;
}

export class ServerWork implements Runner {
  private readonly server: TestServer;

  constructor(server: TestServer) {
    this.server = server;
  }

  async run(module: string, input: object): Promise<string> {
    const vars = JSON.stringify({ input: JSON.stringify(input) });
    return (await partsOf(await this.send("/v1/invoke", { form: { module: `/${module}`, vars } })))[0]?.text;
  }

  activities(): Record<string, Activity> {
    return {
      "new XQuery texts with new names": { period: 0.5, run: (round) => this.xquery(round) },
      "new scripts": { period: 1, run: (round) => this.script(round) },
      "documents with new names, put and got": { period: 1, run: (round) => this.document(round) },
      "queries that fail": { period: 3, run: (round) => this.mistake(round) },
      sessions: { period: 2, run: () => this.session() },
      transactions: { period: 3, run: (round) => this.transaction(round) },
      "cancelled jobs": { period: 10, run: () => this.cancelJob() },
    };
  }

  private async xquery(round: number): Promise<void> {
    const xquery = `let $v${round} := <e${round}>{ (1 to ${NAMES}) ! element { "n${round}-" || . } { . } }</e${round}>
      return count($v${round}/*[matches(name(), "^n${round}-")])`;
    assert.equal(await this.evaluate({ xquery }), String(NAMES));
  }

  private async script(round: number): Promise<void> {
    const javascript = `const v${round} = xdmp.toJSON({ key${round}: ${round} }); v${round}.toObject().key${round}`;
    assert.equal(await this.evaluate({ javascript }), String(round));
  }

  private async document(round: number): Promise<void> {
    const [path, body] = [`/v1/documents?uri=/${round % 50}.xml&${ELSEWHERE}`, `<d${round} a${round}="1"/>`];
    await this.text(path, { method: "PUT", body });
    assert((await this.text(path)).includes(body));
  }

  private async mistake(round: number): Promise<void> {
    const response = await this.server.fetch("/v1/eval", { form: { xquery: `local:f${round}()` } });
    assert.match(await response.text(), /XDMP-UNDFUN/);
  }

  private async session(): Promise<void> {
    const first = await this.send("/visit.xqy");
    const headers = { Cookie: first.headers.getSetCookie()[0].split(";")[0] };
    assert.deepEqual([await first.text(), await this.text("/visit.xqy", { headers })], ["1", "2"]);
  }

  private async transaction(round: number): Promise<void> {
    const opened = await this.server.fetch(`/v1/transactions?${ELSEWHERE}`, { method: "POST" });
    await opened.text();
    const id = opened.headers.get("Location")?.split("/").at(-1);
    const [path, body] = [`/v1/documents?uri=/kept.xml&${ELSEWHERE}`, `<t${round}/>`];
    const result = round % 2 === 0 ? "commit" : "rollback";
    await this.text(`${path}&txid=${id}`, { method: "PUT", body });
    await this.text(`/v1/transactions/${id}?result=${result}`, { method: "POST" });
    assert.equal((await this.text(path)).includes(body), result === "commit");
  }

  /** One of its tasks runs, and the others are delayed. */
  private async cancelJob(): Promise<void> {
    await this.evaluate({ xquery: '(0 to 9) ! xdmp:spawn("/idle.xqy", (), map:entry("delay", . * 600))' });
    const { tasks } = JSON.parse(await this.text("/coppice/v1/tasks?module=idle.xqy")) as {
      tasks: TaskInfo[];
    };
    await this.text("/coppice/v1/tasks/cancel", { json: { job: tasks[0].job } });
  }

  private async evaluate(form: Record<string, string>): Promise<string> {
    return (await partsOf(await this.send("/v1/eval", { form })))[0]?.text;
  }

  private async text(path: string, sent?: Sent): Promise<string> {
    return (await this.send(path, sent)).text();
  }

  private async send(path: string, sent?: Sent): Promise<Response> {
    const response = await this.server.fetch(path, sent);
    if (!response.ok) assert.fail(`${path}: ${response.status} ${await response.text()}`);
    return response;
  }
}
