// The one way in which `config apply`, the Management API and the admin library change the configuration.
import type { PathCompiler } from "../../index/columns/extract.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Principal } from "../security/principal.ts";
import { cleared, type Configuration } from "./configuration.ts";
import { configurationError, only, type Properties, readGiven } from "./property.ts";
import { isKept, type ResourceKind } from "./resource.ts";
import { findResource, kindNamed, nameOf, noSuchResource, RESOURCE_KINDS } from "./resources.ts";

export interface Edit {
  /** `save` creates or changes. `delete` passes over what is not there. `clear` is for a database. */
  readonly action: "save" | "create" | "change" | "delete" | "clear";
  /** The name of a `ResourceKind`. */
  readonly kind: string;
  /** Those that identify the resource, and those to set. A list replaces the stored one. */
  readonly properties: Properties;
}

/** Even an edit that changes nothing tells something of a secret. Other rights are checked as the transaction takes the outcome. */
export function requireSecurityRole(principal: Principal, edits: readonly Edit[]): void {
  if (edits.some(({ kind }) => kindNamed(kind).isSecurity)) principal.requireRole("security");
}

/** Only the outcome of them all must be consistent, so a server may come before its database. */
export function applyEdits(
  configuration: Configuration,
  edits: readonly Edit[],
  compilePath: PathCompiler,
): Configuration {
  for (const edit of edits) configuration = applyEdit(configuration, edit, compilePath);
  for (const kind of RESOURCE_KINDS) kind.check?.(configuration);
  return configuration;
}

function applyEdit(configuration: Configuration, edit: Edit, compilePath: PathCompiler): Configuration {
  const kind = kindNamed(edit.kind);
  const given = read(kind, edit.properties);
  const name = nameOf(kind, given);
  const old = findResource(configuration, kind, given);
  if (edit.action === "delete") return old ? kind.remove(configuration, old) : configuration;
  if (edit.action === "clear") return cleared(configuration, name);
  if (edit.action === "change" && !old) throw noSuchResource(kind, name);
  if (edit.action === "create" && old)
    throw new CoppiceError("MANAGE-OBJEXISTS", `There is a ${kind.name} ${JSON.stringify(name)} already`);
  return kind.save(configuration, given, compilePath);
}

function read(kind: ResourceKind, given: Properties): Properties {
  const values = readGiven(
    kind.table,
    only(given, (key) => !isKept(kind, key)),
    "",
  );
  const missing = kind.identity.find((key) => (values[key] ?? kind.table[key].fallback) === undefined);
  if (missing) throw configurationError(`A ${kind.name} needs "${missing}"`);
  return { ...given, ...values };
}
