// Reading what a pipeline names by URI.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { mimetypeOf } from "../formats/mimetypes.ts";
import { CoppiceError } from "../model/errors.ts";
import { XML_NAMESPACE } from "../model/namespaces.ts";
import type { XNode } from "../model/nodes/node.ts";
import { parseWithEntities } from "./entities.ts";
import { asDocument, elementsOf } from "./trees.ts";

export type Fetch = (url: string, request: RequestInit) => Promise<Response>;

export interface Resource {
  /** After any redirect. */
  readonly uri: string;
  readonly bytes: Uint8Array;
  /** Only a server tells it. */
  readonly contentType?: string;
}

const PASSWORD_IN_URL = /(\/\/[^\s/:]*:)[^\s/]*@/g;
const MAX_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];

export function isFileUri(uri: string): boolean {
  return /^file:/i.test(uri);
}

export function isHttpUri(uri: string): boolean {
  return /^https?:/i.test(uri);
}

/** A failure has the given code. */
export async function readResource(uri: string, fetch: Fetch, code: string): Promise<Resource> {
  if (isFileUri(uri)) return readFileResource(uri, code);
  if (!isHttpUri(uri)) {
    const reason = new Error("only file:, http: and https: URIs are supported");
    throw accessError(code === "XD0011" ? "XD0012" : code, `read ${uri}`, reason);
  }
  try {
    const { response, url } = await send(fetch, uri, { method: "GET", headers: new Headers() });
    const bytes = new Uint8Array(await response.arrayBuffer());
    if (response.status === 401 || response.status === 403) code = code === "XD0011" ? "XD0021" : code;
    if (!response.ok) throw new Error(`the server answered with status ${response.status}`);
    return { uri: url, bytes, contentType: response.headers.get("content-type") ?? undefined };
  } catch (error) {
    throw accessError(code, `read ${uri}`, error);
  }
}

export function readFileResource(uri: string, code: string): Resource {
  try {
    return { uri, bytes: readFileSync(fileURLToPath(uri)) };
  } catch (error) {
    throw accessError(code, `read ${uri}`, error);
  }
}

/** A fragment identifier selects the element with that xml:id. */
export async function loadDocument(uri: string, fetch: Fetch): Promise<XNode> {
  const [address, id] = uri.split("#");
  const document = parseResource(await readResource(address, fetch, "XD0011"), "XD0011");
  if (!id) return document;
  const element = elementsOf(document).find((each) => each.attributeValue(XML_NAMESPACE, "id") === id);
  if (element) return asDocument(element);
  throw new CoppiceError("XD0011", `${address} has no element with the xml:id "${id}"`);
}

/** For a file, which has only its name to tell. */
export function contentTypeOfFile(uri: string): string {
  const { name, extension } = mimetypeOf(uri);
  return extension.length > 0 ? name : "application/octet-stream";
}

export function parseResource({ uri, bytes, contentType = "" }: Resource, code: string): XNode {
  try {
    return parseWithEntities(bytes, uri, parameterOf(contentType, "charset"));
  } catch (error) {
    if (!(error instanceof CoppiceError)) throw error;
    const place = error.location ? `:${error.location.line}:${error.location.column}` : "";
    throw new CoppiceError(code, `${uri}${place} is not well-formed XML: ${error.message}`, { cause: error });
  }
}

export function accessError(code: string, action: string, error: unknown): CoppiceError {
  const { message, cause } = error as Error;
  const text = `Cannot ${action}: ${cause instanceof Error ? cause.message : message}`;
  return new CoppiceError(code, text.replace(PASSWORD_IN_URL, "$1***@"), { cause: error });
}

export interface HttpRequest {
  readonly method: string;
  readonly headers: Headers;
  readonly body?: Uint8Array;
}

/** Follows redirects. Cookies and credentials go along only while the origin stays the same. */
export async function send(
  fetch: Fetch,
  url: string,
  request: HttpRequest,
): Promise<{ response: Response; url: string }> {
  let { method, body } = request;
  const headers = new Headers(request.headers);
  for (let hop = 0; hop < MAX_REDIRECTS; hop++) {
    const response = await fetch(url, { method, headers, body, redirect: "manual" });
    const location = response.headers.get("location");
    if (location === null || !REDIRECTS.includes(response.status)) return { response, url };
    await response.body?.cancel();
    for (const cookie of response.headers.getSetCookie()) headers.append("cookie", cookie.split(";")[0]);
    const target = new URL(location, url);
    if (target.origin !== new URL(url).origin)
      for (const name of ["cookie", "authorization"]) headers.delete(name);
    if (response.status < 307 && method !== "HEAD") [method, body] = ["GET", undefined];
    url = target.href;
  }
  throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
}

export function mediaTypeOf(contentType: string): string {
  return contentType.split(";")[0].trim().toLowerCase();
}

/** Such as the charset of a content type. */
export function parameterOf(contentType: string, name: string): string | undefined {
  const match = new RegExp(`;\\s*${name}\\s*=\\s*(?:"([^"]*)"|([^;\\s]+))`, "i").exec(contentType);
  return match?.[1] ?? match?.[2];
}

export function isXmlType(contentType: string): boolean {
  return /^(application|text)\/xml$|\+xml$/.test(mediaTypeOf(contentType));
}

export function isTextType(contentType: string): boolean {
  return (
    /^text\/|[/+]json$/.test(mediaTypeOf(contentType)) ||
    /^utf-?\d/i.test(parameterOf(contentType, "charset") ?? "")
  );
}
