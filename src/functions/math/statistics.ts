import { Double } from "../../model/atomic/numbers.ts";
import { atomizeOptional } from "../../model/atomize.ts";
import { castToDouble } from "../../model/cast.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { JsonArray } from "../../model/marklogic-values.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";

function unboxed(values: readonly Double[]): number[] {
  return values.map(({ value }) => value);
}

/** How many times each value counts. By default, once. */
type Weights = readonly number[] | undefined;

function total(
  values: readonly number[],
  weights: Weights,
  term: (value: number, index: number) => number,
): number {
  return values.reduce((sum, value, index) => sum + term(value, index) * (weights?.[index] ?? 1), 0);
}

/** `lost` degrees of freedom: 1 for a sample, 0 for a whole population. */
export function covariance(
  xs: readonly number[],
  ys: readonly number[],
  lost: number,
  weights?: Weights,
): number | undefined {
  const count = total(xs, weights, () => 1);
  if (count <= lost) return undefined;
  const [xMean, yMean] = [xs, ys].map((values) => total(values, weights, (value) => value) / count);
  return total(xs, weights, (x, index) => (x - xMean) * (ys[index] - yMean)) / (count - lost);
}

export function deviation(values: readonly number[], lost: number, weights?: Weights): number | undefined {
  const variance = covariance(values, values, lost, weights);
  return variance === undefined ? undefined : Math.sqrt(variance);
}

export function correlation(
  xs: readonly number[],
  ys: readonly number[],
  weights?: Weights,
): number | undefined {
  const spread = Math.sqrt((covariance(xs, xs, 1, weights) ?? 0) * (covariance(ys, ys, 1, weights) ?? 0));
  return spread === 0 ? undefined : (covariance(xs, ys, 1, weights) ?? 0) / spread;
}

/** A rank that falls between two values gives their mean. */
export function percentiles(values: readonly number[], fractions: readonly number[]): number[] {
  if (values.length === 0) return [];
  const sorted = Float64Array.from(values).sort();
  return fractions.map((fraction) => {
    if (!(fraction > 0 && fraction <= 1)) {
      throw new CoppiceError("XDMP-ARG", `A percentile is above 0 and at most 1, unlike ${fraction}`);
    }
    const rank = fraction * sorted.length;
    const isBetween = Number.isInteger(rank) && rank < sorted.length;
    return isBetween ? (sorted[rank - 1] + sorted[rank]) / 2 : sorted[Math.ceil(rank) - 1];
  });
}

/** Leaves out the pairs that lack a value. */
function columns(pairs: readonly JsonArray[]): [xs: number[], ys: number[]] {
  const xs: number[] = [];
  const ys: number[] = [];
  for (const { members } of pairs) {
    if (members.length !== 2)
      throw new CoppiceError("XDMP-ARG", `Expected a pair, but got ${members.length} values`);
    const [x, y] = members.map(atomizeOptional);
    if (x === undefined || y === undefined) continue;
    xs.push(castToDouble(x));
    ys.push(castToDouble(y));
  }
  return [xs, ys];
}

function ofValues(name: string, doc: string, calculate: (values: number[]) => number | undefined): Builtin {
  return builtin({
    signature: `math:${name}($values as xs:double*) as xs:double?`,
    effects: [],
    doc,
    run: (_, values: readonly Double[]) => calculate(unboxed(values)),
  });
}

function ofPairs(
  name: string,
  doc: string,
  calculate: (xs: number[], ys: number[]) => number | undefined,
): Builtin {
  return builtin({
    signature: `math:${name}($pairs as json:array*) as xs:double?`,
    effects: ["reads-mutable"],
    doc,
    run: (_, pairs: readonly JsonArray[]) => calculate(...columns(pairs)),
  });
}

export const statisticsFunctions = [
  ofValues("variance", "Returns the variance of a sample.", (values) => covariance(values, values, 1)),
  ofValues("variance-p", "Returns the variance of a population.", (values) => covariance(values, values, 0)),
  ofValues("stddev", "Returns the standard deviation of a sample.", (values) => deviation(values, 1)),
  ofValues("stddev-p", "Returns the standard deviation of a population.", (values) => deviation(values, 0)),
  ofValues("median", "Returns the middle value, or the mean of the middle two.", (values) =>
    percentiles(values, [0.5]).at(0),
  ),
  ofPairs("covariance", "Returns the covariance of a sample of pairs.", (xs, ys) => covariance(xs, ys, 1)),
  ofPairs("covariance-p", "Returns the covariance of a population of pairs.", (xs, ys) =>
    covariance(xs, ys, 0),
  ),
  ofPairs("correlation", "Returns Pearson's correlation coefficient of the pairs.", correlation),
  builtin({
    signature: "math:percentile($values as xs:double*, $fractions as xs:double*) as xs:double*",
    effects: [],
    doc: "Returns the value below which each of $fractions of $values lies.",
    run: (_, values: readonly Double[], fractions: readonly Double[]) =>
      percentiles(unboxed(values), unboxed(fractions)).map((value) => new Double(value)),
  }),
];
