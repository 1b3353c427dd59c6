import { dirname, resolve } from "node:path";
import type { Limits } from "../pool/limits.ts";
import { OutputRelay, type TextSink } from "./output-relay.ts";
import type { MainModule, Modules, Runnable } from "../xquery/runnable.ts";
import type { StatementInput, StatementResult } from "./requests.ts";
import type { Session } from "./session.ts";

export interface ModuleRun extends Runnable {
  readonly limits: Limits;
  readonly database?: string;
}

/** The modules root is the file's folder unless one is given. */
export function moduleInFile(file: string, root: string = dirname(file)): MainModule {
  return { path: resolve(file), modules: ownFolder(root) };
}

/** The modules root is the current folder unless one is given. */
export function moduleOfCode(code: string, root: string = "."): MainModule {
  return { code, language: "xquery", modules: ownFolder(root) };
}

/** The users of the command and the library own their files, so their queries may read them. */
function ownFolder(root: string): Modules {
  return { root: resolve(root), readsFiles: true };
}

/** Runs a module, and writes its results as text, an item on each line. */
export function runToText(session: Session, run: ModuleRun, sink: TextSink): Promise<void> {
  return eachStatement(session, run, async (submit) => {
    const relay = new OutputRelay(sink);
    const result = await submit("text", relay);
    relay.verify(result.chunksStreamed ?? 0);
    if (result.text) await sink(result.text);
    return result;
  });
}

/** Runs a module, and returns its results as JavaScript values. */
export async function runToValues(session: Session, run: ModuleRun): Promise<unknown[]> {
  const values: unknown[][] = [];
  await eachStatement(session, run, async (submit) => {
    const result = await submit("values");
    values.push(result.values ?? []);
    return result;
  });
  return values.flat();
}

type SubmitStatement = (output: StatementInput["output"], relay?: OutputRelay) => Promise<StatementResult>;

/** The statements of a module are one job, and each is committed before the next starts. */
async function eachStatement(
  session: Session,
  { limits, database, ...runnable }: ModuleRun,
  runOne: (submit: SubmitStatement) => Promise<StatementResult>,
): Promise<void> {
  const options = { job: session.newJob(), limits, database };
  for (let next: number | undefined = 0; next !== undefined;) {
    const statement: number = next;
    ({ next } = await runOne((output, relay) =>
      session.submit("statement", { ...runnable, statement, output }, { ...options, output: relay?.write }),
    ));
  }
}
