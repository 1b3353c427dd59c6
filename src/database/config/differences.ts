import { isDeepStrictEqual } from "node:util";
import { describeIndex, type IndexDefinition } from "../../index/columns/definition.ts";
import { securityDifferences } from "../security/apply.ts";
import { databaseProperties, serverProperties } from "./configuration.ts";
import type { Configuration, DatabaseConfiguration } from "./configuration.ts";
import { INDEX_PROPERTIES } from "./index-properties.ts";
import { indexesOf } from "./indexes.ts";

export interface Difference {
  /** Absent for a property of the task server; "Security" for users, roles and their kin. */
  readonly database?: string;
  /** Only indexes are added and dropped. */
  readonly action: "create" | "add" | "drop" | "set" | "delete";
  readonly what: string;
}

export function differences(before: Configuration, after: Configuration): Difference[] {
  const ofDatabases = after.databases.flatMap((database) => {
    const { name } = database;
    const old = before.databases.find((each) => each.name === name);
    const created: Difference[] = old ? [] : [{ action: "create", what: "the database" }];
    const all = [...created, ...ofDatabase(old ?? { name, properties: {} }, database)];
    return all.map((difference) => ({ database: name, ...difference }));
  });
  return [
    ...ofDatabases,
    ...settings(serverProperties(before), serverProperties(after)),
    ...securityDifferences(before, after),
  ];
}

function ofDatabase(before: DatabaseConfiguration, after: DatabaseConfiguration): Difference[] {
  const [old, current] = [before, after].map(
    (database) => new Map(indexesOf(database).map((index) => [index.id, index])),
  );
  const dropped = [...old.values()].filter(({ id }) => !current.has(id));
  return [
    ...settings(databaseProperties(before), databaseProperties(after)),
    ...dropped.map((index): Difference => ({ action: "drop", what: inFull(index) })),
    ...[...current.values()].flatMap((index): Difference[] => {
      const was = old.get(index.id);
      if (!was) return [{ action: "add", what: inFull(index) }];
      if (was.rejectsInvalid === index.rejectsInvalid) return [];
      return [
        {
          action: "set",
          what: `invalid-values to ${index.rejectsInvalid ? "reject" : "ignore"} in ${inFull(index)}`,
        },
      ];
    }),
  ];
}

function settings(
  before: Readonly<Record<string, unknown>>,
  after: Readonly<Record<string, unknown>>,
): Difference[] {
  return Object.keys(after)
    .filter((name) => !(name in INDEX_PROPERTIES) && !isDeepStrictEqual(before[name], after[name]))
    .map((name) => ({
      action: "set",
      what: `${name} to ${JSON.stringify(after[name])} (it was ${JSON.stringify(before[name])})`,
    }));
}

function inFull(index: IndexDefinition): string {
  const detail = index.collation || index.coordinateSystem;
  return `the ${describeIndex(index)}${detail && ` (${detail})`}`;
}
