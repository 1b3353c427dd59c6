// Evaluators are synchronous, so the host makes their HTTP requests. Meanwhile the core is free for another.
import type { HttpRequest, HttpResponse } from "../http/messages.ts";
import { type ErrorReport, toReport } from "../pool/error-report.ts";

/** An error is returned, so that the query can catch it. */
export type HttpAnswer =
  { readonly response: HttpResponse; readonly error?: undefined } | { readonly error: ErrorReport };

export async function sendForEvaluator(request: HttpRequest, signal: AbortSignal): Promise<HttpAnswer> {
  const { send } = await import("../http/client.ts");
  try {
    return { response: await send(request, signal) };
  } catch (error) {
    return { error: toReport(error) };
  }
}
