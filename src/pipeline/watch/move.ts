// Moving a file so that a crash at any moment loses nothing, and doing it again repeats nothing.
import {
  closeSync,
  copyFileSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
} from "node:fs";
import { dirname, join, parse } from "node:path";
import { CoppiceError } from "../../model/errors.ts";
import { hasChanged } from "./inbox.ts";

/**
 * Returns where the file went. If another file has the name, it becomes `name.2.xml`, and so on. If one of
 * those has the same bytes, it is this file from an earlier try. `announce` is called before the file leaves.
 */
export function moveFile(
  source: string,
  wanted: string,
  announce: (target: string) => void = () => {},
): string {
  const { dir, name, ext } = parse(wanted);
  mkdirSync(dir, { recursive: true });
  checkDiffer(dirname(source), dir);
  const original = { path: source, stats: statSync(source) };
  for (let number = 1; ; number++) {
    const target = number === 1 ? wanted : join(dir, `${name}.${number}${ext}`);
    const isTaken = lstatSync(target, { throwIfNoEntry: false }) !== undefined;
    if (isTaken && !haveSameBytes(source, target)) continue;
    announce(target);
    if (!isTaken && !place(source, target)) continue;
    // A copy takes time, in which a new file may have been given the name.
    if (!hasChanged(original)) rmSync(source, { force: true });
    return target;
  }
}

/** Through a link or a second mount, a file would be taken for its own copy, and removed. */
function checkDiffer(from: string, to: string): void {
  const [a, b] = [from, to].map((folder) => statSync(folder, { bigint: true }));
  if (a.dev === b.dev && a.ino === b.ino)
    throw new CoppiceError("XDMP-ARG", `${from} and ${to} are the same folder`);
}

function haveSameBytes(source: string, target: string): boolean {
  const stats = lstatSync(target);
  return (
    stats.isFile() &&
    stats.size === statSync(source).size &&
    readFileSync(source).equals(readFileSync(target))
  );
}

/** Returns false if the name has just been taken. A link would lead nowhere from its new place, so it is copied. */
function place(source: string, target: string): boolean {
  try {
    if (!lstatSync(source).isSymbolicLink()) return nameAlso(source, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EXDEV") throw error;
  }
  const temporary = join(dirname(target), `.${parse(target).base.slice(-60)}.partial`);
  const { atime, mtime } = statSync(source);
  // What an earlier try left may be a second name of an archived file.
  rmSync(temporary, { force: true });
  copyFileSync(source, temporary);
  utimesSync(temporary, atime, mtime);
  flush(temporary);
  const isPlaced = nameAlso(temporary, target);
  rmSync(temporary, { force: true });
  if (process.platform !== "win32") flush(dirname(target));
  return isPlaced;
}

/** A link never overwrites, as a rename would, but some file systems have none. */
function nameAlso(source: string, target: string): boolean {
  try {
    linkSync(source, target);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EEXIST") return false;
    renameSync(source, target);
  }
  return true;
}

function flush(path: string): void {
  const descriptor = openSync(path, process.platform === "win32" ? "r+" : "r");
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
