import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { CaseResult } from "./suite.ts";

/** Reasons by case name. The file has a line for each, with a tab between the two. */
export function readKnownFailures(file: string): Map<string, string> {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  return new Map(lines.map((line) => line.split("\t") as [string, string]));
}

/** Cases that were not run keep their lines, and a reason keeps an explanation written after it. */
export function updateKnownFailures(file: string, results: readonly CaseResult[]): void {
  const known = readKnownFailures(file);
  for (const { id, outcome, reason = "" } of results) {
    if (outcome !== "failed") known.delete(id);
    else if (!known.get(id)?.startsWith(`${reason}: `)) known.set(id, reason);
  }
  const lines = [...known].map(([id, reason]) => `${id}\t${reason}\n`);
  writeFileSync(file, lines.sort().join(""));
}
