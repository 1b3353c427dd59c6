// The fields of a request: those of its query, and then those of a form in its body.
import { createTranscoder, decodeText, isUtf8Label, UTF8 } from "../../formats/encoding.ts";
import { requireUtf8Escapes } from "../../formats/form.ts";
import { formatOfContentType, mediaTypeOf, parameterOf } from "../../formats/media-types.ts";
import type { Mimetype } from "../../formats/mimetypes.ts";
import { dispositionOf, readParts } from "../../formats/multipart-reader.ts";
import { parseDocument } from "../../formats/parse.ts";
import { splitUrl, type WebRequest } from "../../http/exchange.ts";
import { headersOfRaw, headerValues } from "../../http/messages.ts";
import { addToGroup } from "../../model/grouping.ts";
import type { Item } from "../../model/item.ts";

const FORM = "application/x-www-form-urlencoded";

export interface Field {
  readonly name: string;
  readonly filename?: string;
  readonly contentType?: string;
  /** An upload is parsed only when it is asked for. */
  readonly value: (mimetypes: readonly Mimetype[]) => Item;
}

const parsed = new WeakMap<WebRequest, Map<string, Field[]>>();

export function fieldsOf(request: WebRequest): ReadonlyMap<string, readonly Field[]> {
  let byName = parsed.get(request);
  if (byName) return byName;
  byName = new Map();
  for (const field of [...formFields(splitUrl(request.url).query, UTF8), ...bodyFields(request)])
    addToGroup(byName, field.name, field);
  parsed.set(request, byName);
  return byName;
}

/** A POST that names no type is a form. */
export function contentTypeOf({ rawHeaders, method }: WebRequest): string {
  return headerValues(headersOfRaw(rawHeaders), "content-type").at(0) ?? (method === "POST" ? FORM : "");
}

export function isForm(request: WebRequest): boolean {
  return request.method === "POST" && mediaTypeOf(contentTypeOf(request)) === FORM;
}

function bodyFields(request: WebRequest): Field[] {
  const { body } = request;
  if (!body) return [];
  const type = contentTypeOf(request);
  const encoding = parameterOf(type, "charset") ?? UTF8;
  if (isForm(request)) return formFields(decodeText(body, { encoding, uri: "the form" }), encoding);
  return mediaTypeOf(type) === "multipart/form-data"
    ? uploads(body, parameterOf(type, "boundary") ?? "")
    : [];
}

function formFields(text: string, encoding: string): Field[] {
  const inUtf8 = (escapes: string): string => {
    const bytes = createTranscoder(encoding)(Buffer.from(escapes.replaceAll("%", ""), "hex"), true);
    return Buffer.from(bytes).toString("hex").replace(/../g, "%$&");
  };
  const pairs = (isUtf8Label(encoding) ? text : text.replace(/(%[\da-f]{2})+/gi, inUtf8)).split("&");
  return pairs.flatMap((pair) =>
    Array.from(new URLSearchParams(`&${pair}`), ([name, value]) => ({
      name,
      value: () => (requireUtf8Escapes(pair), value),
    })),
  );
}

function uploads(body: Uint8Array, boundary: string): Field[] {
  return Array.from(readParts([body], boundary), (part): Field => {
    const disposition = dispositionOf(part);
    const [name = "", filename] = [disposition.get("name"), disposition.get("filename")];
    const contentType = part.headers.get("content-type") ?? "text/plain";
    const options = { uri: filename ?? `the field ${name}`, encoding: parameterOf(contentType, "charset") };
    if (filename === undefined) return { name, value: () => decodeText(part.bytes, options) };
    const value: Field["value"] = (mimetypes) => {
      const format = formatOfContentType(contentType, mimetypes);
      const document = parseDocument(part.bytes, format, options);
      return format === "binary" ? document.children()[0] : document;
    };
    return { name, filename, contentType, value };
  });
}
