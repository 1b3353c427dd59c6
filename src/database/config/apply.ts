import { decodeText } from "../../formats/encoding.ts";
import { parseDocument } from "../../formats/parse.ts";
import type { PathCompiler } from "../../index/columns/extract.ts";
import { CoppiceError } from "../../model/errors.ts";
import { databaseNames, databaseProperties, serverProperties } from "./configuration.ts";
import type { Configuration, DatabaseConfiguration } from "./configuration.ts";
import { DATABASE_NAME, DATABASES } from "./database.ts";
import { applyEdits, type Edit } from "./edits.ts";
import { configurationError, flag, isObject, only, type Properties } from "./property.ts";
import { isKept, type ResourceKind } from "./resource.ts";
import { kindNamed, RESOURCE_KINDS } from "./resources.ts";
import { TASK_SERVERS } from "./task-server.ts";

interface Applied {
  readonly configuration: Configuration;
  /** The names of the databases that the properties were for. */
  readonly databases: string[];
  /** The names of the properties that were accepted, but change nothing in coppice. */
  readonly needless: string[];
}

export function parseProperties(json: string | Uint8Array, uri?: string): unknown {
  try {
    // Our parser's errors name the line and column.
    parseDocument(json, "json", { uri });
  } catch (error) {
    if (error instanceof CoppiceError && /password|driver/i.test(error.sourceLine ?? ""))
      error.sourceLine = undefined;
    throw error;
  }
  return JSON.parse(typeof json === "string" ? json : decodeText(json));
}

/** All of a database's properties and the task server's, in the form that `applyProperties` takes. */
export function showProperties(
  configuration: Configuration,
  database: DatabaseConfiguration,
): Record<string, unknown> {
  return {
    [DATABASE_NAME]: database.name,
    ...databaseProperties(database),
    ...serverProperties(configuration),
  };
}

/**
 * `given` is an object of properties, or an array of them. A property that is left out keeps its
 * value, and a list is replaced whole. One that names no resource is for the database `fallback`.
 */
export function applyProperties(
  configuration: Configuration,
  given: unknown,
  fallback: string,
  compilePath: PathCompiler,
): Applied {
  const edits = editsOf(given, fallback);
  const changed = applyEdits(configuration, edits, compilePath);
  const named = edits.map(({ properties }) => properties[DATABASE_NAME]);
  return {
    configuration: changed,
    databases: databaseNames(changed).filter((name) => named.includes(name)),
    needless: edits.flatMap(({ kind, properties }) =>
      Object.keys(properties).filter((key) => isKept(kindNamed(kind), key)),
    ),
  };
}

export function editsOf(given: unknown, fallback: string): Edit[] {
  const parts = [given].flat().flatMap((payload) => byKind(payload, fallback));
  return parts.map(([kind, { delete: deletes = false, ...properties }]) => ({
    action: flag().read(deletes, "delete") ? "delete" : "save",
    kind: kind.name,
    properties,
  }));
}

/** The key of its name tells what a payload is for. A database's can hold the task server's properties too. */
function byKind(payload: unknown, fallback: string): [ResourceKind, Properties][] {
  if (!isObject(payload)) throw configurationError("A configuration is a JSON object, or an array of them");
  const kind = RESOURCE_KINDS.find(({ identity }) => Object.hasOwn(payload, identity[0]));
  if (kind && kind !== DATABASES && kind !== TASK_SERVERS) return [[kind, payload]];
  if (!kind && "delete" in payload) throw configurationError('"delete" needs the name of what to delete');
  const isOfTasks = (key: string): boolean =>
    Object.hasOwn(TASK_SERVERS.table, key) || isKept(TASK_SERVERS, key);
  const parts: [ResourceKind, Properties][] = [[TASK_SERVERS, only(payload, isOfTasks)]];
  const rest = only(payload, (key) => !isOfTasks(key));
  if (Object.keys(rest).length > 0) parts.push([DATABASES, { [DATABASE_NAME]: fallback, ...rest }]);
  return parts;
}
