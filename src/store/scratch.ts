// Folders that a process needs only while it runs. Those of one that was killed are removed by the next.
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { isAlive } from "./hosts.ts";

/** Those of this process. In a container, a process that was killed may have had the same id. */
const inUse = new Set<string>();

process.on("exit", () => inUse.forEach(removeScratch));

/** `kind` is a word, with which the folder's name starts. */
export function makeScratch(parent: string, kind: string): string {
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  removeAbandoned(parent, kind);
  const folder = mkdtempSync(join(parent, `${kind}-${process.pid}-`));
  inUse.add(folder);
  return folder;
}

export function removeAbandoned(parent: string, kind: string): void {
  const pattern = new RegExp(`^${kind}-(\\d+)-\\w{6}$`);
  for (const name of readdirSync(parent)) {
    const pid = Number(pattern.exec(name)?.[1]);
    const folder = join(parent, name);
    if (pid && !inUse.has(folder) && (pid === process.pid || !isAlive(pid))) removeScratch(folder);
  }
}

export function removeScratch(folder: string): void {
  inUse.delete(folder);
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // On Windows an evaluator may still have it open. A later process removes it.
  }
}
