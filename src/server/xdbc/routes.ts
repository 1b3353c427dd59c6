import type { Slice } from "../../host/requests.ts";
import { newFraming } from "../../formats/multipart.ts";
import type { CoppiceError } from "../../model/errors.ts";
import { asCoppiceError } from "../../pool/error-report.ts";
import { DIALECTS } from "../../xquery/syntax/static-context.ts";
import type { MainModule, Modules } from "../../xquery/runnable.ts";
import { choose } from "../../model/options.ts";
import type { Call } from "../call.ts";
import { answerInParts, codeIn, moduleIn } from "../code/routes.ts";
import { variablesIn } from "../code/variables.ts";
import { HttpError } from "../errors.ts";
import type { Reply, Route } from "../route.ts";
import { errorPart, xdbcErrorReply } from "./errors.ts";
import { afterFailedInsert, insert } from "./insert.ts";
import { XdbcSession } from "./session.ts";

const INSERT_PARAMETERS = `
  uri format coll perm quality metakey metaval lang defaultns repair placeKey nocommit errok nocolls noperms resolve resolvesiz
  locale tzoffset dbname dbid timestamp requestname defaultxquery timelimit txnid txnmode txntimelimit`;

export const xdbcRoutes: readonly Route[] = [
  {
    method: "POST",
    path: "/eval",
    privilege: "xdbc-eval",
    isXdbc: true,
    doc: "Evaluates the form's xquery or javascript.",
    handle: (call) => run(call, "xdbc-eval-in", codeIn),
    explain: xdbcErrorReply,
  },
  {
    method: "POST",
    path: "/invoke",
    privilege: "xdbc-invoke",
    isXdbc: true,
    doc: "Runs the main module that the form's field module names.",
    handle: (call) => run(call, "xdbc-invoke-in", moduleIn),
    explain: xdbcErrorReply,
  },
  {
    method: "POST",
    path: "/spawn",
    privilege: "xdbc-spawn",
    isXdbc: true,
    doc: "Queues the main module that the form's field module names.",
    handle: spawn,
    explain: xdbcErrorReply,
  },
  {
    method: "PUT",
    path: "/insert",
    privilege: "xdbc-insert",
    parameters: INSERT_PARAMETERS.trim().split(/\s+/),
    isXdbc: true,
    doc: "Stores the body as a document.",
    handle: insert,
    explain: explainInsert,
  },
];

async function explainInsert(call: Call, error: CoppiceError): Promise<Reply> {
  const reply = xdbcErrorReply(call, error);
  try {
    await afterFailedInsert(call, reply.status === 500);
    return reply;
  } catch (second) {
    return xdbcErrorReply(call, asCoppiceError(second));
  }
}

async function run(
  call: Call,
  elsewhere: string,
  moduleOf: (form: URLSearchParams, modules: Modules) => MainModule,
): Promise<Reply> {
  const form = new URLSearchParams(await call.text());
  const session = new XdbcSession(call, form, elsewhere);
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

async function spawn(call: Call): Promise<Reply> {
  const form = new URLSearchParams(await call.text());
  new XdbcSession(call, form, "xdbc-spawn-in");
  const { path } = moduleIn(form, call.site.modules);
  const dialect = choose(new Map(form), "defaultxquery", DIALECTS);
  // The task is queued at once, whatever becomes of the session's transaction.
  await call.operate("spawnModule", { path, dialect, variables: variablesIn(form) }, { transaction: null });
  return { status: 200 };
}
