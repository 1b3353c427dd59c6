import { storedDigest } from "../security/credentials.ts";
import { SECURITY_PROPERTIES, type SecurityKind } from "../security/records.ts";
import {
  listResources,
  putResource,
  removeResource,
  resourceId,
  SECURITY_RESOURCES,
} from "../security/resources.ts";
import type { ResourceKind } from "./resource.ts";

function securityKind(name: SecurityKind): ResourceKind {
  return {
    name,
    identity: SECURITY_RESOURCES[name].key,
    table: SECURITY_PROPERTIES[name],
    isSecurity: true,
    idOf: (resource) => resourceId(name, resource),
    all: (configuration) => listResources(configuration, name),
    save: (configuration, given) => putResource(configuration, name, given),
    remove: (configuration, resource) => removeResource(configuration, name, resource),
  };
}

export const SECURITY: Readonly<Record<SecurityKind, ResourceKind>> = {
  user: {
    ...securityKind("user"),
    secretOf: (configuration, user) => storedDigest(configuration, String(user["user-name"])),
  },
  role: securityKind("role"),
  privilege: securityKind("privilege"),
  amp: securityKind("amp"),
  "protected-collection": securityKind("protected-collection"),
};
