import { isDeepStrictEqual } from "node:util";
import { appServersOf } from "../config/app-server.ts";
import type { Configuration } from "../config/configuration.ts";
import { configurationError } from "../config/property.ts";
import { administratorOf } from "./credentials.ts";
import type { Principal } from "./principal.ts";

/** Throws unless the user may make this change to the configuration. */
export function checkConfiguring(principal: Principal, before: Configuration, after: Configuration): void {
  // The folder's owner needs no account to undo it.
  if (principal.user !== undefined && !administratorOf(after) && administratorOf(before))
    throw configurationError("This would leave no administrator who can sign in. Make another first");
  if (principal.isAdmin) return;
  const changes = (part: (configuration: Configuration) => unknown): boolean =>
    !isDeepStrictEqual(part(before), part(after));
  if (changes(({ security, connections }) => [security, connections])) principal.requireRole("security");
  if (changes((all) => ({ ...all, security: undefined, connections: undefined })))
    principal.require("manage-admin", "admin-module-write");
  if (changes(grantingAccess)) principal.requireRole("admin");
}

/** What runs code as a user of its own choice, or serves a folder. */
function grantingAccess(configuration: Configuration): unknown {
  const servers = appServersOf(configuration).filter(
    (server) => server.authentication === "application-level" || server["modules-database"] === "",
  );
  return [servers, configuration.server["scheduled-task"] ?? []];
}
