import { servesXdbc } from "../../database/config/app-server.ts";
import type { Slice } from "../../host/requests.ts";
import { newFraming } from "../../formats/multipart.ts";
import { DIALECTS } from "../../xquery/syntax/static-context.ts";
import type { MainModule, Modules } from "../../xquery/runnable.ts";
import { choose } from "../../model/options.ts";
import type { Call } from "../call.ts";
import { answerInParts, codeIn, moduleIn } from "../code/routes.ts";
import { variablesIn } from "../code/variables.ts";
import { HttpError } from "../errors.ts";
import type { Reply, Route } from "../route.ts";
import { errorPart, xdbcErrorReply } from "./errors.ts";
import { continuesBatch, explainInsert, insert } from "./insert.ts";
import { XdbcSession } from "./session.ts";

const INSERT_PARAMETERS = `
  uri format coll perm quality metakey metaval lang defaultns repair placeKey nocommit errok nocolls noperms resolve resolvesiz
  locale tzoffset dbname dbid timestamp requestname defaultxquery timelimit txnid txnmode txntimelimit`;

type Handler = (call: Call, session: XdbcSession) => Promise<Reply>;

export const xdbcRoutes: readonly Route[] = [
  row("POST", "eval", "Evaluates the form's xquery or javascript.", (call, session) =>
    run(call, session, codeIn),
  ),
  row("POST", "invoke", "Runs the main module that the form's field module names.", (call, session) =>
    run(call, session, moduleIn),
  ),
  row("POST", "spawn", "Queues the main module that the form's field module names.", spawn),
  {
    ...row("PUT", "insert", "Stores the body as a document.", insert),
    parameters: INSERT_PARAMETERS.trim().split(/\s+/),
    explain: explainInsert,
  },
];

function row(method: "POST" | "PUT", name: string, doc: string, handler: Handler): Route {
  return {
    method,
    path: `/${name}`,
    privilege: `xdbc-${name}`,
    isServed: ({ site }) => servesXdbc(site.properties),
    // Only the handler can tell whether the request needs room.
    isUrgent: true,
    doc,
    async handle(call) {
      const fields = method === "PUT" ? call.query : await call.form();
      const session = new XdbcSession(call, fields, `xdbc-${name}-in`);
      // A transaction has its evaluator already, and XCC does not repeat a request that is refused within one.
      if (call.transaction || continuesBatch(call)) return handler(call, session);
      return call.shared.traffic.admit(() => handler(call, session));
    },
    explain: xdbcErrorReply,
  };
}

async function run(
  call: Call,
  session: XdbcSession,
  moduleOf: (form: URLSearchParams, modules: Modules) => MainModule,
): Promise<Reply> {
  const form = session.fields;
  const timestamp = form.get("timestamp") ?? "0";
  if (timestamp !== "0") call.query.set("timestamp", timestamp);
  const input = {
    module: {
      ...moduleOf(form, call.site.modules),
      dialect: choose(new Map(form), "defaultxquery", DIALECTS),
    },
    variables: variablesIn(form),
    options: session.mode,
    mayOpen: true,
    slice: sliceIn(form),
  };
  const framing = newFraming("\n");
  try {
    return await answerInParts(call, input, framing, session);
  } catch (error) {
    if (call.responder.hasBegun) return errorPart(call, error, framing);
    throw error;
  }
}

function sliceIn(form: URLSearchParams): Slice | undefined {
  if (!form.has("pos") && !form.has("cnt")) return undefined;
  const [first, count] = [Number(form.get("pos") ?? 1), Number(form.get("cnt") ?? Infinity)];
  if (first >= 1 && count >= 0) return { start: first - 1, end: first - 1 + count };
  throw new HttpError(400, "REST-INVALIDPARAM", "pos is a number from 1, and cnt a number from 0");
}

async function spawn(call: Call, { fields: form }: XdbcSession): Promise<Reply> {
  const { path } = moduleIn(form, call.site.modules);
  const dialect = choose(new Map(form), "defaultxquery", DIALECTS);
  // The task is queued at once, whatever becomes of the session's transaction.
  await call.operate("spawnModule", { path, dialect, variables: variablesIn(form) }, { transaction: null });
  return { status: 200 };
}
