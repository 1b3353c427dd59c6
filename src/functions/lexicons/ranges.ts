// Values in buckets.
import type { ColumnValue } from "../../index/columns/values.ts";
import { firstWhere } from "../../index/sorted.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Atomic, Item } from "../../model/item.ts";
import type { Builtin } from "../../xquery/builtin.ts";
import { byNames, byReferences, type LexiconCall, lexiconRow, type Naming } from "./call.ts";
import type { Chosen } from "./documents.ts";
import { arranged, counted, itemOf } from "./frequency.ts";
import { forEachDocument, type Lexicon } from "./lexicon.ts";
import { type Parts, partsAsJson, partsAsXml } from "./markup.ts";
import type { Counted } from "./tally.ts";
import { boundFor } from "./values.ts";

/** Its `value` is its number: it holds the values from bound number - 1 up to bound number. */
interface Bucket extends Counted<number> {
  min?: ColumnValue;
  max?: ColumnValue;
  lastDocument?: object;
}

function bucketsOf(
  lexicons: readonly Lexicon[],
  documents: Chosen,
  bounds: readonly ColumnValue[],
): Bucket[] {
  const [{ compare }] = lexicons;
  const buckets = Array.from({ length: bounds.length + 1 }, (_, value): Bucket => ({
    value,
    documents: 0,
    entries: 0,
  }));
  forEachDocument(lexicons, documents, (entries) => {
    for (const { value } of entries.flat()) {
      const bucket = buckets[firstWhere(bounds.length, (at) => compare(value, bounds[at]) < 0)];
      if (bucket.min === undefined || compare(value, bucket.min) < 0) bucket.min = value;
      if (bucket.max === undefined || compare(value, bucket.max) > 0) bucket.max = value;
      if (bucket.lastDocument !== entries) bucket.documents++;
      bucket.lastDocument = entries;
      bucket.entries++;
    }
  });
  return buckets;
}

function ranges(call: LexiconCall, given: readonly Atomic[], write: (parts: Parts) => Item & object): Item[] {
  const { lexicons, documents, sample, options } = call;
  if (lexicons.length === 0) return [];
  const bounds = given.map((bound) => boundFor(lexicons[0], bound));
  if (bounds.some((bound, at) => at > 0 && lexicons[0].compare(bounds[at - 1], bound) >= 0)) {
    throw new CoppiceError("XDMP-ARG", "The bounds of ranges must ascend");
  }
  const all = bucketsOf(lexicons, documents, bounds);
  const sampled = sample ? bucketsOf(lexicons, sample, bounds) : all;
  const buckets = all.filter(
    ({ value }) =>
      sampled[value].entries > 0 || (options.has("empties") && value > 0 && value < bounds.length),
  );
  const item = (value: ColumnValue | undefined): Atomic | undefined =>
    value === undefined ? value : itemOf(value, options.timezone);
  return arranged(options.descends ? buckets.reverse() : buckets, options).map((bucket) => {
    const parts: Parts = [
      ["minimum", item(bucket.min)],
      ["maximum", item(bucket.max)],
      ["lower-bound", item(bounds[bucket.value - 1])],
      ["upper-bound", item(bounds[bucket.value])],
    ];
    return counted(call.context, write(parts), options.frequencyOf(bucket));
  });
}

function rows(prefix: string, naming: Naming): Builtin[] {
  const row = (form: string, write: (parts: Parts) => Item & object): Builtin =>
    lexiconRow({
      name: `${prefix}value-ranges`,
      naming,
      parameter: { declaration: "$bounds as xs:anyAtomicType*", isOptional: true },
      result: "item()*",
      options: "empties",
      doc: `Divides the values at $bounds, and returns ${form} for each part that has some.`,
      run: (call, bounds: readonly Atomic[] = []) => ranges(call, bounds, write),
    });
  return [
    row("a cts:range element", (parts) => partsAsXml("range", parts)),
    { ...row("an object", partsAsJson), javascript: "only" },
  ];
}

export const rangeFunctions: readonly Builtin[] = [
  ...rows("", byReferences("$references as cts:reference*")),
  ...rows("element-", byNames("element")),
  ...rows("element-attribute-", byNames("element-attribute")),
  ...rows("field-", byNames("field")),
];
