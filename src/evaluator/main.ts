import type { EvaluatorRequest, InputOf, Kind, Outcome, Rerun } from "../host/requests.ts";
import { serveRequests } from "../pool/channel.ts";
import { createContext, type RequestContext } from "./context.ts";
import * as statement from "./handlers/statement.ts";
import * as tasks from "./handlers/tasks.ts";

type Handler<K extends Kind> = (
  input: InputOf<K>,
  context: RequestContext,
) => Outcome<K> | Rerun | Promise<Outcome<K> | Rerun>;

/** Statements, and all that they use, are in the cached bundle (see boot.ts). The rest is loaded on first use. */
const HANDLERS: { readonly [K in Kind]: () => Promise<{ handle: Handler<K> }> } = {
  statement: () => Promise.resolve(statement),
  tasks: () => Promise.resolve(tasks),
  statements: () => import("./handlers/statements.ts"),
  transaction: () => import("./handlers/kept-transaction.ts"),
  explain: () => import("./handlers/explain.ts"),
  pipeline: () => import("./handlers/pipeline.ts"),
  load: () => import("./handlers/load.ts"),
  check: () => import("./handlers/check.ts"),
  backup: () => import("./handlers/backup.ts"),
  export: () => import("./handlers/export.ts"),
  configure: () => import("./handlers/configure.ts"),
  "show-configuration": () => import("./handlers/show-configuration.ts"),
  build: () => import("./handlers/build.ts"),
  mapReduce: () => import("./handlers/map-reduce.ts"),
  sqlite: () => import("./handlers/sqlite.ts"),
  merge: () => import("./handlers/merge.ts"),
};

// The frames of an error:stack are read off the stack trace, where ours lie between them.
Error.stackTraceLimit = 100;

/** These reach files or documents without asking for privileges or permissions. */
const UNCHECKED: ReadonlySet<Kind> = new Set(["pipeline", "load", "check", "backup", "export"] as const);

const loaded: { [K in Kind]?: Handler<K> } = {};

async function serve<K extends Kind>(request: EvaluatorRequest<K>): Promise<Outcome<K> | Rerun> {
  const handle: Handler<K> = loaded[request.kind] ?? (await HANDLERS[request.kind]()).handle;
  Object.assign(loaded, { [request.kind]: handle });
  const context = await createContext(request);
  if (UNCHECKED.has(request.kind)) context.principal.requireRole("admin");
  return handle(request.input, context);
}

void serveRequests<EvaluatorRequest>(serve);
