import type { PatternStep } from "../../index/node-pattern.ts";
import { type AtomicType, isListType, listMemberType, type ListType } from "../../model/atomic/types.ts";
import { ATTRIBUTE, DOCUMENT, ELEMENT, NAMESPACE } from "../../model/nodes/kinds.ts";
import { atomicType, type ItemType, type SequenceType } from "../../model/sequence-type.ts";
import type { BuiltinEntry } from "../function-table.ts";
import type { ArithmeticOperator, ExprOf } from "../syntax/tree.ts";
import {
  ANY_ATOMIC,
  atomizedType,
  DOUBLE_TYPE,
  INTEGER_TYPE,
  isElement,
  isOfType,
  isUntyped,
  many,
  mayBeEmpty,
  mayBeMany,
  narrowed,
  NEVER,
  nodeOfKind,
  optional,
  orEmpty,
} from "./static-type.ts";

/** Whether two atomic values are promoted to xs:double before they are combined. */
export function meetAsDoubles(left: ItemType, right: ItemType): boolean {
  const isDouble = (item: ItemType): boolean => isOfType(item, "xs:double") || isUntyped(item);
  const isNumber = (item: ItemType): boolean => isOfType(item, "xs:numeric") || isUntyped(item);
  return isNumber(left) && isNumber(right) && (isDouble(left) || isDouble(right));
}

export function arithmeticType(operator: ArithmeticOperator, left: ItemType, right: ItemType): ItemType {
  if (operator === "idiv") return INTEGER_TYPE.item;
  if (meetAsDoubles(left, right)) return DOUBLE_TYPE.item;
  const candidates = ["xs:integer", "xs:decimal", "xs:numeric"] as const;
  const common = candidates.find((name) => isOfType(left, name) && isOfType(right, name));
  if (common === undefined) return ANY_ATOMIC;
  return atomicType(common === "xs:integer" && operator === "div" ? "xs:decimal" : common).item;
}

/** The type of the nodes that a step selects from one node, before its predicates. */
export function stepType({ axis, test }: ExprOf<"step">, origin: ItemType): SequenceType {
  const isNamed = test.kind === "name" && test.local !== undefined && test.namespace !== undefined;
  const isSingle = axis === "self" || axis === "parent" || (axis === "attribute" && isNamed);
  const sized = isSingle ? optional : many;
  if (axis === "attribute" || axis === "namespace") {
    return sized(nodeOfKind(axis === "attribute" ? ATTRIBUTE : NAMESPACE));
  }
  if (test.kind !== "name") return sized(nodeOfKind(test.nodeKind));
  // A name in no namespace also selects JSON properties, unless the tree is known to be XML.
  return sized(nodeOfKind(Boolean(test.namespace) || isElement(origin) ? ELEMENT : undefined));
}

/** The type of the nodes that steps select from a document. */
export function anchorType(pattern: readonly PatternStep[]): ItemType {
  if (pattern.length === 0) return nodeOfKind(DOCUMENT);
  return nodeOfKind(pattern.some(({ name }) => name?.namespace) ? ELEMENT : undefined);
}

/** The result type of a constructor function, such as xs:date. */
export function castResultType(type: AtomicType | ListType): SequenceType {
  return isListType(type) ? atomicType(listMemberType(type), "*") : atomicType(type, "?");
}

type Refinement = (first: SequenceType, declared: SequenceType) => SequenceType;

const someItems: Refinement = (first, declared) => narrowed(orEmpty(first), declared);

const sameNumbers: Refinement = (first, declared) => {
  const atomized = atomizedType(first);
  const item = arithmeticType("+", atomized.item, atomized.item);
  return narrowed({ item, occurrence: mayBeEmpty(atomized) ? "?" : "" }, declared);
};

/** Built-ins whose result follows their first argument more closely than a signature can say. */
const REFINEMENTS = new Map<string, Refinement>([
  ["fn:head", (first) => ({ item: first.item, occurrence: mayBeEmpty(first) ? "?" : "" })],
  ["fn:tail", someItems],
  ["fn:subsequence", someItems],
  ["fn:remove", someItems],
  ["fn:reverse", narrowed],
  ["fn:unordered", narrowed],
  ["fn:zero-or-one", narrowed],
  ["fn:one-or-more", narrowed],
  ["fn:exactly-one", narrowed],
  ["fn:data", atomizedType],
  ["fn:distinct-values", (first, declared) => someItems(atomizedType(first), declared)],
  ["fn:abs", sameNumbers],
  ["fn:floor", sameNumbers],
  ["fn:ceiling", sameNumbers],
  ["fn:round", sameNumbers],
  ["fn:min", sameNumbers],
  ["fn:max", sameNumbers],
]);

export function builtinType(builtin: BuiltinEntry, args: readonly SequenceType[]): SequenceType {
  if (builtin.label === "fn:error" || builtin.label === "xdmp:rethrow") return NEVER;
  if (builtin.label === "fn:sum" && args.length === 1 && isOfType(args[0].item, "xs:integer"))
    return INTEGER_TYPE;
  const refine = REFINEMENTS.get(builtin.label);
  return refine && args.length > 0 ? refine(args[0], builtin.result) : builtin.result;
}

/** Whether function mapping may call the function other than once for this argument. */
export function mapsOver(parameter: SequenceType | undefined, argument: SequenceType): boolean {
  return parameter?.occurrence === "" && (mayBeEmpty(argument) || mayBeMany(argument));
}
