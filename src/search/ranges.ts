// Range and geospatial queries, which need an index.
import { noDatabase } from "../database/documents.ts";
import type { Snapshot } from "../database/snapshot.ts";
import { matchingNodes, nodeKey } from "../index/columns/nodes.ts";
import { inRange, type RangeQuery } from "../index/columns/range.ts";
import { firstWhere } from "../index/sorted.ts";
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
  const keysBelow = ({ table, number }: Tree, among: Candidates, top: number): Float64Array | undefined => {
    let keys = known.get(among);
    if (!keys) known.set(among, (keys = matchingNodes(among.stand, [range], among.documents)));
    const from = nodeKey(number, top - table.root(top));
    const all = keys;
    const first = firstWhere(all.length, (at) => all[at] >= from);
    if (!(all[first] < from + table.sizes[top])) return undefined;
    return all.subarray(
      first,
      firstWhere(all.length, (at) => all[at] >= from + table.sizes[top]),
    );
  };
  const rowsBelow = (tree: Tree, top: number): number[] => {
    const { table, among, number } = tree;
    if (among)
      return Array.from(
        keysBelow(tree, among, top) ?? [],
        (key) => key - nodeKey(number, 0) + table.root(top),
      );
    return snapshot
      .valuesBelow(range.index, table, top)
      .flatMap(({ row, value }) => (inRange(range, value) ? [Math.max(row, top)] : []));
  };
  return {
    index: (isWhole) => somewhere(range, isWhole),
    terms: [],
    test: (tree, top) =>
      tree.among ? keysBelow(tree, tree.among, top) !== undefined : rowsBelow(tree, top).length > 0,
    matches: (tree, top) => rowsBelow(tree, top).map((row) => matchAt(tree, row)),
  };
}
