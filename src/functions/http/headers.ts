// Headers as programs give and get them: elements, or the keys of a map.
import { type Header, headerValues } from "../../http/messages.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item } from "../../model/item.ts";
import { asOneItem } from "../../model/marklogic-markup.ts";
import { JsonObject, membersOf, MutableMap } from "../../model/marklogic-values.ts";
import { childElements } from "../../model/nodes/children.ts";
import { localOf } from "../../model/nodes/names.ts";
import type { Outline } from "../../model/nodes/outline.ts";
import { quote } from "../../model/types/describe.ts";

/** The server frames the response itself. A wrong one would let the body pass for the next response. */
const FRAMING_HEADER = /^(content-length|transfer-encoding|connection|keep-alive|trailer|upgrade)$/i;

/** The child elements of an element, or the items of a map, with their names. */
export function fieldsOf(holder: Item | undefined): [name: string, value: Item][] {
  if (holder instanceof MutableMap)
    return [...holder.entries].flatMap(([name, items]) => items.map((item): [string, Item] => [name, item]));
  return isNode(holder) ? childElements(holder).map((child) => [localOf(child.name), child]) : [];
}

export function partsOf(holder: Item | undefined, name: string): Item[] {
  return fieldsOf(holder).flatMap(([each, value]) => (each === name ? [value] : []));
}

/** Those in the holder's `headers`. */
export function headersIn(holder: Item | undefined): Header[] {
  const fields = partsOf(holder, "headers").flatMap(fieldsOf);
  return fields.flatMap(([name, value]) =>
    membersOf(value).map((each) => checkedHeader(name, stringOf(each).trim())),
  );
}

/** A line break would let the text pass for a header of its own. */
export function checkedHeader(name: string, value: string): Header {
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name))
    throw new CoppiceError("XDMP-ARG", `${quote(name)} is no name for a header`);
  if (!/[^\t -~\u0080-\uffff]/.test(value)) return [name, value];
  throw new CoppiceError(
    "XDMP-ARG",
    `The header ${name} cannot hold a line break or another control character`,
  );
}

/** The header that a program wants in its response, unless it is one of the server's own. */
export function responseHeaders(name: string, value: string): Header[] {
  return FRAMING_HEADER.test(name) ? [] : [checkedHeader(name, value)];
}

/** A header's name can hold characters that an element's cannot. */
export function headersOutline(headers: readonly Header[]): Outline {
  return ["headers", headers.map(([name, value]) => [name.replace(/^(?=[\d.-])|[^\w.-]/g, "_"), value])];
}

/** Its key `headers` has them, with an array for one that is repeated. */
export function objectWithHeaders(headers: readonly Header[], others: Record<string, Item> = {}): JsonObject {
  const byName = new JsonObject();
  for (const [name] of headers) byName.put(name, asOneItem(headerValues(headers, name.toLowerCase())));
  return JsonObject.of({ ...others, headers: byName });
}
