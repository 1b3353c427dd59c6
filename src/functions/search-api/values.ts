// search:values: the values or tuples of lexicons, and their aggregates.
import { stringOf } from "../../model/atomize.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import type { Atomic } from "../../model/item.ts";
import { CTS_NAMESPACE, XS_NAMESPACE } from "../../model/namespaces.ts";
import { settingIn } from "../../model/options.ts";
import { quote } from "../../model/types/describe.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { LexiconCall } from "../lexicons/call.ts";
import { arranged, itemOf } from "../lexicons/frequency.ts";
import { tuplesOf } from "../lexicons/tuples.ts";
import { boundFor } from "../lexicons/values.ts";
import { callCts } from "./call-builtin.ts";
import { EVERY_MATCH } from "./combine.ts";
import { labelledCounts, lexiconCall } from "./facets.ts";
import { type Criteria, resolve } from "./matches.ts";
import type { QueryOptions } from "./options.ts";
import type { Paging } from "./response.ts";
import { Stopwatch } from "./stopwatch.ts";
import { type Json, tagToJson } from "./tag-json.ts";
import { invalid, Tag, unsupported } from "./tag.ts";
import { referenceOf } from "./targets.ts";
import { LEXICON_KINDS } from "./vocabulary.ts";

export interface ValuesRequest extends Paging {
  readonly name: string;
  readonly limit?: number;
  /** The value to begin at. */
  readonly from?: Atomic;
  /** Lexicon options, which replace their opposites in the definition. */
  readonly overrides?: readonly string[];
  /** In place of the definition's. */
  readonly aggregates?: readonly string[];
}

interface ValuesResponse {
  readonly name: string;
  readonly types: readonly string[];
  readonly isTuples: boolean;
  /** Its JSON has tuples even for one lexicon. */
  readonly isConsistent: boolean;
  readonly rows?: readonly Row[];
  readonly aggregates: readonly (readonly [name: string, value: string])[];
  readonly metrics?: Tag;
}

interface Row {
  readonly values: readonly (string | undefined)[];
  readonly frequency?: number;
}

/** The cts function of each aggregate, and how many lexicons it takes. */
const AGGREGATES: ReadonlyMap<string, readonly [string, number]> = new Map([
  ["count", ["count-aggregate", 1]],
  ["sum", ["sum-aggregate", 1]],
  ["avg", ["avg-aggregate", 1]],
  ["min", ["min", 1]],
  ["max", ["max", 1]],
  ["median", ["median", 1]],
  ["stddev", ["stddev", 1]],
  ["stddev-population", ["stddev-p", 1]],
  ["variance", ["variance", 1]],
  ["variance-population", ["variance-p", 1]],
  ["correlation", ["correlation", 2]],
  ["covariance", ["covariance", 2]],
  ["covariance-population", ["covariance-p", 2]],
]);

export function valuesOf(request: ValuesRequest, criteria: Criteria, given: QueryOptions): ValuesResponse {
  const watch = new Stopwatch();
  const { options, query } = resolve(
    { ...criteria, queries: [...(criteria.queries ?? []), EVERY_MATCH] },
    given,
  );
  const { context, tag } = options;
  const definition = options.named(request.name, "values", "tuples");
  if (!definition) throw invalid(`The options have no values or tuples named ${quote(request.name)}`);
  const lexicons = definition.all(...LEXICON_KINDS);
  if (lexicons.length === 0) definition.lacks("lexicon");
  const settings = settingsOf(definition, request);
  const isTuples = definition.name === "tuples";
  const call = lexiconCall(context, lexicons, settings, query);
  const rows = (): Row[] => {
    const all = isTuples ? tupleRows(call) : valueRows(call, lexicons[0], request.from);
    const start = Math.max(1, request.start ?? 1) - 1;
    const page = all.slice(start, start + (request.length ?? Infinity));
    return tag.flag("return-frequencies", true) ? page : page.map(({ values }) => ({ values }));
  };
  const named =
    request.aggregates ?? definition.all("aggregate").map((aggregate) => aggregate.require("apply"));
  const aggregates = tag.flag("return-aggregates", true) ? named : [];
  return {
    name: request.name,
    types: call.lexicons.map(({ type }) => (type.endsWith("point") ? "cts:point" : `xs:${type}`)),
    isTuples,
    isConsistent: definition.get("style") === "consistent",
    rows: tag.flag("return-values", true) && request.length !== 0 ? watch.time("values", rows) : undefined,
    aggregates: watch.time("aggregate", () =>
      aggregates.map((name) => [name, aggregateOf(context, name, lexicons, settings, query)]),
    ),
    metrics: tag.flag("return-metrics", true) ? watch.metrics() : undefined,
  };
}

