import { serializeNode } from "../../formats/serialize/node.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { typeOf } from "../../model/atomic/types.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { isCallable, isNode, type Item, type Sequence } from "../../model/item.ts";
import { appendMarkup, isContainer } from "../../model/marklogic-markup.ts";
import { JsonArray } from "../../model/marklogic-values.ts";
import { buildNode } from "../../model/nodes/build.ts";
import { ATTRIBUTE, DOCUMENT, isJsonContainer, NULL, OBJECT, TEXT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { uriOfNode, type XNode } from "../../model/nodes/node.ts";
import { stringLiteral } from "../../model/string-literal.ts";
import { describeItem, describeItemType } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import { lexicalName } from "../node-names.ts";
import { readablePath } from "./nodes.ts";

const DEFAULT_ITEMS = 3;
const DEFAULT_CHARACTERS = 64;
const MIN_CHARACTERS = 8;

export const describeFunctions = [
  builtin({
    signature:
      "xdmp:describe($items as item()*, $max-items as xs:unsignedInt?, $max-length as xs:unsignedInt?) as xs:string",
    optional: 2,
    effects: ["reads-mutable"],
    doc: "Writes items as XQuery, and stored nodes as paths: 3 items of 64 characters, unless a limit is given or is ().",
    run: (_, items: Sequence, ...limits: (Integer | undefined)[]) => {
      const [maxItems = DEFAULT_ITEMS, maxLength = DEFAULT_CHARACTERS] = limits.map((limit) =>
        Number(limit ?? Infinity),
      );
      return describe(items, maxItems, Math.max(maxLength, MIN_CHARACTERS));
    },
  }),
];

export function describe(items: Sequence, maxItems: number, maxLength: number): string {
  const shorten = (text: string): string =>
    text.length > maxLength ? `${text.slice(0, maxLength - 3).replace(/\p{Cs}$/u, "")}...` : text;
  const parts = items.slice(0, maxItems).map((item) => sourceOf(item, shorten));
  if (items.length > maxItems) parts.push("...");
  return items.length === 1 ? parts[0] : `(${parts.join(", ")})`;
}

function sourceOf(item: Item, shorten: (text: string) => string): string {
  if (typeof item === "string") return stringLiteral(shorten(item));
  if (typeof item === "boolean") return `fn:${item}()`;
  if (typeof item !== "object" || item.family === "decimal") return String(item);
  if (isNode(item))
    return uriOfNode(item) === undefined ? nodeSource(item, shorten) : readablePath(item, true);
  if (isCallable(item))
    return item.name === undefined ? describeItem(item) : `${String(item.name)}#${item.arity}`;
  if (item.family === "QName")
    return `fn:QName(${stringLiteral(item.namespace)},${stringLiteral(String(item))})`;
  if (item instanceof CtsQuery) return String(item);
  if (!isContainer(item)) return `${typeOf(item)}(${stringLiteral(shorten(String(item)))})`;
  if (item instanceof JsonArray ? item.members.length === 0 : item.entries.size === 0)
    return `${item.type}()`;
  const markup = buildNode((builder) => appendMarkup(builder, item));
  return `${item.type}(${nodeSource(markup, shorten)})`;
}

function nodeSource(node: XNode, shorten: (text: string) => string): string {
  switch (node.kind) {
    case DOCUMENT:
      return `document{${node
        .children()
        .map((child) => nodeSource(child, shorten))
        .join(", ")}}`;
    case ATTRIBUTE:
      return `attribute ${lexicalName(node)} {${stringLiteral(shorten(node.stringValue()))}}`;
    case TEXT:
      return `text{${stringLiteral(shorten(node.stringValue()))}}`;
    default:
      return shorten(node.kind >= OBJECT ? jsonSource(node) : serializeNode(node));
  }
}

function jsonSource(node: XNode): string {
  const { kind } = node;
  if (kind === TEXT) return `text{${stringLiteral(node.stringValue())}}`;
  const named = (child: XNode): string =>
    (kind === OBJECT ? `${stringLiteral(localOf(child.name))}:` : "") + jsonSource(child);
  const content = isJsonContainer(kind)
    ? node.children().map(named).join(", ")
    : kind === NULL
      ? ""
      : node.stringValue();
  return `${describeItemType({ kind: "node", nodeKind: kind }).slice(0, -2)}{${content}}`;
}
