// The items that lexicons give out remember how often their values occur.
import type { Documents } from "../../database/documents.ts";
import type { ColumnValue } from "../../index/columns/values.ts";
import { DateTime } from "../../model/atomic/date-time.ts";
import { DerivedString } from "../../model/atomic/strings.ts";
import { stringOf } from "../../model/atomize.ts";
import { type Atomic, isNode, type Item } from "../../model/item.ts";
import { JsonArray, MutableMap } from "../../model/marklogic-values.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { LexiconOptions } from "./options.ts";
import type { Counted } from "./tally.ts";

const frequencies = new WeakMap<object, number>();

/** JavaScript turns most items into values of its own, so for each statement they are also kept by their text. */
const latestByText = new WeakMap<Documents, Map<string, number>>();

/** The coordinates that a column gives are points. */
export function itemOf(value: ColumnValue, timezone?: number): Atomic {
  return timezone !== undefined && value instanceof DateTime ? value.inTimezone(timezone) : (value as Atomic);
}

/** A copy of the value with an identity of its own. Only a string is primitive among an index's values. */
export function distinguished(value: Atomic): Atomic & object {
  if (typeof value !== "object") return new DerivedString("xs:string", String(value));
  return Object.assign(Object.create(Object.getPrototypeOf(value) as object) as typeof value, value);
}

export function counted({ documents }: CallContext, item: Item & object, frequency: number): Item {
  frequencies.set(item, frequency);
  if (isNode(item)) return item;
  const texts = latestByText.get(documents) ?? new Map<string, number>();
  latestByText.set(documents, texts.set(textOf(item), frequency));
  return item;
}

function textOf(item: Item): string {
  const parts =
    item instanceof JsonArray ? item.members : item instanceof MutableMap && [...item.entries.values()];
  return parts ? parts.map((part) => part.map(stringOf).join()).join("\0") : stringOf(item);
}

export function frequencyOf(item: Item): number {
  return typeof item === "object" ? (frequencies.get(item) ?? 0) : 0;
}

/** Puts counts that come in the order of their values into that of the options, and stops at the limit. */
export function arranged<Count extends Counted<unknown>>(
  counts: Iterable<Count>,
  options: LexiconOptions,
): Count[] {
  const limit = options.number("limit") ?? Infinity;
  if (options.byFrequency) {
    const direction = options.has("ascending") ? 1 : -1;
    return [...counts]
      .sort((a, b) => direction * (options.frequencyOf(a) - options.frequencyOf(b)))
      .slice(0, limit);
  }
  const first: Count[] = [];
  for (const count of limit === 0 ? [] : counts) if (first.push(count) === limit) break;
  return first;
}

const SIGNATURE = "cts:frequency($value as item()) as xs:integer";

export const frequencyFunctions: readonly Builtin[] = [
  builtin({
    signature: SIGNATURE,
    effects: [],
    doc: "Returns how often a value from a lexicon occurs, or 0 for any other value.",
    run: (_, item: Item) => frequencyOf(item),
  }),
  builtin({
    signature: SIGNATURE,
    javascript: "only",
    effects: ["reads-mutable"],
    doc: "Returns how often a value from a lexicon occurs. Of several lexicons that gave an equal value, the latest counts.",
    run: ({ documents }, item: Item) =>
      frequencyOf(item) || (latestByText.get(documents)?.get(textOf(item)) ?? 0),
  }),
];
