// What all nodes have, and the class of each kind.
import { serializeNode } from "../../formats/serialize/node.ts";
import { typedValue } from "../../model/atomize.ts";
import type { Item } from "../../model/item.ts";
import { MARKLOGIC_PREFIXES } from "../../model/namespaces.ts";
import { jsonText } from "../../model/nodes/json-text.ts";
import { inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import { contentKind, contentRow, XNode } from "../../model/nodes/node.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { scriptFunction } from "../functions/call.ts";
import { isObject, type Members, type Realm, type ScriptClass } from "../realm.ts";
import { toScript } from "../to-script.ts";
import { compileXPath } from "../xpath.ts";
import { ATTRIBUTE_GETTERS, CHARACTER_DATA, DOCUMENT_MEMBERS, ELEMENT_MEMBERS, XML_NODE } from "./dom.ts";
import { ARRAY_MEMBERS, wrapContainer } from "./json-containers.ts";
import { ItemList, wrapSequence } from "./sequence.ts";
import { VALUE } from "./value.ts";
import * as kinds from "../../model/nodes/kinds.ts";

/** The DOM's constant for each kind of node, in the order of kinds.ts. MarkLogic adds those from 13 on. */
const NODE_TYPES = Object.entries({
  DOCUMENT_NODE: 9,
  ELEMENT_NODE: 1,
  TEXT_NODE: 3,
  COMMENT_NODE: 8,
  PROCESSING_INSTRUCTION_NODE: 7,
  ATTRIBUTE_NODE: 2,
  NAMESPACE_NODE: 0,
  BINARY_NODE: 13,
  OBJECT_NODE: 18,
  ARRAY_NODE: 17,
  NUMBER_NODE: 16,
  BOOLEAN_NODE: 15,
  NULL_NODE: 14,
});

function toObject({ table, row }: XNode, realm: Realm): Crossing {
  const content = contentRow(table, row);
  const kind = table.kind(content);
  if (kind > kinds.BINARY) return realm.use("parse", jsonText(table, content));
  return kind === kinds.TEXT ? table.textContent(row) : undefined;
}

function toString(node: XNode): string {
  const isMarkup = node.kind <= kinds.ELEMENT && contentKind(node) < kinds.BINARY;
  const isText = contentKind(node) === kinds.TEXT;
  return isMarkup && !isText ? serializeNode(node) : node.stringValue();
}

/** A path can use the prefixes that its node has, but a document cannot change what `fn:` and the others mean. */
function ownPrefixes(node: XNode): [string, string][] {
  const element =
    node.kind === kinds.DOCUMENT ? node.children().find(({ kind }) => kind === kinds.ELEMENT) : node;
  if (element?.kind !== kinds.ELEMENT) return [];
  const bindings = [...inScopeNamespaces(element.table, element.row)];
  return bindings.filter(([prefix]) => prefix !== "" && !MARKLOGIC_PREFIXES.has(prefix));
}

function xpath(node: XNode, realm: Realm, path: Crossing, bindings: Crossing): Crossing {
  const namespaces = isObject(bindings) ? realm.entriesOf(bindings) : [];
  const statement = compileXPath(realm.text(path), [
    ...ownPrefixes(node),
    ...namespaces.map(([prefix, uri]): [string, string] => [prefix, realm.text(uri)]),
  ]);
  const items: Item[] = [];
  statement.run(realm.context, { contextItem: node }, (item) => items.push(item));
  return wrapSequence(realm, new ItemList(items));
}

const isNode = (held: unknown): boolean => held instanceof XNode;

const NODE: ScriptClass<XNode> = {
  name: "Node",
  parent: VALUE,
  holds: isNode,
  addStatics(realm, constructor) {
    for (const [name, code] of NODE_TYPES) realm.use("put", constructor, name, code);
  },
  getters: {
    nodeType: ({ kind }) => NODE_TYPES[kind][1],
    nodeKind: ({ kind }) => kinds.KIND_NAMES[kind],
    baseURI: (node, realm) => scriptFunction("fn.baseUri").call(realm, [wrapNode(realm, node)]),
  },
  methods: {
    xpath,
    toObject,
    toString,
    toJSON(node, realm) {
      const object = toObject(node, realm);
      return object === undefined ? toString(node) : object;
    },
    valueOf({ table, row }: XNode, realm: Realm) {
      const value = typedValue(table, row);
      return value === undefined ? null : toScript(realm, value);
    },
  },
};

interface NodeMembers {
  readonly getters?: Members<XNode>;
  readonly methods?: Members<XNode>;
}

function subclass(name: string, parent: ScriptClass<XNode>, members?: NodeMembers): ScriptClass<XNode> {
  return { name, parent, holds: isNode, ...members };
}

const XML = subclass("XMLNode", NODE, XML_NODE);
const CHARACTERS = subclass("CharacterData", XML, CHARACTER_DATA);

/** In the order of kinds.ts. */
const CLASSES = [
  subclass("Document", XML, DOCUMENT_MEMBERS),
  subclass("Element", XML, ELEMENT_MEMBERS),
  subclass("Text", CHARACTERS),
  subclass("Comment", CHARACTERS),
  subclass("ProcessingInstruction", CHARACTERS, { getters: { target: XML_NODE.getters.nodeName } }),
  subclass("Attr", XML, { getters: ATTRIBUTE_GETTERS }),
  XML,
  subclass("BinaryNode", NODE),
  subclass("ObjectNode", NODE),
  subclass("ArrayNode", NODE, ARRAY_MEMBERS),
  subclass("NumberNode", NODE),
  subclass("BooleanNode", NODE),
  subclass("NullNode", NODE),
];

export const NODE_CLASSES: readonly ScriptClass<XNode>[] = [NODE, CHARACTERS, ...CLASSES];

export function wrapNode(realm: Realm, node: XNode): Crossing {
  const { kind } = node;
  if (kinds.isJsonContainer(kind)) return wrapContainer(realm, CLASSES[kind], node);
  return realm.instance(CLASSES[kind], node);
}
