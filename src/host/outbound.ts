// Evaluators are synchronous, so the host makes their HTTP requests and sends their mail. Meanwhile the core is free for another.
import type { Mail } from "../http/mail.ts";
import type { HttpRequest, HttpResponse } from "../http/messages.ts";
import { type ErrorReport, toReport } from "../pool/error-report.ts";

/** An error is returned, so that the query can catch it. */
export interface OutboundCalls {
  http(request: HttpRequest): Promise<HttpAnswer>;
  mail(message: Mail): Promise<ErrorReport | undefined>;
}

type HttpAnswer =
  { readonly response: HttpResponse; readonly error?: undefined } | { readonly error: ErrorReport };

/** Nothing is sent until `beforeEach` has resolved. */
export function outboundCalls(signal: AbortSignal, beforeEach: () => Promise<void>): OutboundCalls {
  return {
    async http(request) {
      await beforeEach();
      const { send } = await import("../http/client.ts");
      try {
        return { response: await send(request, signal) };
      } catch (error) {
        return { error: toReport(error) };
      }
    },
    async mail(message) {
      await beforeEach();
      const { sendMail } = await import("../http/mail.ts");
      return sendMail(message).then(() => undefined, toReport);
    },
  };
}
