import type { ModuleSource } from "../xquery/program.ts";
import { adminLibrary } from "./admin/library.ts";

/** The library modules that come with coppice, by path. */
const LIBRARIES: Readonly<Record<string, () => string>> = {
  "/MarkLogic/admin.xqy": adminLibrary,
};

export function builtInLibrary(path: string): ModuleSource | undefined {
  const uri = path.replace(/^\/?/, "/").replace(/(\.xqy)?$/, ".xqy");
  return Object.hasOwn(LIBRARIES, uri) ? { uri, text: LIBRARIES[uri]() } : undefined;
}
