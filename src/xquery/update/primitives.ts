// An updating expression evaluates to its primitives, as if they were items. Analysis lets it stand only where
// items are handed on unseen, so they arrive together at `modify` or at the end of the statement.
import type { Principal } from "../../database/security/principal.ts";
import { QName } from "../../model/atomic/qname.ts";
import { atomize } from "../../model/atomize.ts";
import type { Location } from "../../model/errors.ts";
import { isNode, type Sequence } from "../../model/item.ts";
import type { Edit } from "../../model/nodes/edits.ts";
import { ARRAY, ATTRIBUTE, COMMENT, DOCUMENT, ELEMENT, isAttached, OBJECT } from "../../model/nodes/kinds.ts";
import { NAMESPACE, PROCESSING_INSTRUCTION, TEXT } from "../../model/nodes/kinds.ts";
import { nameId, NO_NAME, prefixId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { describeItem, describeSequence, quote } from "../../model/types/describe.ts";
import { isUriReference } from "../../model/uri.ts";
import type { CallContext } from "../context.ts";
import { fail } from "../runtime/errors.ts";
import {
  attributePrefix,
  commentText,
  instructionTarget,
  instructionText,
  nodeName,
} from "../runtime/node-names.ts";
import type { InsertPlace } from "../syntax/update-names.ts";
import { arenaOf, contentOf } from "./content.ts";

export interface Change {
  readonly kind: InsertPlace | "attributes" | "delete" | "replace" | "value" | "rename" | "put";
  readonly target: XNode;
  /** What is inserted or substituted; or one node that has the new value or name. */
  readonly nodes: readonly XNode[];
  /** Of `put`. */
  readonly uri?: string;
}

export interface Primitive extends Change {
  readonly location: Location;
  /** Who asked for it, with the roles that amps lent there. */
  readonly principal: Principal;
}

export interface CausedEdit extends Edit {
  readonly cause: Primitive;
}

const CONTAINERS = [ELEMENT, DOCUMENT, OBJECT, ARRAY];
const WITH_VALUES = [ELEMENT, ATTRIBUTE, TEXT, COMMENT, PROCESSING_INSTRUCTION];
const WITH_NAMES = [ELEMENT, ATTRIBUTE, PROCESSING_INSTRUCTION];

export function insertion(
  context: CallContext,
  place: InsertPlace,
  targets: Sequence,
  source: Sequence,
): Change[] {
  const isBeside = place === "before" || place === "after";
  const target = isBeside
    ? oneTarget(
        targets,
        "XUTY0006",
        `insert ${place}`,
        "child node",
        (kind) => kind !== DOCUMENT && !isAttached(kind),
      )
    : oneTarget(targets, "XUTY0005", "insert into", "element or document", (kind) =>
        CONTAINERS.includes(kind),
      );
  const container = isBeside ? parentOf(target, "XUDY0029") : target;
  const { attributes, children } = contentOf(context, source, container, "XUTY0004");
  if (attributes.length > 0 && container.kind !== ELEMENT)
    fail(isBeside ? "XUDY0030" : "XUTY0022", "An attribute can be inserted only into an element");
  const changes: Change[] = [
    { kind: "attributes", target: container, nodes: attributes },
    { kind: place, target, nodes: children },
  ];
  return changes.filter(({ nodes }) => nodes.length > 0);
}

export function deletion(_: CallContext, targets: Sequence): Change[] {
  return targets.map((target) =>
    isNode(target) && target.kind !== NAMESPACE
      ? { kind: "delete", target, nodes: [] }
      : fail("XUTY0007", `The target of delete must be nodes, but has ${describeItem(target)}`),
  );
}

export function replacement(context: CallContext, targets: Sequence, source: Sequence): Change[] {
  const isFit = (kind: number): boolean => kind !== DOCUMENT && kind !== NAMESPACE;
  const target = oneTarget(targets, "XUTY0008", "replace", "node other than a document", isFit);
  const isAttribute = target.kind === ATTRIBUTE;
  const code = isAttribute ? "XUTY0011" : "XUTY0010";
  const { attributes, children } = contentOf(context, source, parentOf(target, "XUDY0009"), code);
  const [nodes, [stray]] = isAttribute ? [attributes, children] : [children, attributes];
  if (stray) fail(code, `Cannot replace ${describeItem(target)} with ${describeItem(stray)}`);
  return [{ kind: "replace", target, nodes }];
}

export function newValue(context: CallContext, targets: Sequence, source: Sequence): Change[] {
  const expected = "element, attribute, text, comment or processing instruction";
  const target = oneTarget(targets, "XUTY0008", "replace value", expected, (kind) =>
    WITH_VALUES.includes(kind),
  );
  let text = atomize(source).map(String).join(" ");
  if (target.kind === COMMENT) text = commentText(text);
  if (target.kind === PROCESSING_INSTRUCTION) text = instructionText(text);
  return [{ kind: "value", target, nodes: [arenaOf(context).leaf(TEXT, NO_NAME, text)] }];
}

export function renaming(context: CallContext, targets: Sequence, source: Sequence): Change[] {
  const expected = "element, attribute or processing instruction";
  const target = oneTarget(targets, "XUTY0012", "rename", expected, (kind) => WITH_NAMES.includes(kind));
  const name = newName(context, target.kind, source);
  const prefix = prefixId(target.kind === ATTRIBUTE ? attributePrefix(name) : name.prefix);
  const named = arenaOf(context).leaf(target.kind, nameId(name.namespace, name.local), "", prefix);
  return [{ kind: "rename", target, nodes: [named] }];
}

export function putting({ dialect }: CallContext, target: XNode, uri: string): Change[] {
  if (isAttached(target.kind) || [TEXT, COMMENT, PROCESSING_INSTRUCTION].includes(target.kind))
    fail("FOUP0001", `fn:put stores a document or an element, not ${describeItem(target)}`);
  // To 1.0-ml a URI is an opaque string.
  if (uri === "" || (dialect !== "1.0-ml" && (!isUriReference(uri) || uri.includes("\\"))))
    fail("FOUP0002", `${quote(uri)} is not a valid URI`);
  return [{ kind: "put", target, nodes: [], uri }];
}

function newName({ namespaces }: CallContext, kind: number, source: Sequence): QName {
  const values = atomize(source);
  if (values.length !== 1) fail("XPTY0004", `Expected one name, but got ${describeSequence(values)}`);
  const [value] = values;
  if (kind !== PROCESSING_INSTRUCTION) return nodeName(value, namespaces, kind === ATTRIBUTE);
  if (value instanceof QName && value.namespace !== "")
    fail("XUDY0025", `The name of a processing instruction cannot be in a namespace, as ${value} is`);
  return new QName("", instructionTarget(value instanceof QName ? value.local : value));
}

function oneTarget(
  items: Sequence,
  code: string,
  what: string,
  expected: string,
  isFit: (kind: number) => boolean,
): XNode {
  const [target] = items;
  if (items.length === 0) fail("XUDY0027", `The target of ${what} is empty`);
  if (items.length === 1 && isNode(target) && isFit(target.kind)) return target;
  return fail(code, `The target of ${what} must be one ${expected}, but is ${describeSequence(items)}`);
}

function parentOf(target: XNode, code: string): XNode {
  return target.parent() ?? fail(code, `The target, ${describeItem(target)}, has no parent`);
}
