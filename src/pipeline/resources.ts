// Reading what a pipeline names by URI.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { mediaTypeOf, parameterOf } from "../formats/media-types.ts";
import { mimetypeOf } from "../formats/mimetypes.ts";
import { headerValues, type Send, withoutPassword } from "../http/messages.ts";
import { followRedirects } from "../http/redirects.ts";
import { CoppiceError } from "../model/errors.ts";
import { XML_NAMESPACE } from "../model/namespaces.ts";
import { descendantElements } from "../model/nodes/children.ts";
import type { XNode } from "../model/nodes/node.ts";
import { parseWithEntities } from "./entities.ts";
import { asDocument } from "./trees.ts";

export interface Resource {
  /** After any redirect. */
  readonly uri: string;
  readonly bytes: Uint8Array;
  /** Only a server tells it. */
  readonly contentType?: string;
}

export function isFileUri(uri: string): boolean {
  return /^file:/i.test(uri);
}

export function isHttpUri(uri: string): boolean {
  return /^https?:/i.test(uri);
}

/** A failure has the given code. */
export async function readResource(uri: string, send: Send, code: string): Promise<Resource> {
  if (isFileUri(uri)) return readFileResource(uri, code);
  if (!isHttpUri(uri)) {
    const reason = new Error("only file:, http: and https: URIs are supported");
    throw accessError(code === "XD0011" ? "XD0012" : code, `read ${uri}`, reason);
  }
  try {
    const { status, headers, body, url } = await followRedirects(send, { method: "GET", url: uri });
    if (status === 401 || status === 403) code = code === "XD0011" ? "XD0021" : code;
    if (status >= 300) throw new Error(`the server answered with status ${status}`);
    return { uri: url, bytes: body, contentType: headerValues(headers, "content-type").at(0) };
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
export async function loadDocument(uri: string, send: Send): Promise<XNode> {
  const [address, id] = uri.split("#");
  const document = parseResource(await readResource(address, send, "XD0011"), "XD0011");
  if (!id) return document;
  const element = descendantElements(document).find(
    (each) => each.attributeValue(XML_NAMESPACE, "id") === id,
  );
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
  return new CoppiceError(code, withoutPassword(text), { cause: error });
}

export function isTextType(contentType: string): boolean {
  return (
    /^text\/|[/+]json$/.test(mediaTypeOf(contentType)) ||
    /^utf-?\d/i.test(parameterOf(contentType, "charset") ?? "")
  );
}
