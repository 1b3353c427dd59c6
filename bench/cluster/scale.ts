import { chooseMerge } from "../../src/database/commit/merge-policy.ts";
import { applyChange, EMPTY_MANIFEST, standsOf } from "../../src/database/manifest.ts";
import { printRow } from "../table.ts";

const ROUNDS = 200;

/** A host's own work for a commit grows with the number of stands. This times it on a made-up list of full ones. */
export function printScaleCosts(): void {
  const counts = [2, 200, 2000];
  printRow("\nstands".padEnd(33), ...counts.map(String));
  printRow("ms to apply and plan a commit", ...counts.map((count) => commitMilliseconds(count).toFixed(2)));
}

function commitMilliseconds(standCount: number): number {
  const addition = (id: number, documentCount: number) => {
    const add = {
      id,
      documentCount,
      bytes: 26 * documentCount,
      partCount: 1,
      sharesBlocks: false,
      columns: [],
    };
    return { database: "Documents", add, remove: [], deletions: [] };
  };
  const full = Array.from({ length: standCount }, (_, id) => addition(id, 2 ** 20)).reduce(
    applyChange,
    EMPTY_MANIFEST,
  );
  const start = performance.now();
  for (let round = 0; round < ROUNDS; round++) {
    const stands = standsOf(applyChange(full, addition(standCount, 1000)), "Documents");
    // A host looks for a merge before each commit, and after.
    for (let look = 0; look < 2; look++) chooseMerge(stands, () => false);
  }
  return (performance.now() - start) / ROUNDS;
}
