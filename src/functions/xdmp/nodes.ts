import { isNCName } from "../../model/atomic/lexical.ts";
import { isNameTestable } from "../../model/nodes/axes.ts";
import { ARRAY, ATTRIBUTE, DOCUMENT, ELEMENT, KIND_NAMES, NAMESPACE } from "../../model/nodes/kinds.ts";
import { NO_NAME } from "../../model/nodes/names.ts";
import { uriOfNode, type XNode } from "../../model/nodes/node.ts";
import { stringLiteral } from "../../model/string-literal.ts";
import { builtin } from "../../xquery/builtin.ts";
import { lexicalName } from "../node-names.ts";
import { kindTestOf, lineageOf, rankOf } from "../node-path.ts";

export const markLogicNodeFunctions = [
  builtin({
    signature: "xdmp:node-kind($node as node()?) as xs:string?",
    effects: [],
    doc: "Names the node's kind: element, text, document, object, array, binary and so on.",
    run: (_, node?: XNode) => node && KIND_NAMES[node.kind],
  }),
  builtin({
    signature: "xdmp:path($node as node(), $with-document as xs:boolean?) as xs:string",
    optional: 1,
    effects: [],
    doc: "Returns a path to the node, such as /a/b[2]/@c, after a call of fn:doc if $with-document is true.",
    run: (_, node: XNode, withDocument: boolean = false) => readablePath(node, withDocument),
  }),
];

export function readablePath(node: XNode, withDocument: boolean): string {
  const uri = withDocument ? uriOfNode(node) : undefined;
  const lineage = lineageOf(node);
  const steps = lineage.map((step, index) => stepTo(step, lineage.at(index + 1))).join("");
  return uri === undefined ? steps || "/" : `fn:doc(${stringLiteral(uri)})${steps}`;
}

function stepTo(node: XNode, next: XNode | undefined): string {
  const { kind } = node;
  const name = lexicalName(node);
  if (kind === DOCUMENT) return "";
  if (kind === ATTRIBUTE) return `/@${name}`;
  if (kind === NAMESPACE) return `/namespace::${name}`;
  // A step with a name goes through the unnamed object at the root of a JSON document.
  if (node.name === NO_NAME && next !== undefined && isSelectedByName(next) && node.parent()?.kind !== ARRAY)
    return "";
  const { position, count } = rankOf(node);
  return `/${isSelectedByName(node) ? name : kindTestOf(node)}${count > 1 ? `[${position}]` : ""}`;
}

function isSelectedByName(node: XNode): boolean {
  if (node.kind === ELEMENT) return true;
  return isNameTestable(node.table, node.row) && isNCName(lexicalName(node)) && node.parent()?.kind !== ARRAY;
}
