import { decodeText } from "../../formats/encoding.ts";
import { parseDocument } from "../../formats/parse.ts";
import { describeIndex } from "../../index/columns/definition.ts";
import type { PathCompiler } from "../../index/columns/extract.ts";
import { splitQName } from "../../model/atomic/lexical.ts";
import { findCollation } from "../../model/collation.ts";
import { CoppiceError } from "../../model/errors.ts";
import { applySecurity } from "../security/apply.ts";
import { securityKindOf } from "../security/resources.ts";
import { databaseProperties, serverProperties, withDatabase } from "./configuration.ts";
import type { Configuration, DatabaseConfiguration } from "./configuration.ts";
import { DATABASE_PROPERTIES, type DatabaseProperties } from "./database-properties.ts";
import { defineIndex, INDEX_PROPERTY_NAMES, indexesOf, type IndexEntry } from "./indexes.ts";
import { configurationError, isObject, readGiven } from "./property.ts";
import { SERVER_PROPERTIES } from "./server-properties.ts";

const DATABASE_NAME = "database-name";

/** These switch on MarkLogic's optional indexes, or tune its storage. Answers here are exact without them. */
const NEEDLESS =
  /^(fast-.*-searches|.*-positions|(uri|collection|(element-(attribute-)?)?word)-lexicon|(word|field-value)-searches|(in-memory|journal|merge|reindexer|preload|preallocate)-.*|task-server-name)$/;

export interface Applied {
  readonly configuration: Configuration;
  /** The names of the databases that the properties were for. */
  readonly databases: string[];
  /** The names of the properties that were accepted, but change nothing in coppice. */
  readonly needless: string[];
}

export function parseProperties(json: string | Uint8Array, uri?: string): unknown {
  // Our parser's errors name the line and column.
  parseDocument(json, "json", { uri });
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
 * value, and a list is replaced whole. One that names no database is for `fallback`.
 */
export function applyProperties(
  configuration: Configuration,
  given: unknown,
  fallback: string,
  compilePath: PathCompiler,
): Applied {
  const databases = new Set<string>();
  const needless: string[] = [];
  for (const payload of Array.isArray(given) ? (given as unknown[]) : [given]) {
    if (!isObject(payload)) throw configurationError("A configuration is a JSON object, or an array of them");
    const securityKind = securityKindOf(payload);
    if (securityKind) {
      configuration = applySecurity(configuration, securityKind, payload);
      continue;
    }
    const { [DATABASE_NAME]: name = fallback, ...rest } = payload;
    const { server, database, passed } = sortProperties(rest);
    needless.push(...passed);
    configuration = { ...configuration, server: { ...configuration.server, ...server } };
    if (!(DATABASE_NAME in payload) && Object.keys(database).length === 0) continue;
    const changed = changeDatabase(configuration, checkedName(name), database);
    checkIndexes(changed, compilePath);
    configuration = withDatabase(configuration, changed);
    databases.add(changed.name);
  }
  return { configuration, databases: [...databases], needless };
}

function sortProperties(payload: Readonly<Record<string, unknown>>): {
  server: Configuration["server"];
  database: Partial<DatabaseProperties>;
  passed: string[];
} {
  const table = { ...DATABASE_PROPERTIES, ...SERVER_PROPERTIES };
  const passed = Object.keys(payload).filter((name) => !Object.hasOwn(table, name) && NEEDLESS.test(name));
  const values = readGiven(
    table,
    only(payload, (name) => !passed.includes(name)),
    "",
  );
  return {
    server: only(values, (name) => Object.hasOwn(SERVER_PROPERTIES, name)),
    database: only(values, (name) => Object.hasOwn(DATABASE_PROPERTIES, name)),
    passed,
  };
}

function only<Values extends object>(values: Values, keep: (name: string) => boolean): Partial<Values> {
  return Object.fromEntries(Object.entries(values).filter(([name]) => keep(name))) as Partial<Values>;
}

function checkedName(name: unknown): string {
  if (typeof name === "string" && /^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,99}$/u.test(name)) return name;
  throw configurationError(
    `A database's name is up to 100 letters, digits, dots, hyphens and underscores, not ${JSON.stringify(name)}`,
  );
}

function changeDatabase(
  configuration: Configuration,
  name: string,
  given: Partial<DatabaseProperties>,
): DatabaseConfiguration {
  const before = configuration.databases.find((database) => database.name === name);
  const properties = { ...before?.properties, ...given };
  const all = databaseProperties({ name, properties });
  for (const property of INDEX_PROPERTY_NAMES) {
    if (!given[property]) continue;
    const entries = all[property].flatMap(onePerName).map((entry) => {
      const { collation } = defineIndex(property, entry, all);
      return "collation" in entry ? { ...entry, collation } : entry;
    });
    Object.assign(properties, { [property]: entries });
  }
  return { name, properties };
}

/** As in MarkLogic, one entry can list several local names. */
function onePerName(entry: IndexEntry): IndexEntry[] {
  let entries = [entry];
  for (const key of Object.keys(entry).filter((name) => name.endsWith("localname"))) {
    const names = String(entry[key])
      .trim()
      .split(/[\s,]+/);
    const prefixed = names.find(
      (name) =>
        name === "" ||
        (entry[key.replace("localname", "namespace-uri")] !== "" && splitQName(name)?.[0] !== ""),
    );
    if (prefixed !== undefined)
      throw configurationError(`${key} must be a name without a prefix, not "${prefixed}"`);
    entries = entries.flatMap((each) => names.map((name) => ({ ...each, [key]: name })));
  }
  return entries;
}

function checkIndexes(database: DatabaseConfiguration, compilePath: PathCompiler): void {
  const ids = new Set<string>();
  for (const index of indexesOf(database)) {
    const what = `The ${describeIndex(index)}`;
    if (ids.has(index.id)) throw configurationError(`${what} is defined twice`);
    ids.add(index.id);
    if (index.collation !== "" && !findCollation(index.collation)) {
      throw configurationError(`${what} has the collation ${index.collation}, which is not supported`);
    }
    try {
      if (index.selector) compilePath(index.selector);
    } catch (error) {
      if (!(error instanceof CoppiceError)) throw error;
      throw configurationError(`${what} has a path that cannot be used: ${error.message}`);
    }
  }
}
