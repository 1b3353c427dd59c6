// Counts of the matching documents by value, from the indexes' columns.
import { countBits, intersect } from "../../index/bitmap.ts";
import type { Interval } from "../../index/columns/range.ts";
import type { Query } from "../../index/query.ts";
import { Double } from "../../model/atomic/numbers.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import { isNode, type Item } from "../../model/item.ts";
import { describeItem } from "../../model/types/describe.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";
import type { LexiconCall } from "../lexicons/call.ts";
import { type Choice, chooseDocuments, type Chosen } from "../lexicons/documents.ts";
import { arranged, itemOf } from "../lexicons/frequency.ts";
import { lexiconOf } from "../lexicons/lexicon.ts";
import { LexiconOptions } from "../lexicons/options.ts";
import type { Counted } from "../lexicons/tally.ts";
import { distinctIn } from "../lexicons/values.ts";
import { bucketsOf } from "./buckets.ts";
import { heatmapBoxes } from "./heatmap.ts";
import type { Matches, Resolved } from "./matches.ts";
import { definitionOf } from "./options.ts";
import { inScope, referenceOf } from "./targets.ts";
import { invalid, isSearchElement, Tag, tagFromXml, tagToXml, unsupported } from "./tag.ts";

interface Label {
  readonly name: string;
  readonly label: string;
}

/** A facet or boxes tag for each constraint that has a facet. */
export function facetsOf(resolved: Resolved, matches: Matches): Tag[] {
  const { context, tag } = resolved.options;
  return tag.all("constraint").flatMap((constraint) => {
    const definition = definitionOf(constraint);
    if (!hasFacet(definition)) return [];
    if (definition.name === "custom") return customFacet(constraint, definition, resolved);
    const name = constraint.require("name");
    const call = lexiconCall(
      context,
      [definition],
      definition.texts("facet-option"),
      resolved.query,
      matches.documents,
    );
    const heatmap = definition.first("heatmap");
    if (heatmap) return new Tag("boxes", heatmapBoxes(call, heatmap), { name });
    const values = labelledCounts(call, definition).map(
      (count) =>
        new Tag("facet-value", [count.value.label], {
          name: count.value.name,
          count: call.options.frequencyOf(count),
        }),
    );
    return new Tag("facet", values, { name, type: facetType(call, definition) });
  });
}

function hasFacet(definition: Tag): boolean {
  const { name } = definition;
  const canHave =
    name === "range" || name === "collection" || definition.first("heatmap", "finish-facet") !== undefined;
  return canHave && definition.flag("facet", true);
}

function facetType({ lexicons }: LexiconCall, definition: Tag): string {
  if (definition.first("bucket", "computed-bucket")) return "bucketed";
  return definition.name === "collection" ? "collection" : `xs:${lexicons[0].type}`;
}

/** `matching` are the query's documents, where those are known already. */
export function lexiconCall(
  context: CallContext,
  definitions: readonly Tag[],
  given: readonly string[],
  query: CtsQuery,
  matching?: Chosen,
): LexiconCall {
  if (definitions.some((definition) => inScope(definition, query) !== query)) {
    throw unsupported("the values of an index whose fragment-scope is properties");
  }
  const options = new LexiconOptions(
    "A facet or a list of values",
    given,
    "empties|gridded|ordered|proximity=0",
  );
  const { snapshot } = transactionOf(context);
  const isCut = ["skip", "sample", "truncate"].some((name) => options.number(name) !== undefined);
  const choice: Choice =
    matching && !isCut ? { documents: matching } : chooseDocuments(context, options, query);
  const lexicons = definitions.map((definition) => lexiconOf(snapshot, referenceOf(context, definition)));
  return { context, options, lexicons, ...choice };
}

/** The values or buckets of one lexicon, as the options order and limit them. */
export function labelledCounts(call: LexiconCall, definition: Tag, interval?: Interval): Counted<Label>[] {
  const isBucketed = definition.first("bucket", "computed-bucket") !== undefined;
  return arranged(
    isBucketed ? bucketCounts(call, definition) : valueCounts(call, definition, interval),
    call.options,
  );
}

function* valueCounts(call: LexiconCall, definition: Tag, interval?: Interval): Generator<Counted<Label>> {
  const { descends, timezone } = call.options;
  const prefix = definition.get("prefix") ?? "";
  for (const { value, documents, entries } of distinctIn(call, { descending: descends, interval })) {
    const text = String(itemOf(value, timezone));
    const name = text.slice(prefix.length);
    if (text.startsWith(prefix)) yield { value: { name, label: name }, documents, entries };
  }
}

function bucketCounts(call: LexiconCall, range: Tag): Counted<Label>[] {
  const { context, options } = call;
  const { snapshot } = transactionOf(context);
  const index = referenceOf(context, range).indexAmong(snapshot.indexes);
  const counts = bucketsOf(context, range).map(({ name, label, low, high }) => {
    const interval = { low, high, highOpen: true };
    const inBucket: Query = { kind: "range", index, intervals: [interval] };
    const documents = call.documents.reduce((sum, chosen, stand) => {
      const inRange = chosen && snapshot.matching(inBucket, stand, "sure");
      const both = inRange && intersect(inRange, chosen);
      return sum + (both ? countBits(both) : 0);
    }, 0);
    const values = options.has("item-frequency") ? [...distinctIn(call, { interval })] : [];
    return {
      value: { name, label },
      documents,
      entries: values.reduce((sum, { entries }) => sum + entries, 0),
    };
  });
  const kept = counts.filter(({ documents }) => documents > 0 || options.has("empties"));
  return options.descends ? kept.reverse() : kept;
}

function customFacet(constraint: Tag, custom: Tag, { options, query }: Resolved): Tag[] {
  const weight = new Double(options.tag.number("quality-weight") ?? 1);
  const args = [[tagToXml(constraint)], [query], custom.texts("facet-option"), [weight], []];
  const start = custom.first("start-facet");
  const started = start ? options.functionOf(start, 5).call(...args) : [];
  const facets = options.functionOf(custom.first("finish-facet") as Tag, 6).call(started, ...args);
  return facets.map((item: Item) => {
    if (isNode(item) && isSearchElement(item)) return tagFromXml(item);
    throw invalid(`A finish-facet function returns a search:facet, not ${describeItem(item)}`);
  });
}
