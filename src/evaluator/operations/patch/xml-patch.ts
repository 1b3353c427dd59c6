import { stringOf } from "../../../model/atomize.ts";
import { isNode, type Item, type Sequence } from "../../../model/item.ts";
import { REST_NAMESPACE, XSI_NAMESPACE } from "../../../model/namespaces.ts";
import { buildNode } from "../../../model/nodes/build.ts";
import { childElements } from "../../../model/nodes/children.ts";
import type { EditKind } from "../../../model/nodes/edits.ts";
import { DOCUMENT, ELEMENT, TEXT } from "../../../model/nodes/kinds.ts";
import { localOf, nameId, NO_NAME } from "../../../model/nodes/names.ts";
import { inScopeNamespaces } from "../../../model/nodes/namespaces.ts";
import { XNode } from "../../../model/nodes/node.ts";
import { detached, restElements } from "../documents/metadata-xml.ts";
import { typedArgument } from "./functions.ts";
import { fail, type Instruction, type NodeEdit, type Patch, readFields } from "./instruction.ts";

const isRest = (node: XNode, local: string): boolean =>
  node.kind === ELEMENT && node.name === nameId(REST_NAMESPACE, local);

export function readXmlPatch(document: XNode): Patch {
  const root =
    restElements(document, "patch").at(0) ??
    fail(`Its root must be patch, in the namespace ${REST_NAMESPACE}`);
  const library = restElements(root, "replace-library").at(0);
  return {
    instructions: childElements(root)
      .filter((each) => !isRest(each, "replace-library"))
      .map(readInstruction),
    library: library && {
      path: library.attributeValue("", "at") ?? fail('A replace-library needs "at"'),
      namespace: library.attributeValue("", "ns"),
    },
  };
}

function readInstruction(element: XNode): Instruction {
  const name = localOf(element.name);
  const namespaces = inScopeNamespaces(element.table, element.row);
  namespaces.delete("");
  const given =
    childElements(element).length === 0
      ? element.children()
      : element.children().filter((each) => !isSpace(each));
  const isValue = name !== "delete" && given.every(({ kind }) => kind === TEXT);
  return {
    ...readFields(name, (key) => element.attributeValue("", key)),
    namespaces: Object.fromEntries(namespaces),
    arguments: () => given.map(argumentOf),
    edits(kind, target, computed) {
      const items =
        computed ?? (isValue ? [element.stringValue()] : name === "delete" ? [] : given.flatMap(contentOf));
      return kind === "replace"
        ? replacement(target, items)
        : [{ kind, target, nodes: items.flatMap(asNodes) }];
    },
  };
}

/** Nodes take the place of the target. Text takes that of its content. */
function replacement(target: XNode, items: Sequence): NodeEdit[] {
  const edit = (kind: EditKind, node: XNode, nodes: XNode[]): NodeEdit => ({ kind, target: node, nodes });
  const isText = items.length > 0 && items.every((item) => !isNode(item) || item.kind === TEXT);
  if (!isText) return [edit("replace", target, items.flatMap(asNodes))];
  const text = items.map(stringOf).join("");
  if (target.kind === ELEMENT)
    return [
      ...target.children().map((child) => edit("replace", child, [])),
      edit("append", target, asNodes(text)),
    ];
  const { kind, name, table, row } = target;
  return [
    edit("replace", target, [buildNode((builder) => builder.leaf(kind, name, text, table.prefix(row)))]),
  ];
}

function contentOf(node: XNode): Item[] {
  if (isRest(node, "text")) return [node.stringValue()];
  return isRest(node, "attribute-list") ? node.attributes() : [detached(node)];
}

function asNodes(item: Item): XNode[] {
  if (isNode(item)) return item.kind === DOCUMENT ? item.children() : [item];
  return [buildNode((builder) => builder.leaf(TEXT, NO_NAME, stringOf(item)))];
}

function argumentOf(node: XNode): Item {
  if (node.kind === TEXT) return node.stringValue();
  if (!isRest(node, "value")) return detached(node);
  return typedArgument(node.stringValue(), node.attributeValue(XSI_NAMESPACE, "type") ?? "xs:untypedAtomic");
}

function isSpace(node: XNode): boolean {
  return node.kind === TEXT && node.stringValue().trim() === "";
}
