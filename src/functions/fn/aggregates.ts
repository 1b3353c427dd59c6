import { add, divide, numericOperand } from "../../model/arithmetic.ts";
import { Double, isNaNValue, type Numeric, numericOf, toNumber } from "../../model/atomic/numbers.ts";
import { AnyUri } from "../../model/atomic/strings.ts";
import { type AtomicType, typeOf } from "../../model/atomic/types.ts";
import { cast, textToDouble } from "../../model/cast.ts";
import type { Collation } from "../../model/collation.ts";
import { tryCompareAtomics } from "../../model/compare.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import { isOrderedDuration } from "../../model/time-arithmetic.ts";
import { builtin } from "../../xquery/builtin.ts";
import { collationOf } from "../collation.ts";

function cannot(action: string, a: Atomic, b: Atomic): never {
  throw new CoppiceError("FORG0006", `Cannot ${action} ${typeOf(a)} and ${typeOf(b)}`);
}

function readUntyped(value: Atomic): Atomic {
  return typeof value === "object" && value.family === "untypedAtomic"
    ? new Double(textToDouble(value.value))
    : value;
}

/** `values` is not empty. */
function sum(values: readonly Atomic[]): Atomic {
  const [first] = values;
  if (isOrderedDuration(first)) {
    return values.reduce((total, value) =>
      typeOf(value) === first.type ? add(total, value) : cannot("add", first, value),
    );
  }
  const operand = (value: Atomic): Numeric => numericOperand(value) ?? cannot("add", first, value);
  let total: Atomic = operand(first);
  let next = 1;
  while (next < values.length && !(total instanceof Double)) total = add(total, operand(values[next++]));
  if (!(total instanceof Double)) return values.length === 1 ? first : total;
  // From the first double on, the total needs no box.
  let double = total.value;
  while (next < values.length) double += toNumber(operand(values[next++]));
  return new Double(double);
}

/** `sign` is 1 for the greatest value and -1 for the least. */
function extreme(values: readonly Atomic[], sign: number, collation: Collation): Atomic | undefined {
  if (values.length === 0) return undefined;
  if (values.every((value) => typeof value === "number"))
    return values.reduce((best, value) => ((value - best) * sign > 0 ? value : best));
  let best = readUntyped(values[0]);
  for (const item of values) {
    const value = readUntyped(item);
    const order = tryCompareAtomics(value, best, collation) ?? cannot("order", best, value);
    if (order * sign > 0 || isNaNValue(value)) best = value;
  }
  const type = promotedType(best, values);
  return type === undefined ? best : cast(best, type);
}

/** The type that the other values promote `best` to, if any. */
function promotedType(best: Atomic, values: readonly Atomic[]): AtomicType | undefined {
  const has = (type: AtomicType): boolean => values.some((value) => typeOf(value) === type);
  if (best instanceof AnyUri)
    return values.every((value) => value instanceof AnyUri) ? undefined : "xs:string";
  if (numericOf(best) === undefined || best instanceof Double) return undefined;
  return has("xs:double") || has("xs:untypedAtomic") ? "xs:double" : has("xs:float") ? "xs:float" : undefined;
}

export const aggregateFunctions = [
  builtin({
    signature: "fn:sum($values as xs:anyAtomicType*) as xs:anyAtomicType",
    effects: [],
    doc: "Adds up numbers or durations. Returns 0 if there are none.",
    run: (_, values: readonly Atomic[]) => (values.length === 0 ? 0 : sum(values)),
  }),
  builtin({
    signature: "fn:sum($values as xs:anyAtomicType*, $zero as xs:anyAtomicType?) as xs:anyAtomicType?",
    effects: [],
    doc: "Adds up numbers or durations. Returns $zero if there are none.",
    run: (_, values: readonly Atomic[], zero?: Atomic) => (values.length === 0 ? zero : sum(values)),
  }),
  builtin({
    signature: "fn:avg($values as xs:anyAtomicType*) as xs:anyAtomicType?",
    effects: [],
    doc: "Returns the mean of numbers or durations.",
    run: (_, values: readonly Atomic[]) =>
      values.length === 0 ? undefined : divide(sum(values), values.length),
  }),
  builtin({
    signature: "fn:max($values as xs:anyAtomicType*, $collation as xs:string) as xs:anyAtomicType?",
    optional: 1,
    effects: [],
    doc: "Returns the greatest of $values, or NaN if one of them is NaN.",
    run: (context, values: readonly Atomic[], uri?: string) => extreme(values, 1, collationOf(context, uri)),
  }),
  builtin({
    signature: "fn:min($values as xs:anyAtomicType*, $collation as xs:string) as xs:anyAtomicType?",
    optional: 1,
    effects: [],
    doc: "Returns the least of $values, or NaN if one of them is NaN.",
    run: (context, values: readonly Atomic[], uri?: string) => extreme(values, -1, collationOf(context, uri)),
  }),
];
