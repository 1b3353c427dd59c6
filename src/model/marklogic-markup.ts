// How a map:map, json:object or json:array is written as XML, and read back.
import { UntypedAtomic } from "./atomic/strings.ts";
import { isAtomicType, typeOf } from "./atomic/types.ts";
import { stringOf } from "./atomize.ts";
import { castText } from "./cast.ts";
import { EMPTY, isAtomic, isNode, type Item, type Sequence } from "./item.ts";
import { JsonArray, JsonObject, MutableMap } from "./marklogic-values.ts";
import { JSON_NAMESPACE, MARKLOGIC_MAP_NAMESPACE, XS_NAMESPACE, XSI_NAMESPACE } from "./namespaces.ts";
import type { TreeBuilder } from "./nodes/builder.ts";
import { childElements } from "./nodes/children.ts";
import { ATTRIBUTE, ELEMENT } from "./nodes/kinds.ts";
import { localOf, nameId, namespaceOf, prefixId } from "./nodes/names.ts";
import { inScopeNamespaces } from "./nodes/namespaces.ts";
import { contentKind, contentRow, type XNode } from "./nodes/node.ts";

const NAMESPACES = { map: MARKLOGIC_MAP_NAMESPACE, json: JSON_NAMESPACE };

type Prefix = keyof typeof NAMESPACES;

type Container = MutableMap | JsonArray;

export function isContainer(item: Item): item is Container {
  return item instanceof MutableMap || item instanceof JsonArray;
}

export function appendMarkup(builder: TreeBuilder, container: Container): void {
  const [prefix, local] = container.type.split(":") as [Prefix, string];
  openElement(builder, prefix, local);
  builder.namespace("xsi", XSI_NAMESPACE);
  builder.namespace("xs", XS_NAMESPACE);
  if (container instanceof JsonArray) {
    for (const member of container.members) appendValue(builder, prefix, asOneItem(member));
  } else {
    for (const [key, items] of container.entries) appendEntry(builder, prefix, key, items);
  }
  builder.close();
}

/** JSON has no sequences: several items make an array, and none is null. */
export function asOneItem(items: Sequence): Item | undefined {
  return items.length > 1 ? JsonArray.of(items) : items.at(0);
}

function openElement(builder: TreeBuilder, prefix: Prefix, local: string): void {
  builder.open(ELEMENT, nameId(NAMESPACES[prefix], local), prefixId(prefix));
}

function appendEntry(builder: TreeBuilder, prefix: Prefix, key: string, items: Sequence): void {
  openElement(builder, prefix, "entry");
  builder.leaf(ATTRIBUTE, nameId("", "key"), key);
  if (items.length === 0) appendValue(builder, prefix, undefined);
  for (const item of items) appendValue(builder, prefix, item);
  builder.close();
}

function appendValue(builder: TreeBuilder, prefix: Prefix, item: Item | undefined): void {
  const annotate = (local: string, value: string): number =>
    builder.leaf(ATTRIBUTE, nameId(XSI_NAMESPACE, local), value, prefixId("xsi"));
  openElement(builder, prefix, "value");
  if (item === undefined) {
    annotate("nil", "true");
  } else if (isContainer(item)) {
    appendMarkup(builder, item);
  } else if (isNode(item) && contentKind(item) === ELEMENT) {
    builder.copy(item.table, contentRow(item.table, item.row));
  } else {
    if (typeof item === "object" && item.family === "QName" && item.namespace !== "") {
      builder.namespace(item.prefix, item.namespace);
    }
    if (isAtomic(item)) annotate("type", typeOf(item));
    builder.text(stringOf(item));
  }
  builder.close();
}

/** Undefined if the element is not map:map, json:object or json:array. */
export function readMarkup(element: XNode): Container | undefined {
  if (element.name === nameId(JSON_NAMESPACE, "array"))
    return new JsonArray(childElements(element).map(readMember));
  if (element.name === nameId(JSON_NAMESPACE, "object")) return readEntries(element, new JsonObject());
  return element.name === nameId(MARKLOGIC_MAP_NAMESPACE, "map")
    ? readEntries(element, new MutableMap())
    : undefined;
}

/** Those in the parent's namespace. */
function childrenNamed(parent: XNode, local: string): XNode[] {
  const name = nameId(namespaceOf(parent.name), local);
  return childElements(parent).filter((child) => child.name === name);
}

function readEntries(element: XNode, map: MutableMap): MutableMap {
  for (const entry of childrenNamed(element, "entry")) {
    const key = entry.attributeValue("", "key") ?? childrenNamed(entry, "key").at(0)?.stringValue() ?? "";
    map.put(key, childrenNamed(entry, "value").flatMap(readValue));
  }
  return map;
}

function readMember(member: XNode): Sequence {
  return localOf(member.name) === "value" ? readValue(member) : [readMarkup(member) ?? member];
}

function readValue(value: XNode): Sequence {
  if (value.attributeValue(XSI_NAMESPACE, "nil") === "true") return EMPTY;
  const elements = childElements(value);
  if (elements.length > 0) return elements.map((element) => readMarkup(element) ?? element);
  const type = `xs:${value.attributeValue(XSI_NAMESPACE, "type")?.replace(/^.*:/, "") ?? "string"}`;
  if (!isAtomicType(type)) return [new UntypedAtomic(value.stringValue())];
  return [
    castText(value.stringValue(), type, (prefix) => inScopeNamespaces(value.table, value.row).get(prefix)),
  ];
}
