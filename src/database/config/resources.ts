import { CoppiceError } from "../../model/errors.ts";
import { SERVERS } from "./app-server.ts";
import { type Configuration, resourceId } from "./configuration.ts";
import { CONNECTIONS } from "./connection.ts";
import { DATABASES } from "./database.ts";
import { FORESTS } from "./forest.ts";
import { GROUPS, HOSTS } from "./group.ts";
import { MIMETYPES } from "./mimetype.ts";
import type { Properties } from "./property.ts";
import type { ResourceKind } from "./resource.ts";
import { SECURITY } from "./security.ts";
import { SCHEDULED_TASKS, TASK_SERVERS } from "./task-server.ts";

/** A payload is of the first kind whose name it has, so a server, which names its group, comes before groups. */
export const RESOURCE_KINDS: readonly ResourceKind[] = [
  ...[DATABASES, FORESTS, SERVERS, TASK_SERVERS, SCHEDULED_TASKS, HOSTS, GROUPS, CONNECTIONS],
  ...Object.values(SECURITY),
  MIMETYPES,
];

export function kindNamed(name: string): ResourceKind {
  const kind = RESOURCE_KINDS.find((each) => each.name === name);
  if (kind) return kind;
  throw new CoppiceError(
    "XDMP-ARG",
    `The configuration has no kind of resource named ${JSON.stringify(name)}`,
  );
}

export function nameOf({ identity }: ResourceKind, resource: Properties): string {
  return String(resource[identity[0]]);
}

export function idOf(kind: ResourceKind, resource: Properties): string {
  return kind.idOf?.(resource) ?? String(resourceId(kind.name, nameOf(kind, resource)));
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

export function noSuchResource(kind: ResourceKind, name: string): CoppiceError {
  return new CoppiceError("MANAGE-OBJNOTFOUND", `There is no ${kind.name} ${JSON.stringify(name)}`);
}
