import type { AtomicType } from "./atomic/types.ts";

/** One row of a tree. The value of a binary is in base64. */
export type PortableRow = readonly [
  kind: number,
  size: number,
  namespace: string,
  local: string | null,
  prefix: string,
  value: string,
];

/** A copy of an item that JSON can hold. A number is an xs:integer. A client sends any item as "lexical", with the name of its type. */
export type PortableItem =
  | string
  | boolean
  | number
  | { readonly type: AtomicType; readonly text: string }
  | { readonly type: "QName"; readonly namespace: string; readonly local: string; readonly prefix: string }
  | { readonly type: "node"; readonly rows: readonly PortableRow[]; readonly uri?: string }
  | { readonly type: "cts:query" | "cts:reference"; readonly rows: readonly PortableRow[] }
  | { readonly type: "cts:region"; readonly kind: string; readonly text: string }
  | PortableFunction
  | { readonly type: "lexical"; readonly as: string; readonly text: string }
  | { readonly type: "map" | "map:map" | "json:object"; readonly entries: readonly PortableEntry[] }
  | { readonly type: "array" | "json:array"; readonly members: readonly PortableSequence[] };

export interface WrittenFunction {
  readonly type: "function";
  /** The hash under which the store has its program. */
  readonly source: string;
  readonly entry: string;
  readonly captured: PortableVariables;
}

/** In a partial application, null is an argument that is left open. */
export type PortableFunction =
  | WrittenFunction
  | {
      readonly type: "partial";
      readonly callee: PortableItem;
      readonly args: readonly (PortableSequence | null)[];
    };

export type PortableSequence = readonly PortableItem[];
export type PortableEntry = readonly [key: PortableItem, value: PortableSequence];

/** By Clark name. */
export type PortableVariables = readonly (readonly [name: string, value: PortableSequence])[];
