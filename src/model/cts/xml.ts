// The XML form of a query: <cts:word-query><cts:text>cat</cts:text></cts:word-query>.
import { QName } from "../atomic/qname.ts";
import { type AtomicType, isAtomicType, typeOf } from "../atomic/types.ts";
import { castText } from "../cast.ts";
import { CoppiceError } from "../errors.ts";
import { parseRegion } from "../geo/parse.ts";
import type { Atomic, Item } from "../item.ts";
import { MarkLogicValue } from "../marklogic-values.ts";
import { CTS_NAMESPACE, XML_NAMESPACE, XS_NAMESPACE, XSI_NAMESPACE } from "../namespaces.ts";
import type { TreeBuilder } from "../nodes/builder.ts";
import { childElements } from "../nodes/children.ts";
import { ATTRIBUTE, ELEMENT } from "../nodes/kinds.ts";
import { localOf, nameId, namespaceOf, prefixId } from "../nodes/names.ts";
import { inScopeNamespaces } from "../nodes/namespaces.ts";
import type { XNode } from "../nodes/node.ts";
import { KIND_NAMES, type Part, QUERY_KINDS } from "./kinds.ts";
import { CtsQuery } from "./query.ts";

const isAttribute = ({ xml }: Part): boolean => xml.startsWith("@");

export function appendQuery(builder: TreeBuilder, query: CtsQuery): void {
  open(builder, `${query.kind}-query`);
  for (const part of query.parts.filter(isAttribute)) {
    const text = String(query.get(part.role)[0]);
    const isImplied = part.role !== "distance" && text === String(part.absent?.[0]);
    if (!isImplied) builder.leaf(ATTRIBUTE, nameId("", part.xml.slice(1)), text);
  }
  for (const part of query.parts) {
    if (!isAttribute(part))
      for (const value of query.get(part.role)) appendValue(builder, query, part, value);
  }
  builder.close();
}

function open(builder: TreeBuilder, local: string): void {
  builder.open(ELEMENT, nameId(CTS_NAMESPACE, local), prefixId("cts"));
}

function appendValue(builder: TreeBuilder, query: CtsQuery, part: Part, value: Atomic): void {
  if (part.role === "options" && String(value).startsWith("lang=") && hasText(query)) return;
  if (part.xml !== "") open(builder, part.xml);
  if (value instanceof MarkLogicValue && value.appendXml) value.appendXml(builder);
  else appendText(builder, query, part, value);
  if (part.xml !== "") builder.close();
}

/** If so, its language is written on the text. */
function hasText(query: CtsQuery): boolean {
  return query.parts.some(({ type, role }) => type === "text" && query.get(role).length > 0);
}

function appendText(builder: TreeBuilder, query: CtsQuery, { type }: Part, value: Atomic): void {
  if (value instanceof QName && value.namespace !== "") {
    const isFree = !["", "cts", "xs", "xsi"].includes(value.prefix);
    value = new QName(value.namespace, value.local, isFree ? value.prefix : "_1");
    builder.namespace(value.prefix, value.namespace);
  }
  if (type === "text") {
    builder.leaf(ATTRIBUTE, nameId(XML_NAMESPACE, "lang"), query.setting("lang") ?? "en", prefixId("xml"));
  } else if (type === "value" || type === "region") {
    if (type === "value") builder.namespace("xs", XS_NAMESPACE);
    builder.leaf(ATTRIBUTE, nameId(XSI_NAMESPACE, "type"), typeOf(value), prefixId("xsi"));
  }
  builder.text(String(value));
}

/** Reads the XML or JSON form of a cts:reference, which only a database can make sense of. */
export type ReferenceReader = (form: Item) => Atomic;

export function queryFromXml(element: XNode, readReference?: ReferenceReader): CtsQuery {
  const kind = KIND_NAMES.find((name) => element.name === nameId(CTS_NAMESPACE, `${name}-query`));
  if (kind === undefined)
    throw notAQuery(`The element ${localOf(element.name)} is not a supported cts:query`);
  const { parts } = QUERY_KINDS[kind];
  const given = parts.map((part): Atomic[] | undefined => {
    const text = isAttribute(part) ? element.attributeValue("", part.xml.slice(1)) : undefined;
    return text === undefined ? undefined : [part.type === "double" ? castText(text, "xs:double") : text];
  });
  let language: string | undefined;
  for (const child of childElements(element)) {
    const local = namespaceOf(child.name) === CTS_NAMESPACE ? localOf(child.name) : undefined;
    if (local === "annotation") continue;
    let index = parts.findIndex(({ xml }) => xml === local);
    if (index < 0) index = parts.findIndex(({ xml }) => xml === "");
    if (index < 0) throw notAQuery(`A cts:${kind}-query cannot hold the element ${localOf(child.name)}`);
    (given[index] ??= []).push(...readValues(parts[index], child, readReference));
    if (parts[index].type === "text") language ??= child.attributeValue(XML_NAMESPACE, "lang");
  }
  if (language !== undefined && language !== "en") {
    (given[parts.findIndex(({ role }) => role === "options")] ??= []).push(`lang=${language}`);
  }
  return new CtsQuery(kind, given);
}

function readValues({ type, xml }: Part, element: XNode, readReference?: ReferenceReader): Atomic[] {
  const read = (as: AtomicType): Atomic =>
    castText(element.stringValue(), as, (prefix) =>
      inScopeNamespaces(element.table, element.row).get(prefix),
    );
  switch (type) {
    case "query":
      return (xml === "" ? [element] : childElements(element)).map((child) =>
        queryFromXml(child, readReference),
      );
    case "reference":
      return [referenceFrom(element, readReference)];
    case "QName":
      return [read("xs:QName")];
    case "region":
      return [parseRegion(element.stringValue())];
    case "value":
      return [read(schemaType(element.attributeValue(XSI_NAMESPACE, "type") ?? "string"))];
    default:
      return [element.stringValue()];
  }
}

export function referenceFrom(form: Item, read: ReferenceReader | undefined): Atomic {
  if (read) return read(form);
  throw notAQuery("Read a query that holds a cts:reference with cts:query");
}

/** The type with this name, whatever its prefix. */
export function schemaType(name: string): AtomicType {
  const type = `xs:${name.slice(name.indexOf(":") + 1)}`;
  if (isAtomicType(type)) return type;
  throw notAQuery(`A query cannot hold a value of the type ${name}`);
}

export function notAQuery(message: string): CoppiceError {
  return new CoppiceError("XDMP-QUERYNODE", message);
}
