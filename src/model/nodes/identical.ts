import type { NodeTable } from "./table.ts";

/** Whether two subtrees have the same rows: names, prefixes, attribute order and all. */
export function identicalTrees(a: NodeTable, rootA: number, b: NodeTable, rootB: number): boolean {
  const size = a.sizes[rootA];
  const startA = a.offsets[rootA];
  const startB = b.offsets[rootB];
  for (let rowA = rootA, rowB = rootB; rowA < rootA + size; rowA++, rowB++) {
    if (a.tags[rowA] !== b.tags[rowB] || a.sizes[rowA] !== b.sizes[rowB]) return false;
    if (a.prefix(rowA) !== b.prefix(rowB)) return false;
    if (a.offsets[rowA + 1] - startA !== b.offsets[rowB + 1] - startB) return false;
  }
  return a.bytes.compare(b.bytes, startB, b.offsets[rootB + size], startA, a.offsets[rootA + size]) === 0;
}
