import { headerValues, type HttpRequest, type HttpResponse, type Send, withoutHeaders } from "./messages.ts";

const MAX_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];

/** `url` is where the response came from. */
export async function followRedirects(
  send: Send,
  first: HttpRequest,
): Promise<HttpResponse & { url: string }> {
  for (let hop = 0, request = first; hop < MAX_REDIRECTS; hop++) {
    const response = await send(request);
    const location = headerValues(response.headers, "location").at(0);
    if (location === undefined || !REDIRECTS.includes(response.status))
      return { ...response, url: request.url };
    request = redirected(request, response, new URL(location, request.url));
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}

/** Cookies and credentials go along only while the origin stays the same. */
function redirected(request: HttpRequest, response: HttpResponse, target: URL): HttpRequest {
  const cookies = headerValues(response.headers, "set-cookie").map(
    (cookie) => ["cookie", cookie.split(";")[0]] as const,
  );
  const headers = [...(request.headers ?? []), ...cookies];
  const identity =
    target.origin === new URL(request.url).origin
      ? { headers }
      : { headers: withoutHeaders(headers, "cookie", "authorization", "host"), credentials: undefined };
  const becomesGet = response.status < 307 && request.method !== "HEAD";
  return { ...request, ...identity, ...(becomesGet && { method: "GET", body: undefined }), url: target.href };
}
