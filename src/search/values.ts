// Value queries: the whole text of a node, or a JSON number, boolean or null.
import { type Query, type Step, UNKNOWN } from "../index/query.ts";
import { numericOf, toNumber } from "../model/atomic/numbers.ts";
import type { CtsQuery } from "../model/cts/query.ts";
import type { Atomic } from "../model/item.ts";
import { isNameTestable } from "../model/nodes/axes.ts";
import { ATTRIBUTE, BOOLEAN, ELEMENT, NULL, NUMBER, TEXT } from "../model/nodes/kinds.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { allOf, anyOf, type Compiler, type Match, type Matcher, somewhere } from "./matcher.ts";
import { attributeText, Names, type TextSource } from "./names.ts";
import type { Phrase } from "./phrase.ts";
import type { Tree } from "./tree.ts";
import { phrasesOf } from "./words.ts";

/** The nodes whose values are compared. */
export interface ValueSource extends TextSource {
  /** The names under which the value index has them. Absent if it does not. */
  readonly steps?: readonly Step[];
  /** An element's text, where it has one that counts. */
  textOf(table: NodeTable, element: number): string | undefined;
}

export function namedValues(query: CtsQuery): ValueSource {
  const names = Names.of(query);
  return {
    steps: names.steps,
    index: names.index,
    has: (table, row) => names.has(table, row) && isNameTestable(table, row),
    textOf: simpleContent,
  };
}

export function attributeValues(query: CtsQuery): ValueSource {
  const attributes = Names.of(query, "inner");
  return { ...attributeText(Names.of(query), attributes), steps: attributes.steps, textOf: simpleContent };
}

function simpleContent(table: NodeTable, element: number): string | undefined {
  for (let row = element + 1; row < table.end(element); row++)
    if (table.kind(row) === ELEMENT) return undefined;
  return table.textContent(element);
}

export function valueMatcher(query: CtsQuery, source: ValueSource, compiler: Compiler): Matcher {
  const values = query.get("values");
  const scalars = values.flatMap((value) => scalarOf(value) ?? []);
  const texts = values.filter((value) => scalarOf(value) === undefined).map(String);
  const phrases = phrasesOf(query, texts, compiler);
  const wantsNull = values.length === 0 && query.kind === "json-property-value";
  const each = [
    ...phrases.map((phrase, at) => phraseIndex(source, phrase, texts[at])),
    ...scalars.map((scalar) => scalarIndex(source, scalar)),
    ...(wantsNull ? [UNKNOWN] : []),
  ];
  const index = allOf(anyOf(each), source.index ?? UNKNOWN, UNKNOWN);

  const equals = (table: NodeTable, row: number): boolean => {
    const kind = table.kind(row);
    if (kind === NUMBER) return scalars.includes(Number(table.value(row)));
    if (kind === BOOLEAN) return scalars.includes(table.value(row) === "true");
    return kind === NULL ? wantsNull : hasText(table, row, source, phrases);
  };
  const nextRow = (table: NodeTable, top: number, from: number): number => {
    for (let row = from, end = table.end(top); row < end; row++) {
      if (source.has(table, row, top) && equals(table, row)) return row;
    }
    return -1;
  };
  return {
    index: (isWhole) => somewhere(index, isWhole),
    terms: [{ weight: query.number("weight"), query: index }],
    test: ({ table }, top) => nextRow(table, top, top) >= 0,
    matches(tree, top) {
      const found: Match[] = [];
      for (let row = top - 1; (row = nextRow(tree.table, top, row + 1)) >= 0;)
        found.push(wholeMatch(query, tree, row));
      return found;
    },
  };
}

function scalarOf(value: Atomic): number | boolean | undefined {
  const number = numericOf(value);
  return number === undefined ? (typeof value === "boolean" ? value : undefined) : toNumber(number);
}

function phraseIndex({ steps, isAttribute }: ValueSource, phrase: Phrase, value: string): Query {
  if (steps && phrase.isLiteral) return anyOf(steps.map((step) => ({ kind: "value", step, value })));
  // A comment can split an element's word in two, and then the word index does not have it.
  const mixed = steps?.map((step): Query => ({ kind: "value", step, value: "" }));
  return isAttribute || !mixed ? UNKNOWN : anyOf([phrase.wordsIndex, ...mixed]);
}

function scalarIndex({ steps }: ValueSource, scalar: number | boolean): Query {
  const value = String(scalar);
  const hasExponent = typeof scalar === "number" && value.includes("e");
  if (!steps) return UNKNOWN;
  return anyOf(
    steps.map((step) => (hasExponent ? { kind: "json-scalar", step } : { kind: "value", step, value })),
  );
}

function hasText(table: NodeTable, row: number, source: ValueSource, phrases: readonly Phrase[]): boolean {
  const kind = table.kind(row);
  const child = kind === ELEMENT ? table.firstChild(row) : row;
  const isOneRow = kind === ATTRIBUTE || (child === table.end(row) - 1 && table.kind(child) === TEXT);
  if (isOneRow)
    return phrases.some((phrase) =>
      phrase.equals(table.bytes, table.offsets[child], table.offsets[child + 1]),
    );
  const text = source.textOf(table, row);
  if (text === undefined || (kind !== ELEMENT && source.steps)) return false;
  const bytes = Buffer.from(text);
  return phrases.some((phrase) => phrase.equals(bytes, 0, bytes.length));
}

function wholeMatch(query: CtsQuery, tree: Tree, node: number): Match {
  const { table } = tree;
  const hits = [];
  for (let row = node; row < table.end(node); row++) {
    if (table.kind(row) === TEXT)
      hits.push({ row, start: table.offsets[row], end: table.offsets[row + 1], query });
  }
  const first = tree.wordsBefore(node);
  return { first, last: Math.max(first, tree.wordsBefore(table.end(node)) - 1), hits };
}
