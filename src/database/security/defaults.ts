// What a new document gets when its writer names nothing: the defaults of the user and of all their roles.
import type { Configuration } from "../config/configuration.ts";
import { distinctPermissions, type Metadata, NO_METADATA, type Permission, permission } from "../metadata.ts";
import type { Transaction } from "../transaction.ts";
import { directoryOf } from "./directory.ts";
import type { Principal } from "./principal.ts";
import type { Role, User } from "./records.ts";

export function defaultPermissions(configuration: Configuration, principal: Principal): Permission[] {
  const named = recordsOf(configuration, principal).flatMap((record) => record.permission);
  return distinctPermissions(named.map((each) => permission(each["role-name"], each.capability)));
}

export function defaultCollections(configuration: Configuration, principal: Principal): string[] {
  return [...new Set(recordsOf(configuration, principal).flatMap((record) => record.collection))];
}

function recordsOf(configuration: Configuration, { user, roles }: Principal): (User | Role)[] {
  if (user === undefined) return [];
  const directory = directoryOf(configuration);
  return [
    directory.users.get(user) ?? [],
    ...[...roles].map((name) => directory.roles.get(name) ?? []),
  ].flat();
}

/** What the user's documents get unless they say otherwise. */
export function defaultMetadata(transaction: Transaction): Metadata {
  const { principal } = transaction;
  if (principal.user === undefined) return NO_METADATA;
  const { configuration } = transaction;
  return {
    ...NO_METADATA,
    permissions: defaultPermissions(configuration, principal),
    collections: defaultCollections(configuration, principal),
  };
}
