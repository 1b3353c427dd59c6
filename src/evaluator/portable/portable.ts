import { parseReference, Reference } from "../../search/reference.ts";
import { XArray } from "../../model/array.ts";
import { QName } from "../../model/atomic/qname.ts";
import { castText } from "../../model/cast.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { appendQuery, queryFromXml } from "../../model/cts/xml.ts";
import { CoppiceError } from "../../model/errors.ts";
import { FunctionReference } from "../../model/function-reference.ts";
import { parseRegion } from "../../model/geo/parse.ts";
import type { Atomic, Item, Sequence } from "../../model/item.ts";
import { XMap } from "../../model/map.ts";
import {
  JsonArray,
  JsonObject,
  type MarkLogicValue,
  MutableMap,
  specializes,
} from "../../model/marklogic-values.ts";
import { buildNode } from "../../model/nodes/build.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import { BINARY } from "../../model/nodes/kinds.ts";
import { localOf, nameId, namespaceOf, NO_NAME, prefixId, prefixText } from "../../model/nodes/names.ts";
import { uriOfNode, XNode } from "../../model/nodes/node.ts";
import type {
  PortableEntry,
  PortableItem,
  PortableRow,
  PortableSequence,
  PortableVariables,
} from "../../model/portable.ts";
import type { Variables } from "../../xquery/context.ts";
import { fromLexical } from "./lexical-items.ts";
import { reviveFunction, writeFunction } from "./portable-functions.ts";

export function toPortableVariables(variables: Variables): PortableVariables {
  return [...variables].map(([name, value]) => [name, toPortableSequence(value)]);
}

export function fromPortableVariables(variables: PortableVariables): Variables {
  return new Map(variables.map(([name, value]) => [name, fromPortableSequence(value)]));
}

export function toPortableSequence(items: Sequence): PortableSequence {
  return items.map(toPortable);
}

export function fromPortableSequence(items: PortableSequence): Sequence {
  return items.map(fromPortable);
}

export function toPortable(item: Item): PortableItem {
  if (typeof item === "bigint") return { type: "xs:integer", text: String(item) };
  if (typeof item !== "object") return item;
  switch (item.family) {
    case "node":
      return { type: "node", rows: toRows(item), uri: uriOfNode(item) };
    case "QName":
      return { type: "QName", namespace: item.namespace, local: item.local, prefix: item.prefix };
    case "map":
      return { type: "map", entries: toEntries(item.entries()) };
    case "array":
      return { type: "array", members: item.members().map(toPortableSequence) };
    case "marklogic":
      return markLogicValueToPortable(item);
    case "function":
      if (!item.origin) throw notPortable("A function that XQuery code did not make");
      return writeFunction(item.origin.recipe());
    default:
      return { type: item.type, text: String(item) };
  }
}

function markLogicValueToPortable(value: MarkLogicValue): PortableItem {
  if (value instanceof JsonArray)
    return { type: "json:array", members: value.members.map(toPortableSequence) };
  if (value instanceof FunctionReference) return writeFunction(value.recipe());
  if (value instanceof CtsQuery)
    return { type: "cts:query", rows: toRows(buildNode((builder) => appendQuery(builder, value))) };
  if (value instanceof Reference)
    return { type: "cts:reference", rows: toRows(buildNode((builder) => value.appendXml(builder))) };
  if (specializes(value.type, "cts:region"))
    return { type: "cts:region", kind: value.type, text: String(value) };
  if (!(value instanceof MutableMap)) throw notPortable(`A ${value.type}`);
  return { type: value instanceof JsonObject ? "json:object" : "map:map", entries: toEntries(value.entries) };
}

function toEntries(entries: Iterable<readonly [Atomic, Sequence]>): PortableEntry[] {
  return Array.from(entries, ([key, value]) => [toPortable(key), toPortableSequence(value)]);
}

function notPortable(what: string): CoppiceError {
  return new CoppiceError("XDMP-ARGTYPE", `${what} cannot be passed to a task`);
}

export function fromPortable(item: PortableItem): Item {
  if (typeof item !== "object") return item;
  switch (item.type) {
    case "node":
      return fromRows(item.rows, item.uri);
    case "lexical":
      return fromLexical(item.text, item.as);
    case "cts:query":
      return queryFromXml(fromRows(item.rows, undefined), parseReference);
    case "cts:reference":
      return parseReference(fromRows(item.rows, undefined));
    case "cts:region":
      return parseRegion(item.text, item.kind);
    case "function":
    case "partial":
      return reviveFunction(item);
    case "QName":
      return new QName(item.namespace, item.local, item.prefix);
    case "map":
      return XMap.from(
        item.entries.map(([key, value]) => [fromPortable(key) as Atomic, fromPortableSequence(value)]),
      );
    case "map:map":
      return filled(new MutableMap(), item.entries);
    case "json:object":
      return filled(new JsonObject(), item.entries);
    case "array":
      return new XArray(item.members.map(fromPortableSequence));
    case "json:array":
      return new JsonArray(item.members.map(fromPortableSequence));
    default:
      return castText(item.text, item.type);
  }
}

function filled(map: MutableMap, entries: readonly PortableEntry[]): MutableMap {
  for (const [key, value] of entries) map.put(key as string, fromPortableSequence(value));
  return map;
}

function toRows(node: XNode): PortableRow[] {
  // A copy has the namespaces that the node inherits.
  const copy = new TreeBuilder();
  copy.copy(node.table, node.row);
  const { table } = copy;
  return Array.from({ length: table.rowCount }, (_, row) => {
    const kind = table.kind(row);
    const name = table.name(row);
    const local = name === NO_NAME ? null : localOf(name);
    const value = kind === BINARY ? table.valueBytes(row).toString("base64") : table.value(row);
    return [kind, table.sizes[row], namespaceOf(name), local, prefixText(table.prefix(row)), value];
  });
}

function fromRows(rows: readonly PortableRow[], uri: string | undefined): XNode {
  const builder = new TreeBuilder(rows.length);
  for (const [kind, , namespace, local, prefix, value] of rows) {
    const row = builder.open(kind, local === null ? NO_NAME : nameId(namespace, local), prefixId(prefix));
    const bytes = Buffer.from(value, kind === BINARY ? "base64" : "utf8");
    builder.appendBytes(bytes, 0, bytes.length);
    while (builder.parent >= 0 && builder.parent + rows[builder.parent][1] === row + 1) builder.close();
  }
  if (uri !== undefined) builder.table.origin = { documentUri: () => uri, baseUri: () => uri };
  return new XNode(builder.table, 0);
}
