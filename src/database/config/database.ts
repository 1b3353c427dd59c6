import { describeIndex } from "../../index/columns/definition.ts";
import type { PathCompiler } from "../../index/columns/extract.ts";
import { splitQName } from "../../model/atomic/lexical.ts";
import { findCollation } from "../../model/collation.ts";
import { CoppiceError } from "../../model/errors.ts";
import {
  databaseId,
  databaseNames,
  databaseProperties,
  FIRST_CONFIGURATION,
  withDatabase,
} from "./configuration.ts";
import type { Configuration, DatabaseConfiguration } from "./configuration.ts";
import { DATABASE_PROPERTIES, type DatabaseProperties } from "./database-properties.ts";
import { defineIndex, INDEX_PROPERTY_NAMES, indexesOf, type IndexEntry } from "./indexes.ts";
import { anyOf, configurationError, plainName } from "./property.ts";
import type { ResourceKind } from "./resource.ts";

export const DATABASE_NAME = "database-name";

export const DATABASES: ResourceKind = {
  name: "database",
  identity: [DATABASE_NAME],
  table: { [DATABASE_NAME]: plainName(), ...DATABASE_PROPERTIES },
  // These switch on MarkLogic's optional indexes, or tune its storage. Answers here are exact without them.
  kept: anyOf(`
    fast-.*-searches .*-positions (uri|collection|(element-(attribute-)?)?word)-lexicon (word|field-value)-searches
    (in-memory|journal|merge|reindexer|preload|preallocate|rebalancer|triple|inherit|maintain)-.* locking
    journaling language enabled large-size-threshold positions-list-max-size format-compatibility index-detection
    expunge-locks tf-normalization range-index-optimize directory-creation retain-until-backup retired-forest-count
    assignment-policy phrase-(through|around) element-word-query-through fragment-(root|parent)
    shutdown-on-storage-failure storage-failure-timeout`),
  all: ({ databases }) =>
    databases.map((database) => ({ [DATABASE_NAME]: database.name, ...databaseProperties(database) })),
  idOf: (database) => String(databaseId(String(database[DATABASE_NAME]))),
  save(configuration, { [DATABASE_NAME]: name, ...given }, compilePath) {
    const changed = changeDatabase(configuration, String(name), given);
    checkIndexes(changed, compilePath);
    return withDatabase(configuration, changed);
  },
  remove(configuration, { [DATABASE_NAME]: name }) {
    if (databaseNames(FIRST_CONFIGURATION).includes(String(name)))
      throw configurationError(`The database ${String(name)} can be cleared, but not deleted`);
    return { ...configuration, databases: configuration.databases.filter((each) => each.name !== name) };
  },
  check(configuration) {
    for (const database of configuration.databases) {
      const { "triggers-database": triggers, "schema-database": schemas } = databaseProperties(database);
      const missing = [triggers, schemas].find(
        (name) => name !== "" && !databaseNames(configuration).includes(name),
      );
      if (missing)
        throw configurationError(
          `The database ${database.name} needs the database ${JSON.stringify(missing)}`,
        );
    }
  },
};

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
  return { name, properties, emptied: before ? before.emptied : configuration.version };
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
