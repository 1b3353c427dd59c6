// The functions that stand for syntax of 1.0-ml. None uses a schema.
import { OWNER } from "../database/security/principal.ts";
import type { QName } from "../model/atomic/qname.ts";
import { isAtomicType } from "../model/atomic/types.ts";
import { atomize } from "../model/atomize.ts";
import { cast, castText } from "../model/cast.ts";
import { CoppiceError } from "../model/errors.ts";
import { type Atomic, EMPTY, isNode, type Item, type Sequence } from "../model/item.ts";
import type { JsonArray } from "../model/marklogic-values.ts";
import { XS_NAMESPACE, XSI_NAMESPACE } from "../model/namespaces.ts";
import { TreeBuilder } from "../model/nodes/builder.ts";
import { DOCUMENT, ELEMENT } from "../model/nodes/kinds.ts";
import { inScopeNamespaces } from "../model/nodes/namespaces.ts";
import { XNode } from "../model/nodes/node.ts";
import { builtin } from "./builtin.ts";
import type { CallContext } from "./context.ts";
import { needsSchemas } from "./syntax/out-of-scope.ts";

export const typedDataFunctions = [
  builtin({
    signature: "xdmp:typed-data($items as item()*) as xs:anyAtomicType*",
    focus: ".",
    javascript: false,
    effects: [],
    doc: "What fn:data is in 1.0-ml: an element whose xsi:type names a built-in atomic type gives a value of that type.",
    run: (_, items: Sequence) => (items.some(isNode) ? items.flatMap(typedValues) : atomize(items)),
  }),
  builtin({
    signature: "xdmp:member-at($array as json:array, $position as xs:double) as item()*",
    javascript: false,
    effects: ["reads-mutable"],
    doc: "What a numeric predicate is in 1.0-ml, on a variable that holds a json:array. Positions start at 1.",
    run: (_, { members }: JsonArray, position: number) => members[position - 1] ?? EMPTY,
  }),
  builtin({
    signature: "xdmp:validated($mode as xs:string, $node as node()?) as node()",
    javascript: false,
    effects: ["non-deterministic"],
    doc: "What `validate` is in 1.0-ml. With the mode lax, and no schema in the schema database, it returns a copy. Anything else is an error.",
    run: validated,
  }),
];

function typedValues(item: Item): readonly Atomic[] {
  const declared =
    isNode(item) && item.kind === ELEMENT ? item.attributeValue(XSI_NAMESPACE, "type") : undefined;
  if (declared === undefined) return atomize([item]);
  const element = item as XNode;
  const namespaces = inScopeNamespaces(element.table, element.row);
  // The prefix is in no name, so a constructed element may lack its binding.
  const resolve = (prefix: string): string => namespaces.get(prefix) ?? (prefix === "xs" ? XS_NAMESPACE : "");
  const { namespace, local } = cast(declared, "xs:QName", resolve) as QName;
  const type = `xs:${local}`;
  const isKnown = namespace === XS_NAMESPACE && isAtomicType(type) && type !== "xs:anyAtomicType";
  if (!isKnown || element.attributeValue(XSI_NAMESPACE, "nil") === "true") return atomize([item]);
  return [castText(element.stringValue(), type, resolve)];
}

function validated(context: CallContext, mode: string, node?: XNode): XNode {
  if (node?.kind !== ELEMENT && node?.kind !== DOCUMENT)
    throw new CoppiceError("XQTY0030", "Only a document or an element can be validated");
  if (mode !== "lax" || hasSchemas(context))
    throw new CoppiceError("XQST0075", needsSchemas("Validation against a schema"));
  const builder = new TreeBuilder();
  // As in MarkLogic, it leaves behind the namespaces that it only inherits.
  builder.copyRows(node.table, node.row, node.table.end(node.row));
  return new XNode(builder.table, 0);
}

/** It must not pass for valid what a schema would have refused. */
function hasSchemas({ services }: CallContext): boolean {
  const { surroundings } = services;
  const name = surroundings.snapshot().properties["schema-database"];
  return name !== "" && services.runAs(OWNER, () => surroundings.snapshot(name).documentCount > 0);
}
