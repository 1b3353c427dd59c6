import { type Framing, multipartEnd, multipartType, newFraming } from "../../formats/multipart.ts";
import type { StatementInput } from "../../host/requests.ts";
import type { MainModule, Modules } from "../../xquery/runnable.ts";
import type { Call, RunSettings } from "../call.ts";
import { HttpError } from "../errors.ts";
import { DATA_PARAMETERS, type Reply, type Route } from "../route.ts";
import { variablesIn } from "./variables.ts";

export const codeRoutes: readonly Route[] = [
  {
    method: "POST",
    path: "/v1/eval",
    privilege: "xdbc-eval",
    parameters: DATA_PARAMETERS,
    doc: "Evaluates the form's xquery or javascript, with the variables in vars. Each item of the result is one part.",
    handle: (call) => runForm(call, "xdbc-eval-in", (form) => codeIn(form, call.site.modules)),
  },
  {
    method: "POST",
    path: "/v1/invoke",
    privilege: "xdbc-invoke",
    parameters: DATA_PARAMETERS,
    doc: "Runs the main module that the form's field module names, and answers as /v1/eval does.",
    handle: (call) => runForm(call, "xdbc-invoke-in", (form) => moduleIn(form, call.site.modules)),
  },
];

async function runForm(
  call: Call,
  elsewhere: string,
  moduleOf: (form: URLSearchParams) => MainModule,
): Promise<Reply> {
  const form = await call.form();
  for (const name of DATA_PARAMETERS) for (const value of form.getAll(name)) call.query.set(name, value);
  call.joinTransaction();
  if (call.database !== call.site.database) call.user.require(elsewhere);
  const module = moduleOf(form);
  return answerInParts(call, { module, variables: variablesIn(form) }, newFraming());
}

export function codeIn(form: URLSearchParams, modules: Modules): MainModule {
  const [xquery, javascript] = [form.get("xquery"), form.get("javascript")];
  const code = xquery ?? javascript;
  if (code === null || (xquery !== null && javascript !== null))
    throw new HttpError(
      400,
      "REST-REQUIREDPARAM",
      "The body must be application/x-www-form-urlencoded, with either xquery or javascript",
    );
  return { code, language: xquery === null ? "javascript" : "xquery", modules };
}

export function moduleIn(form: URLSearchParams, modules: Modules): MainModule & { readonly path: string } {
  const path = form.get("module");
  if (path) return { path, isFromRoot: true, modules };
  throw new HttpError(400, "REST-REQUIREDPARAM", "The form must have the field module");
}

/** An empty result has no body and no type, which is what clients expect. */
export async function answerInParts(
  call: Call,
  input: Omit<StatementInput, "statement" | "output">,
  framing: Framing,
  settings?: RunSettings,
): Promise<Reply> {
  const { responder } = call;
  responder.addHeader("Content-Type", multipartType(framing));
  await call.run({ output: { parts: framing }, ...input }, settings);
  if (!responder.isEmpty) return { body: multipartEnd(framing) };
  responder.removeHeader("Content-Type");
  return { status: 200 };
}
