// Types are plain data, so that they can be compared, printed and sent to another process.
import type { AtomicType, SchemaType } from "./atomic/types.ts";

export type Occurrence = "" | "?" | "*" | "+";

/** empty-sequence() is `EMPTY_SEQUENCE`: an optional item of the type that has no values. */
export interface SequenceType {
  readonly item: ItemType;
  readonly occurrence: Occurrence;
}

export type ItemType =
  | { readonly kind: "item" }
  | { readonly kind: "none" }
  | { readonly kind: "atomic"; readonly name: AtomicType }
  | NodeType
  | FunctionType
  | { readonly kind: "map"; readonly entry?: MapEntryType }
  | { readonly kind: "array"; readonly member?: SequenceType }
  /** One of MarkLogic's types, by its usual prefix: map:map, json:object, json:array, xdmp:function. */
  | { readonly kind: "marklogic"; readonly name: string };

export interface MapEntryType {
  readonly key: AtomicType;
  readonly value: SequenceType;
}

export interface NodeType {
  readonly kind: "node";
  /** A constant of nodes/kinds.ts. Absent in node(). */
  readonly nodeKind?: number;
  /** Absent for any name. The target of a processing instruction and a JSON key are local names. */
  readonly name?: { readonly namespace: string; readonly local: string };
  /** Where it takes any name of one namespace. */
  readonly namespace?: string;
  /** The second argument of element() or attribute(). */
  readonly annotation?: SchemaType;
  /** The argument of document-node(). */
  readonly element?: NodeType;
}

export interface Signature {
  readonly parameters: readonly SequenceType[];
  readonly result: SequenceType;
}

interface FunctionType {
  readonly kind: "function";
  /** Absent in function(*). */
  readonly signature?: Signature;
}

export const ANY_ITEM: ItemType = { kind: "item" };
export const ANY_SEQUENCE: SequenceType = { item: ANY_ITEM, occurrence: "*" };
export const EMPTY_SEQUENCE: SequenceType = { item: { kind: "none" }, occurrence: "?" };

export function atomicType(name: AtomicType, occurrence: Occurrence = ""): SequenceType {
  return { item: { kind: "atomic", name }, occurrence };
}

export function allowsEmpty(occurrence: Occurrence): boolean {
  return occurrence === "?" || occurrence === "*";
}

export function allowsMany(occurrence: Occurrence): boolean {
  return occurrence === "*" || occurrence === "+";
}
