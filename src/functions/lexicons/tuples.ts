// Values that occur together.
import type { IndexKind } from "../../search/reference.ts";
import { addToGroup } from "../../model/grouping.ts";
import type { Atomic, Item, Sequence } from "../../model/item.ts";
import { JsonArray, MutableMap } from "../../model/marklogic-values.ts";
import type { Builtin } from "../../xquery/builtin.ts";
import { byReferences, combinations, type LexiconCall, lexiconRow, type Naming } from "./call.ts";
import type { Chosen } from "./documents.ts";
import { arranged, counted, itemOf } from "./frequency.ts";
import { type Entry, forEachDocument } from "./lexicon.ts";
import { partsAsXml } from "./markup.ts";
import { makeReference, type NameArgument, nameType, REFERENCE_OPTION } from "./references.ts";
import { type Counted, Tally, type Tuple } from "./tally.ts";

export const TUPLE_OPTIONS = "ordered|proximity=0";

type Values = readonly (Atomic | undefined)[];

/** In ascending order. */
export function tuplesOf(call: LexiconCall): Counted<Tuple>[] {
  const sampled = call.sample && tallied(call, call.sample);
  return tallied(call, call.documents)
    .ascending()
    .filter(({ value }) => sampled?.has(value) ?? true);
}

function tallied({ lexicons, options }: LexiconCall, documents: Chosen): Tally {
  const tally = new Tally(lexicons);
  const isOrdered = options.has("ordered");
  forEachDocument(lexicons, lexicons.length === 0 ? [] : documents, (entries) => {
    tally.nextDocument();
    for (const lists of options.has("proximity=0") ? byNode(entries) : [entries]) {
      const choices = lists.map((list, at) =>
        list.length === 0 && lexicons[at].nullable ? [undefined] : list,
      );
      for (const tuple of combinations<Entry | undefined>(choices)) {
        if (tuple.some(Boolean) && (!isOrdered || ascends(tuple)))
          tally.add(tuple.map((entry) => entry?.value));
      }
    }
  });
  return tally;
}

/** A document's lists of entries, split into those of each node. */
function byNode(lists: readonly Entry[][]): Iterable<Entry[][]> {
  const nodes = new Map<number, Entry[][]>();
  lists.forEach((list, at) => {
    for (const entry of list) {
      if (!nodes.has(entry.node))
        nodes.set(
          entry.node,
          lists.map(() => []),
        );
      nodes.get(entry.node)?.[at].push(entry);
    }
  });
  return nodes.values();
}

function ascends(tuple: readonly (Entry | undefined)[]): boolean {
  const nodes = tuple.flatMap((entry) => entry?.node ?? []);
  return nodes.every((node, at) => at === 0 || nodes[at - 1] <= node);
}

function tupleItems(call: LexiconCall, write: (values: Values) => Item & object): Sequence {
  const { options } = call;
  const { timezone } = options;
  const tuples = tuplesOf(call);
  const counts = arranged(options.descends ? tuples.reverse() : tuples, options);
  const valuesOf = ({ value }: Counted<Tuple>): Values =>
    value.map((part) => (part === undefined ? part : itemOf(part, timezone)));
  if (!options.has("map"))
    return counts.map((count) => counted(call.context, write(valuesOf(count)), options.frequencyOf(count)));
  const seconds = new Map<string, Atomic[]>();
  for (const [first, second] of counts.map(valuesOf)) {
    if (second !== undefined) addToGroup(seconds, String(first ?? ""), second);
  }
  const map = new MutableMap();
  for (const [key, values] of seconds) map.put(key, values);
  return [map];
}

const asArray = (values: Values): JsonArray =>
  new JsonArray(values.map((value) => (value === undefined ? [] : [value])));

/** Two indexes by name. An option such as "type-1=int" is about one of them, and an absent attribute means the element. */
function pairByNames(kind: IndexKind): Naming {
  const side = (number: number): string[] => [
    `$name-${number} as ${nameType(kind)}`,
    ...(kind === "element-attribute" ? [`$attribute-${number} as xs:QName?`] : []),
  ];
  return {
    parameters: [...side(1), ...side(2)],
    references: (context, args, options) =>
      [args.slice(0, args.length / 2), args.slice(args.length / 2)].map((given, at) => {
        const names = given.filter((name) => name !== undefined) as NameArgument[];
        const own = options
          .map((option) => option.replace(`-${at + 1}=`, "="))
          .filter((option) => REFERENCE_OPTION.test(option));
        return makeReference(context, names.length < given.length ? "element" : kind, names, own);
      }),
  };
}

function pairRows(prefix: string, naming: Naming): Builtin[] {
  const row = (form: string, write: (values: Values) => Item & object): Builtin =>
    lexiconRow({
      name: `${prefix}value-co-occurrences`,
      naming,
      result: "item()*",
      options: `map|${TUPLE_OPTIONS}`,
      doc: `Returns ${form} for each pair of values that occur in one document.`,
      run: (call) => tupleItems(call, write),
    });
  const asXml = (values: Values): Item & object =>
    partsAsXml(
      "co-occurrence",
      values.map((value) => ["value", value]),
    );
  return [row("a cts:co-occurrence element", asXml), { ...row("an array", asArray), javascript: "only" }];
}

export const tupleFunctions: readonly Builtin[] = [
  lexiconRow({
    name: "value-tuples",
    naming: byReferences("$references as cts:reference*"),
    result: "json:array*",
    options: TUPLE_OPTIONS,
    doc: "Returns each combination of the indexes' values that occurs in one document.",
    run: (call) => tupleItems(call, asArray),
  }),
  ...pairRows("", byReferences("$first as cts:reference", "$second as cts:reference")),
  ...pairRows("element-", pairByNames("element")),
  ...pairRows("element-attribute-", pairByNames("element-attribute")),
  ...pairRows("field-", pairByNames("field")),
];
