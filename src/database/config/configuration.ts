import { hash } from "node:crypto";
import { CoppiceError } from "../../model/errors.ts";
import type { Security } from "../security/records.ts";
import type { AppServer } from "./app-server.ts";
import type { Connection } from "./connection.ts";
import { DATABASE_PROPERTIES, type DatabaseProperties } from "./database-properties.ts";
import { defaultsOf, type Properties } from "./property.ts";
import { SERVER_PROPERTIES, type ServerProperties } from "./server-properties.ts";

/** As the commit log holds it: plain JSON, with only the properties that were set. */
export interface Configuration {
  /** One more with each change. */
  readonly version: number;
  readonly server: Partial<ServerProperties>;
  readonly databases: readonly DatabaseConfiguration[];
  readonly appServers?: readonly Partial<AppServer>[];
  readonly connections?: readonly Partial<Connection>[];
  /** Those that were created by name. Any that a database lists exists too. */
  readonly forests?: readonly Properties[];
  readonly group?: Properties;
  readonly security?: Security;
}

export interface DatabaseConfiguration {
  readonly name: string;
  readonly properties: Partial<DatabaseProperties>;
  /** The version of the configuration that it was created or last cleared in. Older stands are dropped. */
  readonly emptied?: number;
  /** Why each index that could not be built was taken out again, by index id. */
  readonly withdrawn?: Readonly<Record<string, { readonly code: string; readonly message: string }>>;
}

export const FIRST_CONFIGURATION: Configuration = {
  version: 0,
  server: {},
  databases: ["Documents", "Modules", "Schemas", "Security", "Triggers"].map((name) => ({
    name,
    properties: {},
  })),
};

/** A folder of an earlier release lacks some of the databases that every folder has. */
export function withFirstDatabases(configuration: Configuration): Configuration {
  const names = databaseNames(configuration);
  return FIRST_CONFIGURATION.databases
    .filter(({ name }) => !names.includes(name))
    .reduce(withDatabase, configuration);
}

export function databaseNames(configuration: Configuration): string[] {
  return configuration.databases.map(({ name }) => name);
}

/** It follows from the name, so it is the same in every data folder. It is above 2^53 and below 2^63. */
export function databaseId(name: string): bigint {
  return (hash("sha256", name, "buffer").readBigUInt64BE() >> 2n) | (1n << 62n);
}

/** The id of anything else that has a name: a server, a forest, a group. */
export function resourceId(kind: string, name: string): bigint {
  return databaseId(`${kind}:${name}`);
}

export function requireDatabase(configuration: Configuration, name: string): DatabaseConfiguration {
  const database = configuration.databases.find((each) => each.name === name);
  if (database) return database;
  const known = databaseNames(configuration).join(", ");
  throw new CoppiceError(
    "XDMP-NOSUCHDB",
    `There is no database ${JSON.stringify(name)}. There are: ${known}`,
  );
}

/** The name of the database that has this id or name. */
export function databaseNamed(configuration: Configuration, idOrName: string): string {
  // An id is a hash, which takes too long to work out for every request.
  const candidates = /^\d+$/.test(idOrName) ? databaseNames(configuration) : [];
  const byId = candidates.find((name) => String(databaseId(name)) === idOrName);
  return byId ?? requireDatabase(configuration, idOrName).name;
}

export function serverProperties(configuration: Configuration): ServerProperties {
  return { ...defaultsOf(SERVER_PROPERTIES), ...configuration.server };
}

export function databaseProperties(database: DatabaseConfiguration): DatabaseProperties {
  return {
    ...defaultsOf(DATABASE_PROPERTIES),
    forest: [database.name],
    ...(database.name === "Documents" && { "triggers-database": "Triggers", "schema-database": "Schemas" }),
    ...database.properties,
  };
}

/** Puts the database in place of the one with its name, or adds it. */
export function withDatabase(configuration: Configuration, database: DatabaseConfiguration): Configuration {
  const { databases } = configuration;
  const index = databases.findIndex(({ name }) => name === database.name);
  return {
    ...configuration,
    databases: index < 0 ? [...databases, database] : databases.with(index, database),
  };
}

/** The same configuration, but that saving it removes the database's documents. */
export function cleared(configuration: Configuration, name: string): Configuration {
  return withDatabase(configuration, {
    ...requireDatabase(configuration, name),
    emptied: configuration.version,
  });
}

/** The databases that lose their documents when one configuration replaces the other. */
export function emptiedDatabases(before: Configuration, after: Configuration): string[] {
  return before.databases.flatMap(({ name, emptied }) =>
    after.databases.some((each) => each.name === name && each.emptied === emptied) ? [] : name,
  );
}
