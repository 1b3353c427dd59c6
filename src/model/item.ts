import type { XArray } from "./array.ts";
import type { Binary } from "./atomic/binary.ts";
import type { DateTime } from "./atomic/date-time.ts";
import type { Duration } from "./atomic/duration.ts";
import type { DerivedInteger, Numeric } from "./atomic/numbers.ts";
import type { QName } from "./atomic/qname.ts";
import type { AnyUri, DerivedString, UntypedAtomic } from "./atomic/strings.ts";
import type { FunctionItem } from "./function-item.ts";
import type { XMap } from "./map.ts";
import type { MarkLogicValue } from "./marklogic-values.ts";
import { ATTRIBUTE } from "./nodes/kinds.ts";
import type { XNode } from "./nodes/node.ts";

/**
 * A string is an xs:string, a boolean an xs:boolean, and a number or bigint an xs:integer.
 * Every other item is an object whose `family` tells its class.
 */
export type Atomic =
  | string
  | boolean
  | Numeric
  | DerivedInteger
  | UntypedAtomic
  | AnyUri
  | DerivedString
  | QName
  | DateTime
  | Duration
  | Binary
  | MarkLogicValue;

/** What matches function(*). */
export type Callable = FunctionItem | XMap | XArray;

export type Item = Atomic | XNode | Callable;

export type Sequence = readonly Item[];

/** Not frozen, because V8 gives a frozen array a shape of its own, which slows every loop that meets it. */
export const EMPTY: readonly never[] = [];

export function isNode(item: Item | undefined): item is XNode {
  return typeof item === "object" && item.family === "node";
}

export function isAttribute(item: Item): item is XNode {
  return isNode(item) && item.kind === ATTRIBUTE;
}

export function isCallable(item: Item | undefined): item is Callable {
  if (typeof item !== "object") return false;
  const { family } = item;
  return family === "function" || family === "map" || family === "array";
}

/** MarkLogic's values count as atomic: atomizing one gives itself. */
export function isAtomic(item: Item): item is Atomic {
  return typeof item !== "object" || (item.family !== "node" && !isCallable(item));
}
