// What metadata is in both of its formats: roles by name, and properties as elements.
import type { Configuration } from "../../../database/config/configuration.ts";
import {
  distinctPermissions,
  type Metadata,
  permission,
  type Permission,
} from "../../../database/metadata.ts";
import { serializeProperties } from "../../../database/properties.ts";
import { directoryOf } from "../../../database/security/directory.ts";
import { distinct } from "../../../functions/xdmp/document-metadata.ts";
import { tryCast } from "../../../model/cast.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import type { Pairs } from "./settings.ts";

/** As a client gave them. What it left out is absent. */
export interface MetadataFields {
  readonly collections?: readonly string[];
  /** Roles' names with capabilities. */
  readonly permissions?: Pairs;
  readonly properties?: readonly XNode[];
  readonly quality?: string;
  readonly values?: Pairs;
}

export function metadataOf(fields: MetadataFields, configuration: Configuration): Metadata {
  const { collections = [], permissions = [], properties = [], quality = "0", values = [] } = fields;
  const number = tryCast(quality, "xs:int");
  if (number === undefined)
    throw invalidMetadata(`A quality is a whole number, not ${JSON.stringify(quality)}`);
  return {
    collections: distinct(collections),
    permissions: permissionsOf(permissions, configuration),
    quality: Number(String(number)),
    values: [...new Map(values)],
    properties: serializeProperties(properties),
  };
}

export function permissionsOf(pairs: Pairs, configuration: Configuration): Permission[] {
  const directory = directoryOf(configuration);
  const roleOf = (name: string): string | bigint =>
    /^\d+$/.test(name) && !directory.roles.has(name) ? BigInt(name) : directory.role(name)["role-name"];
  return distinctPermissions(pairs.map(([role, capability]) => permission(roleOf(role), capability)));
}

/** A role that no longer exists goes by its id. */
export function capabilitiesByRole(
  { permissions }: Metadata,
  configuration: Configuration,
): [string, string[]][] {
  const byRole = new Map<string, string[]>();
  for (const { role, capability } of permissions) byRole.set(role, [...(byRole.get(role) ?? []), capability]);
  return [...byRole].map(([id, capabilities]) => [
    directoryOf(configuration).roleName(id) ?? id,
    capabilities,
  ]);
}

export function invalidMetadata(message: string): CoppiceError {
  return new CoppiceError("RESTAPI-INVALIDCONTENT", message);
}
