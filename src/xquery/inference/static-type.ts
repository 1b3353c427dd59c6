// What the compiler knows of a value is a sequence type. It only chooses code: no query is refused for its types.
import { type AtomicType, derivesFrom, primitiveOf } from "../../model/atomic/types.ts";
import {
  ATTRIBUTE,
  BINARY,
  COMMENT,
  DOCUMENT,
  ELEMENT,
  NAMESPACE,
  PROCESSING_INSTRUCTION,
  TEXT,
} from "../../model/nodes/kinds.ts";
import {
  allowsEmpty,
  allowsMany,
  ANY_ITEM,
  atomicType,
  EMPTY_SEQUENCE,
  type ItemType,
  type Occurrence,
  type SequenceType,
} from "../../model/sequence-type.ts";
import { isItemSubtype } from "../../model/types/subtype.ts";

export const BOOLEAN_TYPE = atomicType("xs:boolean");
export const INTEGER_TYPE = atomicType("xs:integer");
export const DOUBLE_TYPE = atomicType("xs:double");
export const STRING_TYPE = atomicType("xs:string");
export const UNTYPED = atomicType("xs:untypedAtomic").item;
export const ANY_ATOMIC = atomicType("xs:anyAtomicType").item;
export const ANY_NODE: ItemType = { kind: "node" };
/** The type of an expression that always fails. */
export const NEVER = one(EMPTY_SEQUENCE.item);

export function one(item: ItemType): SequenceType {
  return { item, occurrence: "" };
}

export function optional(item: ItemType): SequenceType {
  return { item, occurrence: "?" };
}

export function many(item: ItemType): SequenceType {
  return { item, occurrence: "*" };
}

export function nodeOfKind(nodeKind: number | undefined): ItemType {
  return { kind: "node", nodeKind };
}

export function mayBeEmpty(type: SequenceType): boolean {
  return allowsEmpty(type.occurrence);
}

export function mayBeMany(type: SequenceType): boolean {
  return allowsMany(type.occurrence) && type.item.kind !== "none";
}

export function isOne(type: SequenceType): boolean {
  return type.occurrence === "";
}

export function isEmpty(type: SequenceType): boolean {
  return type.item.kind === "none" && mayBeEmpty(type);
}

export function isOfType(item: ItemType, name: AtomicType): boolean {
  return item.kind === "atomic" && item.name !== "xs:error" && derivesFrom(item.name, name);
}

export function isUntyped(item: ItemType): boolean {
  return isOfType(item, "xs:untypedAtomic");
}

/** Whether it compares as a string. */
export function isTextual(item: ItemType): boolean {
  return isOfType(item, "xs:string") || isUntyped(item) || isOfType(item, "xs:anyURI");
}

export function mayBeNumeric(item: ItemType): boolean {
  if (item.kind !== "atomic") return item.kind === "item";
  return item.name === "xs:anyAtomicType" || isOfType(item, "xs:numeric");
}

export function mayBeNode(item: ItemType): boolean {
  return item.kind === "item" || item.kind === "node";
}

function sized(item: ItemType, empty: boolean, several: boolean): SequenceType {
  const occurrence: Occurrence = several && item.kind !== "none" ? (empty ? "*" : "+") : empty ? "?" : "";
  return { item, occurrence };
}

/** The type of a value that has one type or the other. */
export function either(a: SequenceType, b: SequenceType): SequenceType {
  return sized(eitherItem(a.item, b.item), mayBeEmpty(a) || mayBeEmpty(b), mayBeMany(a) || mayBeMany(b));
}

/** The type of `(a, b)`. */
export function followedBy(a: SequenceType, b: SequenceType): SequenceType {
  if (isEmpty(a) || isEmpty(b)) return isEmpty(a) ? b : a;
  return sized(eitherItem(a.item, b.item), mayBeEmpty(a) && mayBeEmpty(b), true);
}

/** The type of `result`, evaluated once for each item of `source`. */
export function repeated(result: SequenceType, source: SequenceType): SequenceType {
  return sized(result.item, mayBeEmpty(result) || mayBeEmpty(source), mayBeMany(result) || mayBeMany(source));
}

export function orEmpty(type: SequenceType): SequenceType {
  return either(type, EMPTY_SEQUENCE);
}

/** The type of a value that has the type `known` and was then found to match `required`. */
export function narrowed(known: SequenceType, required: SequenceType): SequenceType {
  const item = isItemSubtype(known.item, required.item) ? known.item : required.item;
  return sized(item, mayBeEmpty(known) && mayBeEmpty(required), mayBeMany(known) && mayBeMany(required));
}

export function atomizedType(type: SequenceType): SequenceType {
  const { item } = type;
  if (item.kind === "atomic" || item.kind === "none" || item.kind === "marklogic") return type;
  if (item.kind !== "node") return many(ANY_ATOMIC);
  const kind = item.nodeKind;
  // A JSON null has no typed value, and a document has that of its JSON or binary content.
  if (kind === undefined || kind === DOCUMENT || kind >= BINARY) return repeated(optional(ANY_ATOMIC), type);
  const isString = kind === COMMENT || kind === PROCESSING_INSTRUCTION || kind === NAMESPACE;
  return { item: isString ? STRING_TYPE.item : UNTYPED, occurrence: type.occurrence };
}

/** An attribute or a text node, whose value is its own row's bytes. */
export function isLeaf(item: ItemType): boolean {
  return item.kind === "node" && (item.nodeKind === ATTRIBUTE || item.nodeKind === TEXT);
}

export function isOneLeaf(type: SequenceType): boolean {
  return isLeaf(type.item) && !mayBeMany(type);
}

export function isElement(item: ItemType): boolean {
  return item.kind === "node" && item.nodeKind === ELEMENT;
}

function eitherItem(a: ItemType, b: ItemType): ItemType {
  if (a === b || b.kind === "none") return a;
  if (a.kind === "none") return b;
  if (a.kind === "node" && b.kind === "node")
    return nodeOfKind(a.nodeKind === b.nodeKind ? a.nodeKind : undefined);
  if (a.kind === "atomic" && b.kind === "atomic") {
    const bases: AtomicType[] = [a.name, b.name, "xs:integer", primitiveOf(a.name), "xs:numeric"];
    const base = bases.find((name) => isOfType(a, name) && isOfType(b, name));
    return base ? atomicType(base).item : ANY_ATOMIC;
  }
  return a.kind === b.kind && (a.kind === "map" || a.kind === "array") ? { kind: a.kind } : ANY_ITEM;
}
