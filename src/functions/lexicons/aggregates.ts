// Sums and statistics, in which each value counts as often as it occurs.
import type { DistinctValue } from "../../index/columns/distinct.ts";
import { add, divide, multiply } from "../../model/arithmetic.ts";
import { Double } from "../../model/atomic/numbers.ts";
import { castToDouble } from "../../model/cast.ts";
import type { Atomic, Sequence } from "../../model/item.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import { correlation, covariance, deviation, percentiles } from "../math/statistics.ts";
import { byReferences, type LexiconCall, lexiconRow } from "./call.ts";
import { frequencyOf, itemOf } from "./frequency.ts";
import { TUPLE_OPTIONS, tuplesOf } from "./tuples.ts";
import { distinctIn } from "./values.ts";

type Weighted = readonly (readonly [value: Atomic, frequency: number])[];

const count = (values: Weighted): number => values.reduce((total, [, frequency]) => total + frequency, 0);

function sum(values: Weighted): Atomic | undefined {
  const terms = values.map(([value, frequency]) => multiply(value, frequency));
  return terms.length === 0 ? undefined : terms.reduce((total, term) => add(total, term));
}

function average(values: Weighted): Atomic | undefined {
  const total = sum(values);
  return total === undefined || count(values) === 0 ? undefined : divide(total, count(values));
}

/** Each value as often as it occurs. */
function repeated(values: Weighted): number[] {
  return values.flatMap(([value, frequency]) => Array<number>(frequency).fill(castToDouble(value)));
}

function weightedIn(call: LexiconCall): Weighted {
  return Array.from(distinctIn(call), (each) => [itemOf(each.value), call.options.frequencyOf(each)]);
}

function extreme(call: LexiconCall, descending: boolean): Atomic | undefined {
  const first = distinctIn(call, { descending }).next().value as DistinctValue | undefined;
  return first && itemOf(first.value, call.options.timezone);
}

function ofIndex(name: string, result: string, what: string, run: (call: LexiconCall) => unknown): Builtin {
  const naming = byReferences("$reference as cts:reference");
  return lexiconRow({
    name,
    naming,
    result,
    isAggregate: true,
    doc: `Returns the ${what} of an index's values.`,
    run,
  });
}

type Statistic = (xs: number[], ys: number[], weights: number[]) => number | undefined;

function spread(
  name: string,
  what: string,
  calculate: (xs: number[], weights: number[]) => number | undefined,
): Builtin {
  return ofIndex(name, "xs:double?", what, (call) => {
    const values = weightedIn(call);
    return calculate(
      values.map(([value]) => castToDouble(value)),
      values.map(([, frequency]) => frequency),
    );
  });
}

function ofPairs(name: string, what: string, calculate: Statistic): Builtin {
  return lexiconRow({
    name,
    naming: byReferences("$first as cts:reference", "$second as cts:reference"),
    result: "xs:double?",
    options: TUPLE_OPTIONS,
    isAggregate: true,
    doc: `Returns the ${what} of the pairs of values that occur in one document.`,
    run(call) {
      const pairs = tuplesOf(call).filter(({ value }) => !value.includes(undefined));
      const [xs, ys] = [0, 1].map((side) => pairs.map(({ value }) => castToDouble(value[side] as Atomic)));
      return calculate(
        xs,
        ys,
        pairs.map((pair) => call.options.frequencyOf(pair)),
      );
    },
  });
}

const weighted = (values: readonly Atomic[], least = 0): Weighted =>
  values.map((value) => [value, Math.max(frequencyOf(value), least)]);

export const lexiconAggregateFunctions: readonly Builtin[] = [
  ofIndex("count-aggregate", "xs:integer", "number", (call) => count(weightedIn(call))),
  ofIndex("sum-aggregate", "xs:anyAtomicType?", "sum", (call) => sum(weightedIn(call))),
  ofIndex("avg-aggregate", "xs:anyAtomicType?", "mean", (call) => average(weightedIn(call))),
  ofIndex("min", "xs:anyAtomicType?", "least", (call) => extreme(call, false)),
  ofIndex("max", "xs:anyAtomicType?", "greatest", (call) => extreme(call, true)),
  spread("variance", "sample variance", (xs, weights) => covariance(xs, xs, 1, weights)),
  spread("variance-p", "population variance", (xs, weights) => covariance(xs, xs, 0, weights)),
  spread("stddev", "sample standard deviation", (xs, weights) => deviation(xs, 1, weights)),
  spread("stddev-p", "population standard deviation", (xs, weights) => deviation(xs, 0, weights)),
  ofPairs("covariance", "sample covariance", (xs, ys, weights) => covariance(xs, ys, 1, weights)),
  ofPairs("covariance-p", "population covariance", (xs, ys, weights) => covariance(xs, ys, 0, weights)),
  ofPairs("correlation", "correlation coefficient", correlation),
  builtin({
    signature: "cts:count($values as item()*, $maximum as xs:double?) as xs:integer",
    optional: 1,
    effects: [],
    doc: "Adds up the frequencies of items from a lexicon, as far as $maximum.",
    run: (_, items: Sequence, maximum: number = Infinity) =>
      Math.min(
        items.reduce<number>((total, item) => total + frequencyOf(item), 0),
        Math.floor(maximum),
      ),
  }),
  builtin({
    signature: "cts:sum($values as xs:anyAtomicType*, $zero as xs:anyAtomicType?) as xs:anyAtomicType?",
    optional: 1,
    effects: [],
    doc: "Adds up values from a lexicon, each times its frequency.",
    run: (_, values: readonly Atomic[], ...zero: (Atomic | undefined)[]) =>
      sum(weighted(values)) ?? (zero.length > 0 ? zero[0] : 0),
  }),
  builtin({
    signature: "cts:avg($values as xs:anyAtomicType*) as xs:anyAtomicType?",
    effects: [],
    doc: "Returns the mean of values from a lexicon, weighted by their frequencies.",
    run: (_, values: readonly Atomic[]) => average(weighted(values)),
  }),
  builtin({
    signature: "cts:median($values as xs:anyAtomicType*) as xs:double?",
    effects: [],
    doc: "Returns the median of values from a lexicon, weighted by their frequencies.",
    run: (_, values: readonly Atomic[]) => percentiles(repeated(weighted(values, 1)), [0.5]).at(0),
  }),
  builtin({
    signature: "cts:percentile($values as xs:anyAtomicType*, $fractions as xs:double*) as xs:double*",
    effects: [],
    doc: "Returns percentiles of values from a lexicon, weighted by their frequencies.",
    run: (_, values: readonly Atomic[], fractions: readonly Double[]) =>
      percentiles(
        repeated(weighted(values, 1)),
        fractions.map(({ value }) => value),
      ).map((value) => new Double(value)),
  }),
];
