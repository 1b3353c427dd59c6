// Range and geospatial queries, which need an index.
import { noDatabase } from "../database/documents.ts";
import type { Snapshot } from "../database/snapshot.ts";
import { matchingNodes, nodeKey, rowOf } from "../index/columns/nodes.ts";
import { inRange, type RangeQuery } from "../index/columns/range.ts";
import { lastAtMost } from "../index/sorted.ts";
import type { CtsQuery } from "../model/cts/query.ts";
import { some } from "./logic.ts";
import { type Compiler, matchAt, type Matcher, somewhere } from "./matcher.ts";
import { rangeQueriesOf } from "./range-queries.ts";
import type { Candidates, Tree } from "./tree.ts";

export function rangeMatcher(query: CtsQuery, { snapshot }: Compiler): Matcher {
  if (!snapshot) throw noDatabase();
  return some(rangeQueriesOf(query, snapshot.indexes).map((range) => columnMatcher(range, snapshot)));
}

/** In a search, the column says which nodes match, so no value is parsed. Any other node is looked at. */
function columnMatcher(range: RangeQuery, snapshot: Snapshot): Matcher {
  const known = new WeakMap<Candidates, Float64Array>();
  const keysBetween = (among: Candidates, from: number, to: number): Float64Array => {
    let keys = known.get(among);
    if (!keys) known.set(among, (keys = matchingNodes(among.stand, [range], among.documents)));
    return keys.subarray(lastAtMost(keys, from - 1) + 1, lastAtMost(keys, to - 1) + 1);
  };
  const keysBelow = ({ table, number }: Tree, among: Candidates, top: number): Float64Array => {
    const from = nodeKey(number, top - table.root(top));
    return keysBetween(among, from, from + table.sizes[top]);
  };
  const rowsBelow = (tree: Tree, top: number): number[] => {
    const { table, among } = tree;
    if (among) return Array.from(keysBelow(tree, among, top), (key) => table.root(top) + rowOf(key));
    return snapshot
      .valuesBelow(range.index, table, top)
      .flatMap(({ row, value }) => (inRange(range, value) ? [Math.max(row, top)] : []));
  };
  return {
    index: (isWhole) => somewhere(range, isWhole),
    anchors: (among, number) => keysBetween(among, nodeKey(number, 0), nodeKey(number + 1, 0)),
    terms: [],
    test: (tree, top) => (tree.among ? keysBelow(tree, tree.among, top) : rowsBelow(tree, top)).length > 0,
    matches: (tree, top) => rowsBelow(tree, top).map((row) => matchAt(tree, row)),
  };
}
