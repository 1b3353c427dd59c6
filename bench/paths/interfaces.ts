// The ways to hand coppice some work. Each starts new processes, so none finds a warm cache.
import path from "node:path";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { CLI, coppiceCommand } from "../coppice.ts";
import { measure, type Reader, type Usage, usageOf } from "../measure.ts";
import { send, type Sent, startCoppice } from "../server/sides.ts";

export const INTERFACES = ["command", "library", "http", "xquery", "javascript"] as const;
export type Interface = (typeof INTERFACES)[number];

export interface Setting {
  readonly data: string;
  readonly read?: Reader;
  readonly limitSeconds?: number;
  /** In place of the default. */
  readonly memoryLimit?: number;
}

export type Way = (setting: Setting) => Promise<Usage & { readonly output: string }>;

export type Ways = Partial<Record<Interface, Way>>;

const LIBRARY = pathToFileURL(path.join(CLI, "../index.js")).href;

export const literal = JSON.stringify;

const flagsOf = ({ memoryLimit }: Setting) => (memoryLimit ? ["--memory-limit", String(memoryLimit)] : []);

export function command(...args: string[]): Way {
  return (setting) => measure(coppiceCommand(setting.data, ...args, ...flagsOf(setting)), setting);
}

/** Prints the items of an expression, in which `coppice` is the package, `data` the folder, and `limits` are options. */
export function script(expression: string): Way {
  return (setting) => {
    const program = `
      import * as coppice from ${literal(LIBRARY)};
      const data = ${literal(setting.data)};
      const limits = ${literal({ memoryLimit: setting.memoryLimit })};
      try {
        const items = [(await (${expression})) ?? []].flat();
        console.log(items.map((item) => (typeof item === "string" ? item : JSON.stringify(item))).join("\\n"));
      } catch (error) {
        console.error(error.code, error.message);
        process.exit(1);
      }`;
    return measure([process.execPath, "--input-type=module", "-e", program], setting);
  };
}

/** Likewise, with `db` open. */
export function library(expression: string): Way {
  return script(`coppice.open(data).then(async (db) => {
    const result = await (${expression});
    await db.waitForTasks();
    await db.close();
    return result;
  })`);
}

const OPTIONS = `{ root: ${literal(import.meta.dirname)}, ...limits }`;
export const xquery = (code: string) => library(`db.xquery(${literal(code)}, {}, ${OPTIONS})`);
export const javascript = (code: string) => library(`db.javascript(${literal(code)}, {}, ${OPTIONS})`);

/** Sends a request, and gives what the feature's reader makes of the response. */
type Ask = (request: Sent) => Promise<string>;

/** Only the exchange is timed, and only the server's use of memory and processor counted. */
export function http(exchange: (ask: Ask) => Promise<string>): Way {
  return async (setting) => {
    const { data, read = text, limitSeconds } = setting;
    const server = await startCoppice(data, ...flagsOf(setting));
    const ask: Ask = async (request) => {
      const response = await send(server, request);
      if (!response.ok) throw new Error(`${response.status} ${await response.text()}`);
      return response.body ? read(response.body) : "";
    };
    try {
      const { result, ...usage } = await usageOf(server.pid, () => exchange(ask), limitSeconds);
      return { ...usage, output: result };
    } finally {
      await server.stop();
    }
  };
}

export function withJson(method: string, path: string, body: object): Sent {
  return { method, path, type: "application/json", body: JSON.stringify(body) };
}

export function httpEval(code: string): Way {
  const body = String(new URLSearchParams({ xquery: code }));
  return http(async (ask) => {
    const answer = await ask({
      method: "POST",
      path: "/v1/eval",
      type: "application/x-www-form-urlencoded",
      body,
    });
    return /\r\n\r\n(.*)\r\n--/.exec(answer)?.[1] ?? answer;
  });
}

/** The same query from the command, over HTTP, and in each language through the library. */
export function queries(inXquery: string, inJavascript: string): Ways {
  return {
    command: command("run", "-e", inXquery),
    http: httpEval(inXquery),
    xquery: xquery(inXquery),
    javascript: javascript(inJavascript),
  };
}
