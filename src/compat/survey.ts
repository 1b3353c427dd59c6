import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { decodeModule } from "../formats/module-text.ts";
import { mimetypeOf } from "../formats/mimetypes.ts";
import { type ErrorReport, toReport } from "../pool/error-report.ts";
import { parseModules } from "../xquery/syntax/modules.ts";
import { usesOfScript } from "./script-uses.ts";
import type { Use } from "./use.ts";
import { usesOfXQuery } from "./xquery-uses.ts";
import type { Module } from "../xquery/syntax/declarations.ts";

export interface Survey {
  readonly files: number;
  /** Calls of the platform's functions, and how many of them coppice has. */
  readonly calls: number;
  readonly supported: number;
  /** The most used is first. */
  readonly missing: readonly Missing[];
  /** Modules that could not be read, and so are not counted. */
  readonly unreadable: readonly { readonly file: string; readonly error: ErrorReport }[];
}

interface Missing extends Pick<Use, "kind" | "name"> {
  readonly places: { readonly file: string; readonly line: number }[];
}

const READERS: Readonly<Record<string, (text: string, uri: string) => Use[]>> = {
  "application/vnd.marklogic-xdmp": (text, uri) => modulesIn(text, uri).flatMap(usesOfXQuery),
  "application/vnd.marklogic-javascript": (text, uri) => usesOfScript(text, uri, "script"),
  "application/vnd.marklogic-js-module": (text, uri) => usesOfScript(text, uri, "module"),
};

/** Reads the modules below a folder. It runs none of them. */
export function survey(folder: string): Survey {
  const paths = modulesBelow(folder);
  const missing = new Map<string, Missing>();
  const unreadable: Survey["unreadable"][number][] = [];
  let [calls, supported] = [0, 0];
  for (const path of paths) {
    const file = relative(folder, path);
    try {
      const uses = READERS[mimetypeOf(path).name](decodeModule(readFileSync(path), file), file);
      for (const { kind, name, line, isThere } of uses.sort((a, b) => a.line - b.line)) {
        if (kind === "function") [calls, supported] = [calls + 1, supported + Number(isThere)];
        if (isThere) continue;
        if (!missing.has(name)) missing.set(name, { kind, name, places: [] });
        missing.get(name)?.places.push({ file, line });
      }
    } catch (error) {
      unreadable.push({ file, error: toReport(error) });
    }
  }
  const sorted = [...missing.values()].sort((a, b) => b.places.length - a.places.length);
  return { files: paths.length, calls, supported, missing: sorted, unreadable };
}

/** Deployment tools keep a prolog in a file, and add a body when they send it. */
function modulesIn(text: string, uri: string): Module[] {
  try {
    return parseModules(text, { uri });
  } catch (error) {
    if (!/;\s*(?:\(:[^]*:\)\s*)?$/.test(text) || !String(error).includes("found the end of the query"))
      throw error;
    return parseModules(`${text}\n()`, { uri });
  }
}

function modulesBelow(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true }).filter(
    ({ name }) => !/^\.|^node_modules$/.test(name),
  );
  return entries
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? modulesBelow(path) : mimetypeOf(path).name in READERS ? path : [];
    })
    .sort();
}
