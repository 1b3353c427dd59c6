import { isRestInstance } from "../../database/config/app-server.ts";
import { type Mimetype, mimetypeOf } from "../../formats/mimetypes.ts";
import type { Modules } from "../../xquery/runnable.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";

/** Where a request leads. A rewriter can change any of it. */
export interface Target {
  url: string;
  database: string;
  modules: Modules;
  errorHandler: string;
}

export function mimetypeAt({ configuration }: Call, path: string): Mimetype {
  return mimetypeOf(path, configuration.server.mimetype);
}

export function isModule({ name }: Mimetype): boolean {
  return name.startsWith("application/vnd.marklogic-");
}

/** It has a part that starts with a dot, or a character that some file system reads as more than a name's. */
export function isHidden(path: string): boolean {
  return /\/\.|[\\\0]/.test(path);
}

export function notFound(call: Call): HttpError {
  return new HttpError(404, "REST-NOTFOUND", `There is nothing at ${call.path}${hintFor(call)}`);
}

function hintFor({ path, site, user }: Call): string {
  if (isRestInstance(site.properties) && /^\/(v1|LATEST|manage|admin)\//.test(path))
    return ". coppice does not have this endpoint: see docs/compatibility.md";
  const { root, database } = site.modules;
  return user.isAdmin
    ? `. The server's root is ${root}${database ? ` in the database ${database}` : ""}`
    : "";
}
