import { type Stats, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, sep } from "node:path";
import { CoppiceError } from "../model/errors.ts";

/**
 * The file that an import or a spawn names, if it exists. A path that starts with a slash is taken
 * from the root. Any other is tried beside the calling module, and then in the root.
 */
export function findModule(path: string, caller: string | undefined, root: string): string | undefined {
  const besideCaller = !path.startsWith("/") && caller !== undefined && isAbsolute(caller);
  const folders = besideCaller ? [dirname(caller), root] : [root];
  const files = folders.map((folder) => join(folder, path)).filter((file) => isWithin(root, file));
  if (files.length === 0) {
    throw new CoppiceError("XDMP-MODNOTFOUND", `The module ${path} is outside the modules root, ${root}`);
  }
  return files.find((file) => statFile(file) !== undefined);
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

export function checkIsXQuery(file: string): void {
  if (/\.(sjs|mjs)$/i.test(file)) {
    throw new CoppiceError(
      "COPPICE-UNSUPPORTED",
      `${file} is a JavaScript module, and only XQuery is supported`,
    );
  }
}
