import { isDateTimeType, type DateTime } from "../../model/atomic/date-time.ts";
import { isNaNValue } from "../../model/atomic/numbers.ts";
import { tryCast } from "../../model/cast.ts";
import { CODEPOINT_COLLATION, requireCollation } from "../../model/collation.ts";
import { compareSortKeys } from "../../model/compare.ts";
import { parsePoint } from "../../model/geo/parse.ts";
import type { Atomic } from "../../model/item.ts";
import { isGeospatial, type IndexDefinition } from "./definition.ts";

/** A point as its document has it: not rounded, wrapped or clipped. */
export interface Coordinates {
  readonly latitude: number;
  readonly longitude: number;
}

export type ColumnValue = Atomic | Coordinates;

/** How an index reads and orders its values. */
export interface ValueType {
  /** Undefined for text that is no value of the type. */
  readonly parse: (text: string) => ColumnValue | undefined;
  readonly compare: (a: ColumnValue, b: ColumnValue) => number;
}

/** An index leaves out what is invalid, and NaN. */
export function isOrdered(value: ColumnValue | undefined): value is ColumnValue {
  return value !== undefined && !isNaNValue(value as Atomic);
}

const types = new WeakMap<IndexDefinition, ValueType>();

export function valueTypeOf(index: IndexDefinition): ValueType {
  let type = types.get(index);
  if (type === undefined) types.set(index, (type = newValueType(index)));
  return type;
}

function newValueType({ type, collation: uri }: IndexDefinition): ValueType {
  if (isGeospatial(type)) {
    return {
      parse: (text) => parsePoint(text, type === "long-lat-point"),
      compare: (a, b) => comparePoints(a as Coordinates, b as Coordinates),
    };
  }
  const collation = uri === "" ? CODEPOINT_COLLATION : requireCollation(uri);
  const compareAtomics: ValueType["compare"] = (a, b) => compareSortKeys(a as Atomic, b as Atomic, collation);
  const compareStrings: ValueType["compare"] = (a, b) =>
    a === b
      ? 0
      : typeof a === "string" && typeof b === "string"
        ? collation.compare(a, b)
        : compareAtomics(a, b);
  const atomicType = `xs:${type}` as const;
  return {
    parse: (text) => tryCast(text, atomicType),
    compare: type === "string" ? compareStrings : isDateTimeType(atomicType) ? compareDates : compareAtomics,
  };
}

/** By instant. XQuery gives xs:gYear and its like no order, but an index does. */
function compareDates(a: ColumnValue, b: ColumnValue): number {
  return (a as DateTime).compare(b as DateTime);
}

function comparePoints(a: Coordinates, b: Coordinates): number {
  return Math.sign(a.latitude - b.latitude || a.longitude - b.longitude);
}
