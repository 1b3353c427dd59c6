import { isNameTestable, nextNamedChild } from "../../model/nodes/axes.ts";
import { ARRAY, ATTRIBUTE, ELEMENT, isAttached, KIND_BITS } from "../../model/nodes/kinds.ts";
import { NULL, NUMBER, tagOf } from "../../model/nodes/kinds.ts";
import { nameId } from "../../model/nodes/names.ts";
import { stringValue } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { lastAtMost } from "../sorted.ts";
import { isGeospatial, type IndexDefinition, type IndexPath, type Name } from "./definition.ts";
import { isOrdered, valueTypeOf, type ColumnValue } from "./values.ts";

/** The rows that a path selects from a root, ascending. */
export type PathMatcher = (table: NodeTable, root: number) => readonly number[];

export type PathCompiler = (path: IndexPath) => PathMatcher;

/** An entry for `node`. Its text is that of the row `first`, joined by a comma to that of `second` unless that is -1. */
type EntryListener = (node: number, first: number, second: number) => void;

/** Finds an index's entries in the subtree at `top`, in the order of their nodes. */
export type Extractor = (table: NodeTable, top: number, found: EntryListener) => void;

const idOf = ({ namespace, local }: Name): number => nameId(namespace, local);

const extractors = new WeakMap<IndexDefinition, Extractor>();

export function extractorOf(index: IndexDefinition, compilePath: PathCompiler): Extractor {
  let extractor = extractors.get(index);
  if (extractor === undefined) extractors.set(index, (extractor = newExtractor(index, compilePath)));
  return extractor;
}

/** The valid values that an index finds in a subtree, stored or not, each with the row of its node. */
export function valuesBelow(
  index: IndexDefinition,
  extract: Extractor,
  table: NodeTable,
  top: number,
): { row: number; value: ColumnValue }[] {
  const { parse } = valueTypeOf(index);
  const values: { row: number; value: ColumnValue }[] = [];
  extract(table, top, (row, first, second) => {
    const value = parse(stringValue(table, first) + (second < 0 ? "" : `,${stringValue(table, second)}`));
    if (isOrdered(value)) values.push({ row, value });
  });
  return values;
}

function newExtractor(index: IndexDefinition, compilePath: PathCompiler): Extractor {
  const { source } = index;
  const emit = isGeospatial(index.type) ? emitPoint : emitScalar;
  switch (source.kind) {
    case "element":
      return inNamed(idOf(source.name), emit);
    case "element-child": {
      const [parent, name] = [source.parent, source.name].map(idOf);
      return inNamed(name, (table, row, found) => {
        if (namedParent(table, row) === parent) emit(table, row, found);
      });
    }
    case "attribute":
      return inAttributes(idOf(source.parent), idOf(source.name), undefined);
    case "attribute-pair":
      return inAttributes(idOf(source.parent), idOf(source.latitude), idOf(source.longitude));
    case "element-pair":
      return inPairs(idOf(source.parent), idOf(source.latitude), idOf(source.longitude));
    case "path":
    case "field":
      return inPath(compilePath(index.selector as IndexPath), emit);
  }
}

function emitScalar(table: NodeTable, row: number, found: EntryListener): void {
  const kind = table.kind(row);
  if (kind !== NULL) found(isAttached(kind) ? table.parent(row) : row, row, -1);
}

/** In JSON, a point can be an array of numbers. Its first member then stands for it. */
function emitPoint(table: NodeTable, row: number, found: EntryListener): void {
  const parent = table.parent(row);
  const inArray = table.kind(row) === NUMBER && parent >= 0 && table.kind(parent) === ARRAY;
  if (!inArray) emitScalar(table, row, found);
  else if (row === parent + 1) found(row, row, table.sizes[parent] > 2 ? row + 1 : -1);
}

function inNamed(name: number, emit: Extractor): Extractor {
  return (table, top, found) => {
    const { tags } = table;
    for (let row = top, end = table.end(top); row < end; row++) {
      if (tags[row] >> KIND_BITS === name && isNameTestable(table, row)) emit(table, row, found);
    }
  };
}

function namedParent(table: NodeTable, row: number): number | undefined {
  do row = table.parent(row);
  while (row >= 0 && table.kind(row) === ARRAY);
  return row < 0 ? undefined : table.name(row);
}

function inAttributes(element: number, first: number, second: number | undefined): Extractor {
  const elementTag = tagOf(ELEMENT, element);
  const firstTag = tagOf(ATTRIBUTE, first);
  return (table, top, found) => {
    const { tags, parents, sizes } = table;
    for (let row = top, end = table.end(top); row < end; row++) {
      if (tags[row] !== firstTag) continue;
      const parent = row - parents[row];
      if (tags[parent] === elementTag) {
        const other = second === undefined ? -1 : table.attribute(parent, second);
        if (second === undefined || other >= 0) found(parent, row, other);
      }
      // An element with no children has only other attributes left.
      const last = parent + sizes[parent] - 1;
      if (last - parents[last] === parent && isAttached(table.kind(last))) row = last;
    }
  };
}

/** The first latitude goes with the first longitude, and so on. */
function inPairs(parent: number, latitude: number, longitude: number): Extractor {
  return inNamed(parent, (table, row, found) => {
    const latitudes = childrenNamed(table, row, latitude);
    const longitudes = childrenNamed(table, row, longitude);
    const count = Math.min(latitudes.length, longitudes.length);
    for (let pair = 0; pair < count; pair++) found(row, latitudes[pair], longitudes[pair]);
  });
}

function childrenNamed(table: NodeTable, parent: number, name: number): number[] {
  const rows: number[] = [];
  for (let row = parent + 1; row < table.end(parent); row = nextNamedChild(table, row)) {
    if (table.name(row) === name && isNameTestable(table, row) && table.kind(row) !== NULL) rows.push(row);
  }
  return rows;
}

function inPath(match: PathMatcher, emit: Extractor): Extractor {
  // A search asks about one subtree of a document after another.
  const latest = new WeakMap<NodeTable, { root: number; rows: readonly number[] }>();
  return (table, top, found) => {
    const root = table.root(top);
    let last = latest.get(table);
    if (top === root || last?.root !== root) latest.set(table, (last = { root, rows: match(table, root) }));
    const { rows } = last;
    for (let at = lastAtMost(rows, top - 1) + 1; at < rows.length && rows[at] < table.end(top); at++) {
      emit(table, rows[at], found);
    }
  };
}
