import { isNaNValue } from "../../model/atomic/numbers.ts";
import type { Atomic } from "../../model/item.ts";
import type { Chunk, Column } from "./chunk.ts";
import type { IndexDefinition } from "./definition.ts";
import { valueTypeOf, type ColumnValue, type Coordinates, type ValueType } from "./values.ts";

/** A bound that is absent sets no limit. Bounds must be comparable with the index's values, and not NaN. */
export interface Interval {
  readonly low?: ColumnValue;
  readonly high?: ColumnValue;
  readonly lowOpen?: boolean;
  readonly highOpen?: boolean;
}

/** Exact: a node has a value that lies in one of the intervals, and that `accepts` takes. */
export interface RangeQuery {
  readonly kind: "range";
  readonly index: IndexDefinition;
  readonly intervals: readonly Interval[];
  readonly accepts?: (value: ColumnValue) => boolean;
  /** A node whose value the index left out may match too. */
  readonly orLeftOut?: boolean;
}

export type RangeOperator = "<" | "<=" | ">" | ">=" | "=" | "!=";

const INTERVALS: Readonly<Record<RangeOperator, (value: Atomic) => Interval[]>> = {
  "<": (high) => [{ high, highOpen: true }],
  "<=": (high) => [{ high }],
  ">": (low) => [{ low, lowOpen: true }],
  ">=": (low) => [{ low }],
  "=": (value) => [{ low: value, high: value }],
  "!=": (value) => [...INTERVALS["<"](value), ...INTERVALS[">"](value)],
};

/** Where the comparison holds for any of the values. */
export function intervalsFor(operator: RangeOperator, values: readonly Atomic[]): Interval[] {
  const withNaN = operator === "!=" ? [{}] : [];
  return values.flatMap((value) => (isNaNValue(value) ? withNaN : INTERVALS[operator](value)));
}

/** The points that `contains` takes. It is asked only about those between the two latitudes, or beyond a pole. */
export function regionQuery(
  index: IndexDefinition,
  south: number,
  north: number,
  contains: (latitude: number, longitude: number) => boolean,
): RangeQuery {
  // Enough for a point that rounding to single precision brings between them.
  const margin = (latitude: number): number => Math.abs(latitude) * 2 ** -22;
  const low = south <= -90 ? undefined : { latitude: south - margin(south), longitude: -Infinity };
  const high = north >= 90 ? undefined : { latitude: north + margin(north), longitude: Infinity };
  const accepts = (value: ColumnValue): boolean =>
    contains((value as Coordinates).latitude, (value as Coordinates).longitude);
  return { kind: "range", index, intervals: [{ low, high }], accepts };
}

/** The values that match two queries of one index. */
export function bothRanges(a: RangeQuery, b: RangeQuery): RangeQuery {
  const { compare } = valueTypeOf(a.index);
  const intervals = a.intervals.flatMap((first) =>
    b.intervals.flatMap((second): Interval[] => {
      const { low, lowOpen } = tighter(first, second, "low", compare);
      const { high, highOpen } = tighter(first, second, "high", (x, y) => compare(y, x));
      // Empty ones would double the list with each further `!=`.
      const order = low === undefined || high === undefined ? -1 : compare(low, high);
      const isEmpty = order > 0 || (order === 0 && (lowOpen === true || highOpen === true));
      return isEmpty ? [] : [{ low, lowOpen, high, highOpen }];
    }),
  );
  const [first, second] = [a.accepts, b.accepts];
  const accepts =
    first && second ? (value: ColumnValue): boolean => first(value) && second(value) : (first ?? second);
  return { ...a, intervals, accepts, orLeftOut: a.orLeftOut && b.orLeftOut };
}

function tighter(a: Interval, b: Interval, end: "low" | "high", compare: ValueType["compare"]): Interval {
  if (a[end] === undefined || b[end] === undefined) return a[end] === undefined ? b : a;
  const order = compare(a[end], b[end]);
  return order > 0 || (order === 0 && a[`${end}Open`]) ? a : b;
}

export function inRange({ index, intervals, accepts }: RangeQuery, value: ColumnValue): boolean {
  const type = valueTypeOf(index);
  return intervals.some((interval) => overlaps(interval, value, value, type)) && (accepts?.(value) ?? true);
}

/** Whether a column or a chunk, by its extremes, can hold a match. */
export function mayMatch(
  query: RangeQuery,
  { min, max, leftOut }: Partial<Pick<Column, "min" | "max" | "leftOut">>,
  type: ValueType,
): boolean {
  if (leftOut && query.orLeftOut) return true;
  if (min === undefined || max === undefined) return false;
  return query.intervals.some((interval) => overlaps(interval, min, max, type));
}

export function overlaps(
  interval: Interval,
  min: ColumnValue,
  max: ColumnValue,
  type: Pick<ValueType, "compare">,
): boolean {
  const { low, high, lowOpen, highOpen } = interval;
  if (low !== undefined && (lowOpen ? type.compare(max, low) <= 0 : type.compare(max, low) < 0)) return false;
  return high === undefined || (highOpen ? type.compare(min, high) < 0 : type.compare(min, high) <= 0);
}

export function codesIn(chunk: Chunk, interval: Interval): [start: number, end: number] {
  const { low, high, lowOpen = false, highOpen = false } = interval;
  const start = low === undefined ? 0 : chunk.countBelow(low, lowOpen);
  if (high === undefined) return [start, chunk.valueCount];
  return [
    start,
    high === low && !highOpen ? chunk.endOfEqual(high, start) : chunk.countBelow(high, !highOpen),
  ];
}

/** The codes from `start` up to `end` match, except those whose flag is 0. */
export interface MatchingCodes {
  readonly start: number;
  readonly end: number;
  readonly flags: Uint8Array | undefined;
}

/** Undefined if no code of the chunk matches. */
export function matchingCodes(query: RangeQuery, chunk: Chunk): MatchingCodes | undefined {
  const { accepts, intervals } = query;
  const wantsLeftOut = query.orLeftOut === true && chunk.hasLeftOut;
  if (intervals.length === 1 && !accepts && !wantsLeftOut) {
    const [start, end] = codesIn(chunk, intervals[0]);
    return start < end ? { start, end, flags: undefined } : undefined;
  }
  const flags = new Uint8Array(chunk.valueCount + 1);
  for (const interval of intervals) {
    const [start, end] = codesIn(chunk, interval);
    if (!accepts) flags.fill(1, start, end);
    else for (let code = start; code < end; code++) if (accepts(chunk.value(code))) flags[code] = 1;
  }
  if (wantsLeftOut) flags[chunk.valueCount] = 1;
  const start = flags.indexOf(1);
  return start < 0 ? undefined : { start, end: flags.lastIndexOf(1) + 1, flags };
}
