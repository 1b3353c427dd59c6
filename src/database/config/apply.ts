import { decodeText } from "../../formats/encoding.ts";
import { parseDocument } from "../../formats/parse.ts";
import type { PathCompiler } from "../../index/columns/extract.ts";
import { CoppiceError } from "../../model/errors.ts";
import { databaseNames, databaseProperties, serverProperties } from "./configuration.ts";
import type { Configuration, DatabaseConfiguration } from "./configuration.ts";
import { DATABASE_NAME, DATABASES } from "./database.ts";
import { configurationError, flag, isObject } from "./property.ts";
import { isKept, only, type Properties, type ResourceKind } from "./resource.ts";
import { changeResource, checkResources, findResource, RESOURCE_KINDS } from "./resources.ts";
import { TASK_SERVERS } from "./task-server.ts";

export interface Applied {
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
  const named = new Set<unknown>();
  const needless: string[] = [];
  for (const [kind, { delete: deletes = false, ...properties }] of [given]
    .flat()
    .flatMap((each) => byKind(each, fallback))) {
    configuration = flag().read(deletes, "delete")
      ? without(configuration, kind, properties)
      : changeResource(configuration, kind, properties, compilePath);
    needless.push(...Object.keys(properties).filter((key) => isKept(kind, key)));
    named.add(properties[DATABASE_NAME]);
  }
  const databases = databaseNames(configuration).filter((name) => named.has(name));
  return { configuration: checkResources(configuration), databases, needless };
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

/** What is not there needs no deleting, so that a file can be applied twice. */
function without(configuration: Configuration, kind: ResourceKind, key: Properties): Configuration {
  const resource = findResource(configuration, kind, key);
  return resource ? kind.remove(configuration, resource) : configuration;
}
