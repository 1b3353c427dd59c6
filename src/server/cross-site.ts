import type { Call } from "./call.ts";
import { HttpError } from "./errors.ts";

/**
 * A browser adds remembered credentials to a request that another site's page makes, even to a link, and a
 * GET can run code. So no such request is served with any user's rights. Other ports are other sites.
 */
export function refuseCrossSite(call: Call): void {
  const site = call.header("sec-fetch-site");
  // XCC sends a request's name as its Referer. A browser sends Origin with all but GET and HEAD.
  const isXcc =
    call.header("user-agent")?.includes("MarkLogicXCC/") && /POST|PUT/.test(call.request.method ?? "");
  const source = call.header("origin") ?? (isXcc ? undefined : call.header("referer"));
  const isOwn =
    site === undefined
      ? source === undefined || URL.parse(source)?.host === call.header("host")
      : site === "same-origin" || site === "none";
  if (isOwn) return;
  const message =
    "A page of another site made this request. To open the address, enter it in the address bar";
  throw new HttpError(403, "SEC-CROSSSITE", message);
}
