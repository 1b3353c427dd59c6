import { readFileSync, type Stats, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { decodeModule } from "../../formats/module-text.ts";
import type { Shelf } from "./shelf.ts";

/** File times are coarse: a file read this soon after a change can change again without showing it. */
const TIMESTAMP_MILLISECONDS = 20;

export function folderShelf(root: string): Shelf {
  return {
    locate(path, beside) {
      const folder = beside !== undefined && isAbsolute(beside) ? dirname(beside) : root;
      // A file that comes from macOS can have the accents of its name taken apart.
      const decomposed = path.normalize("NFD");
      const isDecomposed =
        decomposed !== path && !statFile(join(folder, path)) && statFile(join(folder, decomposed));
      const file = join(folder, isDecomposed ? decomposed : path);
      return isWithin(root, file) ? file : undefined;
    },
    versionOf(file) {
      const stats = statFile(file);
      if (!stats) return undefined;
      const isSettled = Math.abs(Date.now() - stats.ctimeMs) >= TIMESTAMP_MILLISECONDS;
      return isSettled ? `${stats.ctimeMs} ${stats.ino} ${stats.size}` : String(performance.now());
    },
    read: (file) => decodeModule(readFileSync(file), file),
    baseUriOf: (file) => pathToFileURL(file ?? root + sep).href,
  };
}

export function isWithin(root: string, file: string): boolean {
  const below = relative(root, file);
  return below.split(sep)[0] !== ".." && !isAbsolute(below);
}

/** Nothing unless the path names a regular file. */
export function statFile(path: string): Stats | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats : undefined;
  } catch {
    return undefined;
  }
}
