// The read-only part of the DOM that MarkLogic's XML nodes have.
import { formatOf } from "../../formats/node-format.ts";
import { lexicalName, nodeName } from "../../functions/node-names.ts";
import { CODEPOINT_COLLATION } from "../../model/collation.ts";
import { deepEqual } from "../../model/deep-equal.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { firstOnAxis, type RowAxis } from "../../model/nodes/axes.ts";
import { descendantElements } from "../../model/nodes/children.ts";
import { ATTRIBUTE, DOCUMENT, ELEMENT, KIND_NAMES, TEXT } from "../../model/nodes/kinds.ts";
import { localOf, namespaceOf } from "../../model/nodes/names.ts";
import { sameNode, uriOfNode, XNode } from "../../model/nodes/node.ts";
import { rememberedIfLarge } from "../../model/nodes/remembered-by-node.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { heldBy, type Member, type Members, type Realm } from "../realm.ts";
import { wrapNode } from "./nodes.ts";

type NameTest = (node: XNode) => boolean;

/** For each run, as a script can change a list. */
const childLists = new WeakMap<Realm["context"], (node: XNode) => Crossing>();

function orNull(realm: Realm, node: XNode | undefined): Crossing {
  return node ? wrapNode(realm, node) : null;
}

function first(axis: RowAxis): Member<XNode> {
  return ({ table, row }, realm) => {
    const found = firstOnAxis(axis, table, row);
    return found < 0 ? null : wrapNode(realm, new XNode(table, found));
  };
}

/** By the name as written, or by a namespace and a local name. "*" matches any. */
function nameTest(realm: Realm, names: readonly Crossing[]): NameTest {
  const [name, local] = names.map((value) => realm.text(value ?? ""));
  if (names.length < 2) return (node) => name === "*" || lexicalName(node) === name;
  return (node) =>
    (name === "*" || namespaceOf(node.name) === name) && (local === "*" || localOf(node.name) === local);
}

/** An array that also has the methods of a NodeList and a NamedNodeMap. */
function nodeList(realm: Realm, nodes: readonly XNode[]): Crossing {
  const list = realm.array(nodes.map((node) => wrapNode(realm, node)));
  const lookUp = realm.sandbox.expose((method, _, ...args) =>
    orNull(realm, method === 0 ? nodes[realm.number(args[0])] : nodes.find(nameTest(realm, args))),
  );
  realm.use("defineMembers", list, "item getNamedItem getNamedItemNS", "method", lookUp);
  return list;
}

function childNodes(node: XNode, realm: Realm): Crossing {
  const listOf =
    childLists.get(realm.context) ?? rememberedIfLarge((parent) => nodeList(realm, parent.children()));
  childLists.set(realm.context, listOf);
  return listOf(node);
}

function withOtherNode(test: (a: XNode, b: XNode) => boolean): Member<XNode> {
  return (node, _, other) => {
    const held = heldBy(other);
    return held instanceof XNode && test(node, held);
  };
}

const hasName = ({ kind }: XNode): boolean => kind === ELEMENT || kind === ATTRIBUTE;
const value = (node: XNode): string => node.stringValue();

export const XML_NODE = {
  getters: {
    nodeName: (node) => (node.kind !== TEXT && lexicalName(node)) || `#${KIND_NAMES[node.kind]}`,
    nodeValue: (node) => (node.kind <= ELEMENT ? null : value(node)),
    textContent: value,
    localName: (node) => (hasName(node) ? localOf(node.name) : null),
    namespaceURI: (node) => (hasName(node) && namespaceOf(node.name)) || null,
    prefix: (node) => (hasName(node) && nodeName(node)?.prefix) || null,
    parentNode: (node, realm) => (node.kind === ATTRIBUTE ? null : orNull(realm, node.parent())),
    childNodes,
    firstChild: first("child"),
    lastChild: (node, realm) => orNull(realm, node.children().at(-1)),
    previousSibling: first("preceding-sibling"),
    nextSibling: first("following-sibling"),
    attributes: (node, realm) => (node.kind === ELEMENT ? nodeList(realm, node.attributes()) : null),
    ownerDocument(node, realm) {
      const root = node.root();
      return root.kind === DOCUMENT && node.kind !== DOCUMENT ? wrapNode(realm, root) : null;
    },
  } satisfies Members<XNode>,
  methods: {
    hasChildNodes: ({ table, row }) => firstOnAxis("child", table, row) >= 0,
    hasAttributes: ({ table, row }) => firstOnAxis("attribute", table, row) >= 0,
    isSameNode: withOtherNode(sameNode),
    isEqualNode: withOtherNode((a, b) => deepEqual([a], [b], CODEPOINT_COLLATION)),
  } satisfies Members<XNode>,
};

const getElements: Member<XNode> = (node, realm, ...names) =>
  nodeList(realm, descendantElements(node).filter(nameTest(realm, names)));

function withAttribute(use: (attribute: XNode | undefined, realm: Realm) => Crossing): Member<XNode> {
  return (node, realm, ...names) => use(node.attributes().find(nameTest(realm, names)), realm);
}

/** Each method also has a form that ends in NS, and takes a namespace first. */
function withNamespaceForms(methods: Members<XNode>): Members<XNode> {
  return Object.fromEntries(
    Object.entries(methods).flatMap(([name, method]) => [
      [name, method],
      [`${name}NS`, method],
    ]),
  );
}

export const ELEMENT_MEMBERS = {
  getters: { tagName: lexicalName },
  methods: withNamespaceForms({
    getElementsByTagName: getElements,
    getAttribute: withAttribute((attribute) => attribute?.stringValue() ?? ""),
    getAttributeNode: withAttribute((attribute, realm) => orNull(realm, attribute)),
    hasAttribute: withAttribute((attribute) => attribute !== undefined),
  }),
};

function root(document: XNode, realm: Realm): Crossing {
  const children = document.children();
  return orNull(realm, children.find(({ kind }) => kind === ELEMENT) ?? children.at(0));
}

export const DOCUMENT_MEMBERS = {
  getters: {
    root,
    documentElement: root,
    documentURI: (node) => uriOfNode(node) ?? null,
    documentFormat: (node) => formatOf(node).toUpperCase(),
  } satisfies Members<XNode>,
  methods: {
    ...withNamespaceForms({ getElementsByTagName: getElements }),
    getElementById(node, realm, id) {
      const wanted = realm.text(id);
      const hasId = (element: XNode): boolean => element.attributeValue(XML_NAMESPACE, "id") === wanted;
      return orNull(realm, descendantElements(node).find(hasId));
    },
  } satisfies Members<XNode>,
};

export const ATTRIBUTE_GETTERS: Members<XNode> = { name: lexicalName, value, ownerElement: first("parent") };

export const CHARACTER_DATA = {
  getters: { data: value, wholeText: value, length: (node) => value(node).length } satisfies Members<XNode>,
  methods: {
    substringData: (node, realm, offset, count) =>
      value(node).slice(realm.number(offset), realm.number(offset) + realm.number(count)),
  } satisfies Members<XNode>,
};
