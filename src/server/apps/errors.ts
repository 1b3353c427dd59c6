// What a visitor sees when a page fails.
import { STATUS_CODES } from "node:http";
import { serializeNode } from "../../formats/serialize/node.ts";
import type { CoppiceError } from "../../model/errors.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { asCoppiceError, toReport } from "../../pool/error-report.ts";
import type { Call } from "../call.ts";
import { describe, errorReply, HttpError } from "../errors.ts";
import { firstErrorChoice } from "../formats.ts";
import { hideSource } from "../hide-source.ts";
import type { Reply } from "../route.ts";
import { runModule } from "./run-module.ts";
import type { Target } from "./target.ts";

/** Runs the server's error handler. Without one, or if that fails too, the error is described. */
export async function answerError(call: Call, target: Target, thrown: unknown): Promise<Reply> {
  const error = asCoppiceError(thrown);
  const { status, code, message } = describe(error);
  if (call.response.destroyed || code === "COPPICE-INTERNAL") throw error;
  if (status >= 500)
    call.session.log({ level: "notice", message: `${call.request.method} ${call.path}: ${message}` });
  if (call.responder.hasBegun) throw error;
  startOver(call, status);
  if (!target.errorHandler) return describedError(call, target, error);
  try {
    const report = error instanceof HttpError ? undefined : toReport(error);
    const variables = await call.operate("errorVariables", report);
    await runModule(call, target, target.errorHandler, { output: "page", variables });
    return {};
  } catch (second) {
    return answerError(call, { ...target, errorHandler: "" }, second);
  }
}

/** The session goes on, so its cookie is kept. */
function startOver({ responder, web }: Call, status: number): void {
  const { user, session, errorFormat } = web.state;
  responder.reset("Set-Cookie");
  web.state = { user, session, errorFormat, status, reason: STATUS_CODES[status] };
}

function describedError(call: Call, { modules }: Target, error: CoppiceError): Reply {
  hideSource(error, call, modules);
  const format = call.web.state.errorFormat ?? call.site.properties["default-error-format"];
  // A parameter named format is the application's own.
  const chosen = /html|xml|json/.exec(firstErrorChoice(call.request))?.[0] ?? format;
  return chosen === "xml" || chosen === "json" ? errorReply(error, chosen) : errorPage(error);
}

function errorPage(error: CoppiceError): Reply {
  const { status, headers } = errorReply(error, "json");
  const title = `${status} ${STATUS_CODES[status as number]}`;
  const body: Outline[] = [
    ["h1", title],
    ["p", describe(error).message],
  ];
  if (error.sourceLine) body.push(["pre", error.sourceLine]);
  const page = serializeNode(
    elementOf(
      [
        "html",
        [
          ["head", [["title", title]]],
          ["body", body],
        ],
      ],
      "",
    ),
  );
  return {
    status,
    headers: { ...headers, "Content-Type": "text/html; charset=UTF-8" },
    body: `<!DOCTYPE html>\n${page}`,
  };
}
