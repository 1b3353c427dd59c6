// Reading and building the documents that flow between steps.
import { withBaseUri } from "../model/nodes/build.ts";
import { baseUri } from "../functions/fn/accessors.ts";
import { nodeName } from "../functions/node-names.ts";
import { QName } from "../model/atomic/qname.ts";
import { CoppiceError } from "../model/errors.ts";
import { isNode, type Item } from "../model/item.ts";
import { XML_NAMESPACE } from "../model/namespaces.ts";
import { TreeBuilder } from "../model/nodes/builder.ts";
import { childElements } from "../model/nodes/children.ts";
import { ATTRIBUTE, DOCUMENT, ELEMENT, TEXT } from "../model/nodes/kinds.ts";
import { nameId, prefixId } from "../model/nodes/names.ts";
import { addOwnBindings, inScopeNamespaces } from "../model/nodes/namespaces.ts";
import { XNode } from "../model/nodes/node.ts";
import { describeItem } from "../model/types/describe.ts";
import { resolveUri } from "../model/uri.ts";
import { type Namespaces, stepName } from "./names.ts";

export interface Attribute {
  readonly name: QName;
  readonly value: string;
}

/** An element without its children. */
export interface Tag {
  readonly name: QName;
  readonly attributes?: readonly Attribute[];
  readonly namespaces?: Namespaces;
}

export function nameOf(node: XNode): QName {
  return nodeName(node) as QName;
}

export function namespacesOf({ table, row }: XNode): Namespaces {
  return inScopeNamespaces(table, row);
}

export function attributesOf(element: XNode): Attribute[] {
  return element
    .attributes()
    .map((attribute) => ({ name: nameOf(attribute), value: attribute.stringValue() }));
}

/** With the namespaces that the element declares itself. */
export function tagOf(element: XNode): Required<Tag> {
  const namespaces = new Map<string, string>();
  addOwnBindings(element.table, element.row, namespaces);
  return { name: nameOf(element), attributes: attributesOf(element), namespaces };
}

/** Attributes in no namespace. Those without a value are left out. */
export function plainAttributes(values: Readonly<Record<string, string | undefined>>): Attribute[] {
  return Object.entries(values).flatMap(([local, value]) =>
    value === undefined ? [] : [{ name: new QName("", local), value }],
  );
}

/** Each takes the place of any attribute with its name. */
export function withAttributes(tag: Tag, added: readonly Attribute[]): Tag {
  const all = [...(tag.attributes ?? []), ...added];
  return { ...tag, attributes: [...new Map(all.map((each) => [each.name.expanded, each])).values()] };
}

export function withoutAttribute(tag: Tag, name: QName): Tag {
  return { ...tag, attributes: tag.attributes?.filter((each) => !each.name.equals(name)) };
}

/** Starts an element. An attribute whose prefix is missing or taken gets another. */
export function openTag(builder: TreeBuilder, { name, attributes = [], namespaces = new Map() }: Tag): void {
  const bindings = new Map([...namespaces, [name.prefix, name.namespace]]);
  const prefixes = attributes.map((attribute) => bindPrefix(attribute.name, bindings));
  builder.open(ELEMENT, nameId(name.namespace, name.local), prefixId(name.prefix));
  for (const [prefix, uri] of bindings) if (uri !== "" && prefix !== "xml") builder.namespace(prefix, uri);
  attributes.forEach(({ name, value }, index) => {
    builder.leaf(ATTRIBUTE, nameId(name.namespace, name.local), value, prefixId(prefixes[index]));
  });
}

function bindPrefix({ namespace, prefix }: QName, bindings: Map<string, string>): string {
  if (namespace === "") return "";
  if (namespace === XML_NAMESPACE) return "xml";
  let free = prefix || "ns1";
  for (let count = 1; (bindings.get(free) ?? namespace) !== namespace; count++) free = `ns${count}`;
  bindings.set(free, namespace);
  return free;
}

/** A document stands for its children. */
export type Content = string | XNode;

export function addContent(builder: TreeBuilder, content: readonly Content[]): void {
  for (const part of content) {
    if (typeof part === "string") builder.text(part);
    else
      for (const { table, row } of part.kind === DOCUMENT ? part.children() : [part])
        builder.copy(table, row);
  }
}

export function buildDocument(
  base: string | undefined,
  build: (builder: TreeBuilder) => void,
  builder: TreeBuilder = new TreeBuilder(),
): XNode {
  builder.open(DOCUMENT);
  build(builder);
  return withBaseUri(new XNode(builder.table, builder.close()), base);
}

/** A document of one element. */
export function elementDocument(tag: Tag, content: readonly Content[] = [], base?: string): XNode {
  return buildDocument(base, (builder) => {
    openTag(builder, tag);
    addContent(builder, content);
    builder.close();
  });
}

export function resultDocument(text: string): XNode {
  return elementDocument({ name: stepName("result") }, [text]);
}

/** A selected element becomes a document of its own. */
export function asDocument(item: Item, code: string = "XD0016"): XNode {
  if (isNode(item) && item.kind === DOCUMENT) return item;
  if (!isNode(item) || item.kind !== ELEMENT) {
    throw new CoppiceError(code, `Only an element or a document can go to a port, not ${describeItem(item)}`);
  }
  return buildDocument(baseUriAround(item), (builder) => builder.copy(item.table, item.row));
}

/** The element's own base URI, unless its xml:base would then be applied twice. */
function baseUriAround(element: XNode): string | undefined {
  const own = baseUri(element);
  const reference = element.attributeValue(XML_NAMESPACE, "base");
  if (reference === undefined || resolveUri(reference, own) === own) return own;
  const parent = element.parent();
  return parent && baseUri(parent);
}

export function rootElement(document: XNode): XNode {
  const [root] = childElements(document);
  if (root === undefined) throw new CoppiceError("XD0001", "The document has no element");
  return root;
}

export function isSignificantText(node: XNode): boolean {
  return node.kind === TEXT && /[^ \t\r\n]/.test(node.stringValue());
}

export function isWellFormed(parent: XNode): boolean {
  return childElements(parent).length === 1 && !parent.children().some(isSignificantText);
}

/** Of nodes in document order, those that are inside no other. */
export function outermost(nodes: readonly XNode[]): XNode[] {
  let end = 0;
  return nodes.filter(({ table, row }) => row >= end && (end = table.end(row)) > 0);
}
