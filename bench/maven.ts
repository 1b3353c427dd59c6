import { execFileSync } from "node:child_process";
import path from "node:path";
import { cachedFolder } from "./cache.ts";

export function maven(...goal: string[]): void {
  execFileSync("mvn", ["--quiet", "--batch-mode", ...goal], {
    stdio: ["ignore", process.stderr, process.stderr],
  });
}

/** The path of one jar from Maven Central, without those that it depends on. */
export function fetchJar(group: string, artifact: string, version: string): string {
  const folder = cachedFolder(`${artifact}-${version}`, (target) =>
    maven("dependency:copy", `-Dartifact=${group}:${artifact}:${version}`, `-DoutputDirectory=${target}`),
  );
  return path.join(folder, `${artifact}-${version}.jar`);
}
