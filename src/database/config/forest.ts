// Forests are only names, which tools expect a database to have. Its documents are in none of them.
import { hostname } from "node:os";
import {
  type Configuration,
  databaseProperties,
  requireDatabase,
  resourceId,
  withDatabase,
} from "./configuration.ts";
import { anyOf, oneOf, list, plainName, text } from "./property.ts";
import { merged, type ResourceKind } from "./resource.ts";

const NAME = "forest-name";

export const FORESTS: ResourceKind = {
  name: "forest",
  identity: [NAME],
  table: {
    [NAME]: plainName(),
    database: text(""),
    "updates-allowed": oneOf(["all"], "all"),
    "forest-replica": list(oneOf([])),
  },
  kept: anyOf(
    "host (large-|fast-)?data-directory fast-data-max-size enabled (failover|rebalancer)-enable failover-host availability",
  ),
  all(configuration) {
    const stored = new Map(configuration.forests?.map((forest) => [String(forest[NAME]), forest]));
    const owners = ownersOf(configuration);
    return [...new Set([...owners.keys(), ...stored.keys()])].map((name) => ({
      [NAME]: name,
      host: hostname(),
      enabled: true,
      "data-directory": "",
      ...stored.get(name),
      database: owners.get(name) ?? "",
    }));
  },
  save(configuration, { database, ...given }) {
    const saved = { ...configuration, forests: merged(configuration.forests ?? [], NAME, given) };
    return typeof database === "string" ? attached(saved, String(given[NAME]), database) : saved;
  },
  remove: (configuration, forest) => ({
    ...attached(configuration, String(forest[NAME]), ""),
    forests: configuration.forests?.filter((each) => each[NAME] !== forest[NAME]),
  }),
};

export function databaseOfForest(configuration: Configuration, id: string): string | undefined {
  return [...ownersOf(configuration)].find(([forest]) => String(resourceId("forest", forest)) === id)?.[1];
}

/** The database of each forest that has one. */
function ownersOf({ databases }: Configuration): Map<string, string> {
  return new Map(
    databases.flatMap((database) =>
      databaseProperties(database).forest.map((forest) => [forest, database.name]),
    ),
  );
}

/** Afterwards only `owner` lists the forest; if that is empty, no database does. */
function attached(configuration: Configuration, name: string, owner: string): Configuration {
  if (owner !== "") requireDatabase(configuration, owner);
  for (const database of configuration.databases) {
    const listed = databaseProperties(database).forest;
    if (listed.includes(name) === (database.name === owner)) continue;
    const forest = database.name === owner ? [...listed, name] : listed.filter((each) => each !== name);
    configuration = withDatabase(configuration, {
      ...database,
      properties: { ...database.properties, forest },
    });
  }
  return configuration;
}
