import type { ModuleSource } from "../../xquery/program.ts";
import { adminLibrary } from "../admin/library.ts";
import { functxLibrary } from "../functx/library.ts";
import { JSON_LIBRARY } from "../json/library.ts";
import { searchLibrary } from "../search-api/library.ts";
import { securityLibrary } from "../security/library.ts";
import { triggersLibrary } from "../security/triggers-library.ts";
import { SPELL_LIBRARY } from "../spell/library.ts";
import { CONVERSION_LIBRARY } from "./conversion.ts";
import { ENTITY_SERVICES_LIBRARY } from "./entity-services.ts";
import { HADOOP_LIBRARY } from "./hadoop.ts";
import { REST_LIBRARY } from "./rest.ts";
import { SEARCH_UTIL_LIBRARY } from "./search-util.ts";
import { THESAURUS_LIBRARY } from "./thesaurus.ts";

/** The library modules that come with coppice, by path. */
const LIBRARIES: Readonly<Record<string, () => string>> = {
  "/MarkLogic/admin.xqy": adminLibrary,
  "/MarkLogic/conversion/convert.xqy": () => CONVERSION_LIBRARY,
  "/MarkLogic/functx/functx-1.0-doc-2007-01.xqy": functxLibrary,
  "/MarkLogic/functx/functx-1.0-nodoc-2007-01.xqy": functxLibrary,
  "/MarkLogic/hadoop.xqy": () => HADOOP_LIBRARY,
  "/MarkLogic/json/json.xqy": () => JSON_LIBRARY,
  "/MarkLogic/rest-api/lib/search-util.xqy": () => SEARCH_UTIL_LIBRARY,
  "/MarkLogic/appservices/search/search.xqy": searchLibrary,
  "/MarkLogic/appservices/utils/rest.xqy": () => REST_LIBRARY,
  "/MarkLogic/entity-services/entity-services.xqy": () => ENTITY_SERVICES_LIBRARY,
  "/MarkLogic/spell.xqy": () => SPELL_LIBRARY,
  "/MarkLogic/security.xqy": securityLibrary,
  "/MarkLogic/thesaurus.xqy": () => THESAURUS_LIBRARY,
  "/MarkLogic/triggers.xqy": triggersLibrary,
};

export const LIBRARY_PATHS = Object.keys(LIBRARIES);

export function builtInLibrary(path: string): ModuleSource | undefined {
  const uri = path.replace(/^\/?/, "/").replace(/(\.xqy)?$/, ".xqy");
  return Object.hasOwn(LIBRARIES, uri) ? { uri, text: LIBRARIES[uri]() } : undefined;
}
