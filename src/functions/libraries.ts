import type { ModuleSource } from "../xquery/program.ts";
import { adminLibrary } from "./admin/library.ts";
import { JSON_LIBRARY, SEARCH_UTIL_LIBRARY } from "./json/library.ts";
import { searchLibrary } from "./search-api/library.ts";

/** The library modules that come with coppice, by path. */
const LIBRARIES: Readonly<Record<string, () => string>> = {
  "/MarkLogic/admin.xqy": adminLibrary,
  "/MarkLogic/json/json.xqy": () => JSON_LIBRARY,
  "/MarkLogic/rest-api/lib/search-util.xqy": () => SEARCH_UTIL_LIBRARY,
  "/MarkLogic/appservices/search/search.xqy": searchLibrary,
};

export function builtInLibrary(path: string): ModuleSource | undefined {
  const uri = path.replace(/^\/?/, "/").replace(/(\.xqy)?$/, ".xqy");
  return Object.hasOwn(LIBRARIES, uri) ? { uri, text: LIBRARIES[uri]() } : undefined;
}
