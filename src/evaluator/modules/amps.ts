import { sep } from "node:path";
import type { Configuration } from "../../database/config/configuration.ts";
import type { ModuleAmp } from "../../xquery/program.ts";
import type { Modules } from "../../xquery/runnable.ts";

/** An amp names its module by the path from the root, or by its URI in the modules database. */
export function ampsOf({ security }: Configuration, { root, database }: Modules, uri: string): ModuleAmp[] {
  if (!security?.amp.length) return [];
  const path = uri.slice(root.replace(/[\\/]$/, "").length).replaceAll(sep, "/");
  const names = database === undefined ? [path] : [path, uri];
  return security.amp
    .filter((amp) => amp["modules-database"] === (database ?? "") && names.includes(amp["document-uri"]))
    .map((amp) => ({ namespace: amp.namespace, local: amp["local-name"], roles: amp.role }));
}