/** The limit also stops the reading at the end of the page. */
function settingsOf(
  definition: Tag,
  { overrides = [], limit, start = 1, length = Infinity }: ValuesRequest,
): string[] {
  const aspectOf = (option: string): string =>
    /scending$|frequency$|order$|^limit/.exec(option)?.[0] ?? option;
  const own = definition.texts("values-option");
  const ownLimit = settingIn(own, "limit");
  const most = Math.min(limit ?? Number(ownLimit ?? Infinity), Math.max(1, start) - 1 + length);
  const added = [...overrides, ...(Number.isFinite(most) ? [`limit=${most}`] : [])];
  return [...own.filter((option) => !added.map(aspectOf).includes(aspectOf(option))), ...added];
}

function valueRows(call: LexiconCall, lexicon: Tag, from: Atomic | undefined): Row[] {
  const bound = from === undefined ? undefined : boundFor(call.lexicons[0], from);
  return labelledCounts(call, lexicon, call.options.descends ? { high: bound } : { low: bound }).map(
    (count) => ({
      values: [count.value.label],
      frequency: call.options.frequencyOf(count),
    }),
  );
}

function tupleRows(call: LexiconCall): Row[] {
  const { options } = call;
  const tuples = tuplesOf(call);
  return arranged(options.descends ? tuples.reverse() : tuples, options).map((count) => ({
    values: count.value.map((value) =>
      value === undefined ? value : String(itemOf(value, options.timezone)),
    ),
    frequency: options.frequencyOf(count),
  }));
}

function aggregateOf(
  context: CallContext,
  name: string,
  lexicons: readonly Tag[],
  settings: readonly string[],
  query: CtsQuery,
): string {
  const [local, count] = AGGREGATES.get(name) ?? [];
  if (local === undefined) throw unsupported(`the aggregate ${quote(name)}`);
  if (count !== lexicons.length)
    throw invalid(`The aggregate ${name} takes ${count} lexicons, not ${lexicons.length}`);
  const references = lexicons.map((lexicon) => [referenceOf(context, lexicon)]);
  const options = settings.filter((option) =>
    /frequency$|^(?:skip|truncate|sample|timezone|proximity)=|^ordered$/.test(option),
  );
  const result =
    name === "median"
      ? callCts(context, local, callCts(context, "values", references[0], [], options, [query]))
      : callCts(context, local, ...references, options, [query]);
  return result.map(stringOf).join("");
}

export function valuesAsTag({ name, types, isTuples, rows = [], aggregates, metrics }: ValuesResponse): Tag {
  const member = (value: string | undefined, at: number): Tag =>
    new Tag("distinct-value", [value], { "xsi:type": types[at] });
  const content = [
    ...rows.map(({ values, frequency }) =>
      isTuples
        ? new Tag("tuple", values.map(member), { frequency })
        : new Tag("distinct-value", values, { frequency }),
    ),
    ...aggregates.map(([aggregate, value]) => new Tag("aggregate-result", [value], { name: aggregate })),
    metrics,
  ];
  const namespaces = new Map([
    ["xs", XS_NAMESPACE],
    ["cts", CTS_NAMESPACE],
  ]);
  return new Tag("values-response", content, { name, type: isTuples ? undefined : types[0] }, namespaces);
}

export function valuesAsJson({
  name,
  types,
  isTuples,
  isConsistent,
  rows,
  aggregates,
  metrics,
}: ValuesResponse): Json {
  const member = (value: string | undefined, at: number): Json =>
    isConsistent ? (value ?? null) : { type: types[at], _value: value ?? null };
  const listed = rows?.length ? rows : undefined;
  const values =
    isTuples || isConsistent
      ? {
          types: isConsistent ? { type: types } : undefined,
          tuple: listed?.map((row) => ({
            frequency: row.frequency,
            "distinct-value": row.values.map(member),
          })),
        }
      : {
          type: types[0],
          "distinct-value": listed?.map((row) => ({ frequency: row.frequency, _value: row.values[0] })),
        };
  return {
    "values-response": {
      name,
      ...values,
      "aggregate-result":
        aggregates.length > 0
          ? aggregates.map(([aggregate, _value]) => ({ name: aggregate, _value }))
          : undefined,
      metrics: metrics && tagToJson(metrics),
    },
  };
}
