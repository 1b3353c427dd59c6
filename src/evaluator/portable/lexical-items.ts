// The values of variables that a client sends as text, each with the name of its type.
import { parseDocument, parseXmlFragment } from "../../formats/parse.ts";
import { isAtomicType } from "../../model/atomic/types.ts";
import { typedValue } from "../../model/atomize.ts";
import { castText } from "../../model/cast.ts";
import { CoppiceError } from "../../model/errors.ts";
import { parseRegion } from "../../model/geo/parse.ts";
import type { Item } from "../../model/item.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { contentRow, XNode } from "../../model/nodes/node.ts";

type Reader = (text: string) => Item;

const READERS: Readonly<Record<string, Reader>> = {
  "document-node()": (text) => parseDocument(text, /^\s*[[{]/.test(text) ? "json" : "xml"),
  "element()": (text) => childOf(parseDocument(text, "xml"), ELEMENT),
  "node()": (text) => childOf(parseXmlFragment(text)),
  "comment()": (text) => childOf(parseXmlFragment(text)),
  "processing-instruction()": (text) => childOf(parseXmlFragment(text)),
  "text()": (text) => childOf(parseDocument(text, "text")),
  "binary()": (text) => childOf(parseDocument(Buffer.from(text, "hex"), "binary")),
  ...Object.fromEntries(
    ["object", "array", "number", "boolean", "null"].map((kind) => [`${kind}-node()`, jsonNode]),
  ),
  "json:object": jsonValue,
  "json:array": jsonValue,
  "map:map": jsonValue,
};

export function fromLexical(text: string, type: string): Item {
  if (Object.hasOwn(READERS, type)) return READERS[type](text);
  if (type === "xs:anySimpleType") return castText(text, "xs:untypedAtomic");
  if (isAtomicType(type)) return castText(text, type);
  if (type.startsWith("cts:")) return parseRegion(text, type);
  throw new CoppiceError("XDMP-ARGTYPE", `A variable cannot be sent as ${JSON.stringify(type)}`);
}

function jsonNode(text: string): XNode {
  const { table, row } = parseDocument(text, "json");
  return new XNode(table, contentRow(table, row));
}

function jsonValue(text: string): Item {
  const { table, row } = jsonNode(text);
  return typedValue(table, row) ?? jsonNode(text);
}

function childOf({ table, row }: XNode, kind?: number): XNode {
  for (let child = table.firstChild(row); child < table.end(row); child = table.end(child))
    if (kind === undefined || table.kind(child) === kind) return new XNode(table, child);
  throw new CoppiceError("XDMP-ARG", "The text of a variable holds no node");
}
