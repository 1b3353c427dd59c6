// The folder that a backup is written to.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { isAlive } from "../../store/hosts.ts";
import { backupError, CATALOG, LOCK, NEXT_CATALOG, type Pack, PACKS, unlessMissing } from "./catalog.ts";

const OURS = [CATALOG, NEXT_CATALOG, PACKS, LOCK];
/** What a freshly formatted volume holds. */
const HARMLESS = /^(?:lost\+found|\..*)$/;
const PACK_NAME = /^\d+-[\da-f-]{36}\.pack$/;
const POLL_MILLISECONDS = 20;
const MAX_POLLS = 100;

/** Two backups at once would remove each other's packs. A backup holds credentials, so it is private. */
export function whileLocked<Result>(folder: string, work: () => Result): Result {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const other = readdirSync(folder).find((name) => !OURS.includes(name) && !HARMLESS.test(name));
  if (other !== undefined) throw backupError(`${folder} is neither empty nor a backup: it holds ${other}`);
  const file = join(folder, LOCK);
  const [pid, machine = hostname()] = unlessMissing(() => readFileSync(file, "utf8"))?.split(" ") ?? [];
  if (pid !== undefined && machine === hostname() && endsSoon(Number(pid))) rmSync(file, { force: true });
  try {
    writeFileSync(file, `${process.pid} ${hostname()}`, { flag: "wx", mode: 0o600 });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") throw error;
    throw backupError(`Another backup is writing to ${folder}. If it has ended, remove ${file}`);
  }
  try {
    mkdirSync(join(folder, PACKS), { recursive: true, mode: 0o700 });
    return work();
  } finally {
    rmSync(file, { force: true });
  }
}

/** The evaluator of a host that was killed lives a moment longer, while the next host repeats its request. */
function endsSoon(pid: number): boolean {
  for (let polls = 0; pid > 0 && isAlive(pid); polls++) {
    if (polls === MAX_POLLS) return false;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, POLL_MILLISECONDS);
  }
  return true;
}

/** Removes the packs of earlier backups, and of those that were cut short. */
export function keepOnly(folder: string, packs: readonly Pack[]): void {
  const kept = new Set(packs.map(({ file }) => file));
  for (const name of readdirSync(join(folder, PACKS)))
    if (PACK_NAME.test(name) && !kept.has(name)) rmSync(join(folder, PACKS, name));
}
