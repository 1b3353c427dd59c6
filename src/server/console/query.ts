import { oneOf, record, text } from "../../database/config/property.ts";
import { asCoppiceError } from "../../pool/error-report.ts";
import type { MainModule } from "../../xquery/runnable.ts";
import type { Call } from "../call.ts";
import { describe } from "../errors.ts";
import { belowRoot, hideSource } from "../hide-source.ts";
import { arrayOf, BOOLEAN, COUNT, object, returning, STRING } from "../own/schema.ts";
import { json, type Reply, type Route } from "../route.ts";

const QUERY = record({ code: text(), language: oneOf(["xquery", "javascript"], "xquery") });
const body = { ...QUERY.schema };
const PLAN = object({ isUpdate: BOOLEAN, scans: arrayOf(STRING), rewrites: arrayOf(STRING) });
const LINE_TIME = object({ line: COUNT, milliseconds: { type: "number" } }, { uri: STRING, text: STRING });
const FUNCTION = object({ signature: STRING, doc: STRING }, { name: STRING, javascriptName: STRING });

export const queryRoutes: readonly Route[] = [
  {
    method: "POST",
    path: "/coppice/v1/query",
    privilege: "xdbc-eval",
    parameters: ["database"],
    doc: "Runs the JSON {code, language}. Streams a line of JSON for each item, and a last one with the time taken and any error.",
    api: { body, replies: { "application/jsonl": STRING } },
    handle: runQuery,
  },
  {
    method: "POST",
    path: "/coppice/v1/plan",
    privilege: "xdbc-eval",
    parameters: ["database"],
    doc: "Gives the plan of each statement of the JSON {code, language}, and runs none.",
    api: { body, replies: returning(object({ statements: arrayOf(PLAN) })) },
    handle: async (call) =>
      json({ statements: await call.session.submit("explain", await moduleIn(call), call.submitOptions()) }),
  },
  {
    method: "POST",
    path: "/coppice/v1/profile",
    privilege: "xdbc-eval",
    parameters: ["database"],
    doc: "Runs the JSON {code, language}, and gives the time of each line of XQuery instead of the result.",
    api: { body, replies: returning(object({ lines: arrayOf(LINE_TIME) })) },
    async handle(call: Call): Promise<Reply> {
      const input = { module: await moduleIn(call), variables: [], options: { profile: [] } };
      const { profile = [] } = await call.run({ ...input, output: "none" });
      return json({ lines: profile.map((line) => belowRoot(line, call.site.modules)) });
    },
  },
  {
    method: "GET",
    path: "/coppice/v1/functions",
    privilege: "signed-in",
    doc: "Lists the built-in functions, with their signatures and documentation.",
    api: { replies: returning(object({ functions: arrayOf(FUNCTION) })) },
    handle: async (call) => json({ functions: await call.operate("functions", undefined) }),
  },
];

async function moduleIn(call: Call): Promise<MainModule> {
  if (call.database !== call.site.database) call.user.require("xdbc-eval-in");
  return { ...QUERY.read(await call.json(), "The body"), modules: call.site.modules };
}

/** An error goes in the last line, because items may have been sent before it. */
async function runQuery(call: Call): Promise<Reply> {
  const module = await moduleIn(call);
  call.responder.addHeader("Content-Type", "application/jsonl; charset=utf-8");
  const start = performance.now();
  const error = await call.run({ module, variables: [], output: "typed" }).then(
    () => undefined,
    (thrown) => errorOf(thrown, call),
  );
  return { body: `${JSON.stringify({ end: { milliseconds: performance.now() - start, error } })}\n` };
}

function errorOf(thrown: unknown, call: Call): object {
  const error = asCoppiceError(thrown);
  if (error.code === "COPPICE-INTERNAL") throw error;
  hideSource(error, call);
  const { message, value = [], location, sourceLine, frames } = error;
  return {
    code: describe(error).code,
    message: [message, ...value.map(String)].join(" "),
    location,
    sourceLine,
    frames,
  };
}
