import type { PathCompiler } from "../../index/columns/extract.ts";
import { SERVERS } from "./app-server.ts";
import type { Configuration } from "./configuration.ts";
import { CONNECTIONS } from "./connection.ts";
import { DATABASES } from "./database.ts";
import { configurationError, readGiven } from "./property.ts";
import { isKept, only, type Properties, type ResourceKind } from "./resource.ts";
import { SECURITY } from "./security.ts";
import { TASK_SERVERS } from "./task-server.ts";

export const RESOURCE_KINDS: readonly ResourceKind[] = [
  DATABASES,
  SERVERS,
  CONNECTIONS,
  TASK_SERVERS,
  ...Object.values(SECURITY),
];

/** Creates the resource that `given` names, or changes the properties given. */
export function saveResource(
  configuration: Configuration,
  kind: ResourceKind,
  given: Properties,
  compilePath: PathCompiler,
): Configuration {
  return checkResources(changeResource(configuration, kind, given, compilePath));
}

export function removeResource(
  configuration: Configuration,
  kind: ResourceKind,
  resource: Properties,
): Configuration {
  return checkResources(kind.remove(configuration, resource));
}

/** The values of the keys that tell it from others, as one string. */
export function identityOf({ identity, table }: ResourceKind, resource: Properties): string {
  return JSON.stringify(identity.map((key) => resource[key] ?? table[key].fallback));
}

export function findResource(
  configuration: Configuration,
  kind: ResourceKind,
  key: Properties,
): Properties | undefined {
  const wanted = identityOf(kind, key);
  return kind.all(configuration).find((resource) => identityOf(kind, resource) === wanted);
}

/** One step of several, which end with `checkResources`. */
export function changeResource(
  configuration: Configuration,
  kind: ResourceKind,
  given: Properties,
  compilePath: PathCompiler,
): Configuration {
  const values = readGiven(
    kind.table,
    only(given, (key) => !isKept(kind, key)),
    "",
  );
  const missing = kind.identity.find(
    (key) => !(key in values) && key in kind.table && kind.table[key].fallback === undefined,
  );
  if (missing) throw configurationError(`A ${kind.name} needs "${missing}"`);
  return kind.save(configuration, { ...given, ...values }, compilePath);
}

export function checkResources(configuration: Configuration): Configuration {
  for (const kind of RESOURCE_KINDS) kind.check?.(configuration);
  return configuration;
}
