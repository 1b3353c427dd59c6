import { isDeepStrictEqual } from "node:util";
import { describeIndex, type IndexDefinition } from "../../index/columns/definition.ts";
import { GROUP, SERVERS } from "./app-server.ts";
import { databaseProperties, emptiedDatabases, serverProperties } from "./configuration.ts";
import type { Configuration, DatabaseConfiguration } from "./configuration.ts";
import { CONNECTIONS } from "./connection.ts";
import { DATABASES } from "./database.ts";
import { GROUPS } from "./group.ts";
import { INDEX_PROPERTIES } from "./index-properties.ts";
import { indexesOf } from "./indexes.ts";
import type { Properties } from "./property.ts";
import { isKept, type ResourceKind } from "./resource.ts";
import { identityOf } from "./resources.ts";
import { SECURITY } from "./security.ts";
import { TASK_SERVERS } from "./task-server.ts";

export interface Difference {
  readonly database?: string;
  /** The kind and name of any other resource. Both are absent for a property of the task server. */
  readonly resource?: string;
  /** Indexes are added and dropped. A database is dropped too, since that loses data; the rest are deleted. */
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
  const dropped = emptiedDatabases(before, after).map((database): Difference => ({
    database,
    action: "drop",
    what: `the database ${database} with its documents`,
  }));
  // The remaining kinds show among the properties of a database or of the task server.
  const others = [SERVERS, CONNECTIONS, ...Object.values(SECURITY)];
  return [
    ...dropped,
    ...ofDatabases,
    ...settings(TASK_SERVERS, serverProperties(before), serverProperties(after)),
    ...settings(GROUPS, before.group ?? {}, after.group ?? {}).map((each) => ({
      resource: `group ${GROUP}`,
      ...each,
    })),
    ...others.flatMap((kind) => ofKind(kind, before, after)),
  ];
}

function ofKind(kind: ResourceKind, before: Configuration, after: Configuration): Difference[] {
  const [old, current] = [before, after].map(
    (configuration) =>
      new Map(kind.all(configuration).map((resource) => [identityOf(kind, resource), resource])),
  );
  return [...new Map([...old, ...current])].flatMap(([identity, latest]) => {
    const resource = `${kind.name} ${String(latest[kind.identity[0]])}`;
    const was = old.get(identity);
    if (!was || !current.has(identity))
      return { resource, action: was ? "delete" : "create", what: `the ${kind.name}` };
    const changes = settings(kind, was, latest);
    if (kind.secretOf?.(before, was) !== kind.secretOf?.(after, latest))
      changes.push({ action: "set", what: "the password" });
    return changes.map((change) => ({ resource, ...change }));
  });
}

function ofDatabase(before: DatabaseConfiguration, after: DatabaseConfiguration): Difference[] {
  const [old, current] = [before, after].map(
    (database) => new Map(indexesOf(database).map((index) => [index.id, index])),
  );
  const dropped = [...old.values()].filter(({ id }) => !current.has(id));
  return [
    ...settings(DATABASES, databaseProperties(before), databaseProperties(after)),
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

function settings(kind: ResourceKind, before: Properties, after: Properties): Difference[] {
  return Object.keys(after)
    .filter((name) => !(name in INDEX_PROPERTIES) && !isKept(kind, name))
    .filter((name) => !isDeepStrictEqual(before[name], after[name]))
    .map((name) => ({
      action: "set",
      what: `${name} to ${JSON.stringify(after[name])} (it was ${JSON.stringify(before[name])})`,
    }));
}

function inFull(index: IndexDefinition): string {
  const detail = index.collation || index.coordinateSystem;
  return `the ${describeIndex(index)}${detail && ` (${detail})`}`;
}
