// Turns the tests of a plan into those of a search, once their operands are known.
import type { NodeTest } from "../../../database/node-search.ts";
import type { Snapshot } from "../../../database/snapshot.ts";
import { type IndexDefinition, isGeospatial } from "../../../index/columns/definition.ts";
import {
  bothRanges,
  type Interval,
  intervalsFor,
  type RangeQuery,
  regionQuery,
} from "../../../index/columns/range.ts";
import type { ColumnValue, Coordinates } from "../../../index/columns/values.ts";
import { Double, Float, numericOf, toNumber } from "../../../model/atomic/numbers.ts";
import { textOf } from "../../../model/atomic/strings.ts";
import { typeOf } from "../../../model/atomic/types.ts";
import { atomize } from "../../../model/atomize.ts";
import { castToDouble } from "../../../model/cast.ts";
import { holds } from "../../../model/compare.ts";
import { boundingBoxes } from "../../../model/geo/bounds.ts";
import { containment } from "../../../model/geo/containment.ts";
import { Circle, Point } from "../../../model/geo/regions.ts";
import { geoSettings } from "../../../model/geo/settings.ts";
import { type Atomic, isCallable, type Sequence } from "../../../model/item.ts";
import { sameCollation } from "../../../database/config/find-index.ts";
import { type Comparison, type Distance, type Field, fitOf, type TestTemplate } from "./tests.ts";

export const SYMBOLS = { eq: "=", ne: "!=", lt: "<", le: "<=", gt: ">", ge: ">=" } as const;

/** More than rounding a coordinate to single precision can move it. */
const SLACK_METERS = 10;

export function bindTests(
  templates: readonly TestTemplate[],
  values: readonly Sequence[],
  snapshot: Snapshot,
): NodeTest[] {
  return templates
    .map((test) => {
      if (test.kind === "distance") return bindDistance(test, values);
      const isTyped = hasJson(test.field, snapshot);
      if (test.kind === "present") return anyEntry(test.field, !isTyped);
      const items = values[test.operand];
      return items.some(isCallable) ? anyEntry(test.field) : bindComparison(test, atomize(items), isTyped);
    })
    .reduce(withTest, []);
}

/** A node has one entry of its own in an index, so two tests of that become one range. */
export function withTest(tests: readonly NodeTest[], test: NodeTest): NodeTest[] {
  const isOwn = ({ steps, query }: NodeTest): boolean =>
    steps.length === 0 &&
    query.index.id === test.query.index.id &&
    query.index.source.kind !== "element-pair";
  // Two lists of many values would make a range of every pair.
  const joins = (other: NodeTest): boolean =>
    isOwn(other) && Math.min(other.query.intervals.length, test.query.intervals.length) <= 2;
  const at = isOwn(test) ? tests.findIndex(joins) : -1;
  if (at < 0) return [...tests, test];
  const { query, isExact } = tests[at];
  return tests.with(at, { ...test, query: bothRanges(query, test.query), isExact: isExact && test.isExact });
}

export function hasJson({ jsonName }: Field, snapshot: Snapshot): boolean {
  return (
    jsonName !== undefined &&
    snapshot.states.some((_, stand) =>
      snapshot.matching({ kind: "json-scalar", step: jsonName }, stand, "possible"),
    )
  );
}

/** Where the operand does not fit the index, a node still needs a value to compare. */
export function anyEntry({ indexes, steps }: Field, isExact = false): NodeTest {
  return { query: { kind: "range", index: indexes[0], intervals: [{}], orLeftOut: true }, steps, isExact };
}

export function bindComparison(
  test: Omit<Comparison, "operand">,
  operands: readonly Atomic[],
  isTyped: boolean,
): NodeTest {
  const types = [...new Set(operands.map(typeOf))];
  for (const index of test.field.indexes) {
    const fits = types.map((type) => fitOf(test, index, type, isTyped));
    if (fits.includes(undefined)) continue;
    const isExact = !fits.includes("loose");
    const range = isGeospatial(index.type)
      ? coordinateRange(test, operands, isExact)
      : valueRange(test, index, operands, isExact);
    const query: RangeQuery = { kind: "range", index, orLeftOut: true, ...range };
    return { query, steps: test.field.steps, isExact: isExact && (test.isGeneral || operands.length < 2) };
  }
  return anyEntry(test.field);
}

type Range = Pick<RangeQuery, "intervals" | "accepts">;

function valueRange(
  test: Omit<Comparison, "operand">,
  index: IndexDefinition,
  operands: readonly Atomic[],
  isExact: boolean,
): Range {
  const bounds = operands.map((operand) => {
    const number = numericOf(operand);
    if (number === undefined) return textOf(operand) ?? operand;
    return new (index.type === "float" ? Float : Double)(toNumber(number));
  });
  const intervals = intervalsFor(SYMBOLS[test.operator], bounds);
  if (index.type !== "string" || sameCollation(index.collation, test.collation)) {
    return { intervals: isExact ? intervals : intervals.map(({ low, high }) => ({ low, high })) };
  }
  const texts = new Set<ColumnValue>(bounds);
  return { intervals, accepts: (value) => texts.has(value) };
}

function coordinateRange(
  { operator, coordinate = "latitude" }: Omit<Comparison, "operand">,
  operands: readonly Atomic[],
  isExact: boolean,
): Range {
  const numbers = operands.map(castToDouble);
  const accepts = (value: ColumnValue): boolean =>
    numbers.some((number) => {
      const order = (value as Coordinates)[coordinate] - number;
      return holds(operator, order) || (!isExact && order === 0);
    });
  if (coordinate === "longitude") return { intervals: [{}], accepts };
  // Points are in the order of their latitudes.
  const at = (bound: ColumnValue | undefined, longitude: number): Coordinates | undefined =>
    bound === undefined ? undefined : { latitude: (bound as Double).value, longitude };
  const latitudes = intervalsFor(
    SYMBOLS[operator],
    numbers.map((number) => new Double(number)),
  );
  return {
    intervals: latitudes.map(({ low, high }): Interval => ({
      low: at(low, -Infinity),
      high: at(high, Infinity),
    })),
    accepts,
  };
}

function bindDistance(test: Distance, values: readonly Sequence[]): NodeTest {
  const { field } = test;
  const [[center, ...centers], [radius, ...radii]] = [values[test.center], values[test.radius]];
  const options = test.options === undefined ? [] : values[test.options];
  const number = values[test.radius].length > 0 ? numericOf(radius) : undefined;
  const isPlain =
    centers.length + radii.length === 0 && options.every((option) => typeof option === "string");
  if (!isPlain || !(center instanceof Point) || number === undefined || !(toNumber(number) >= 0))
    return anyEntry(field);
  const settings = validSettings(options);
  if (!settings || settings.system === "raw") return anyEntry(field);

  const circle = new Circle(toNumber(number) + SLACK_METERS / settings.metersPerUnit, center);
  const doubles = { ...settings, precision: "double" } as const;
  const { south = -90, north = 90 } = boundingBoxes(circle, doubles).at(0) ?? {};
  const query = regionQuery(field.indexes[0], south, north, containment(circle, doubles));
  return { query: { ...query, orLeftOut: true }, steps: field.steps, isExact: false };
}

/** A bad option is the predicate's error, and the predicate may never run. */
function validSettings(options: readonly string[]): ReturnType<typeof geoSettings> | undefined {
  try {
    return geoSettings(options);
  } catch {
    return undefined;
  }
}
