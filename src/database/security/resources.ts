import { CoppiceError } from "../../model/errors.ts";
import type { Configuration } from "../config/configuration.ts";
import {
  configurationError,
  isObject,
  only,
  type Properties,
  readGiven,
  record,
} from "../config/property.ts";
import { roleId } from "../metadata.ts";
import { actionOf, builtInPrivileges, builtInRoles, NOBODY } from "./built-in.ts";
import { type Directory, directoryOf, missing, NO_SECURITY, userId } from "./directory.ts";
import { passwordDigest, SECURITY_PROPERTIES } from "./records.ts";
import type { Privilege, PropertiesOf, Role, Security, SecurityKind } from "./records.ts";

interface Resource {
  /** The properties that tell one from another. The first is its name. */
  readonly key: readonly string[];
  readonly notFound: string;
  /** It never shows a credential. */
  list(directory: Directory): readonly Properties[];
  /** Stores a record, given all of its properties. */
  save(configuration: Configuration, properties: Properties): Configuration;
  /** Takes away what refers to one that is removed. */
  forget?(configuration: Configuration, properties: Properties): Configuration;
}

function read<Kind extends SecurityKind>(kind: Kind, properties: Properties): PropertiesOf<Kind> {
  return record(SECURITY_PROPERTIES[kind]).read(properties, kind);
}

export const SECURITY_RESOURCES: Readonly<Record<SecurityKind, Resource>> = {
  user: {
    key: ["user-name"],
    notFound: "SEC-USERDNE",
    list: ({ users }) => [...users.values()].map((user) => only(user, (key) => key !== "digest")),
    save(configuration, properties) {
      const old = directoryOf(configuration).users.get(String(properties["user-name"]));
      const { password, ...user } = read("user", old ? { password: "", ...properties } : properties);
      const keeps = old && !("password" in properties);
      if (!keeps && password === "") throw configurationError("A password cannot be empty");
      // Basic authentication ends the name at the first colon.
      if (user["user-name"].includes(":")) throw configurationError("A user's name cannot have a colon");
      const digest = keeps ? old.digest : passwordDigest(user["user-name"], password);
      return store(configuration, "user", { ...user, digest });
    },
  },
  role: {
    key: ["role-name"],
    notFound: "SEC-ROLEDNE",
    list: ({ roles }) => [...roles.values()],
    save(configuration, properties) {
      const role = read("role", properties);
      const privilege = role.privilege.map((each) => knownPrivilege(directoryOf(configuration), each));
      return store(configuration, "role", { ...role, privilege });
    },
    forget: (configuration, role) => withoutRole(configuration, String(role["role-name"])),
  },
  privilege: {
    key: ["privilege-name", "kind"],
    notFound: "SEC-PRIVDNE",
    list: (directory) => directory.privileges.map((each) => ({ ...each, role: directory.rolesWith(each) })),
    save(configuration, properties) {
      const { role, ...privilege } = read("privilege", properties);
      const directory = directoryOf(configuration);
      const old = directory.privileges.find((each) => hasKey("privilege", each, privilege));
      const same = directory.findPrivilege(privilege.action, privilege.kind);
      if (same && same === old) return grant(configuration, privilege, role);
      if (same && directory.privileges.includes(same))
        throw new CoppiceError("SEC-PRIVEXISTS", `The privilege ${same["privilege-name"]} has that action`);
      if (old) refuseBuiltIn("privilege", old);
      if (privilege.kind === "execute" && actionOf(privilege.action) !== privilege.action)
        throw configurationError(`An action is a URI, not ${JSON.stringify(privilege.action)}`);
      return grant(
        store(old ? grant(configuration, old, []) : configuration, "privilege", privilege),
        privilege,
        role,
      );
    },
    forget: (configuration, privilege) => grant(configuration, read("privilege", privilege), []),
  },
  amp: {
    key: ["local-name", "namespace", "document-uri", "modules-database"],
    notFound: "SEC-AMPDNE",
    list: ({ amps }) => amps,
    save: (configuration, properties) => store(configuration, "amp", read("amp", properties)),
  },
  "protected-collection": {
    key: ["collection"],
    notFound: "SEC-COLCDNE",
    list: ({ protectedCollections }) => [...protectedCollections.values()],
    save: (configuration, properties) =>
      store(configuration, "protected-collection", read("protected-collection", properties)),
  },
};

export const SECURITY_KINDS = Object.keys(SECURITY_RESOURCES) as SecurityKind[];

/** With the built-in ones. */
export function listResources(configuration: Configuration, kind: SecurityKind): readonly Properties[] {
  return SECURITY_RESOURCES[kind].list(directoryOf(configuration));
}

/** `key` has the properties that tell it from others; those with a default may be left out. */
export function findResource(
  configuration: Configuration,
  kind: SecurityKind,
  key: Properties,
): Properties | undefined {
  return listResources(configuration, kind).find((each) => hasKey(kind, each, key));
}

export function requireResource(
  configuration: Configuration,
  kind: SecurityKind,
  key: Properties,
): Properties {
  return (
    findResource(configuration, kind, key) ??
    missing(SECURITY_RESOURCES[kind].notFound, describeResource(kind, key))
  );
}

/** Creates or changes one. A property that is left out keeps its value, and a list is replaced whole. */
export function putResource(configuration: Configuration, kind: SecurityKind, given: unknown): Configuration {
  // The error for a value of the wrong type would quote it.
  if (isObject(given) && "password" in given && typeof given.password !== "string")
    throw configurationError(`${kind}.password must be a string`);
  const values: Properties = readGiven(SECURITY_PROPERTIES[kind], given, kind);
  const resource = SECURITY_RESOURCES[kind];
  const name = values[resource.key[0]];
  if (typeof name !== "string" || !/^\P{Cc}+$/u.test(name))
    throw configurationError(`${kind} needs "${resource.key[0]}", which has no control characters`);
  const changed = resource.save(configuration, { ...findResource(configuration, kind, values), ...values });
  for (const role of rolesNamedIn(values)) directoryOf(changed).role(role);
  return changed;
}

export function removeResource(
  configuration: Configuration,
  kind: SecurityKind,
  key: Properties,
): Configuration {
  const old = requireResource(configuration, kind, key);
  refuseBuiltIn(kind, old);
  const forgotten = SECURITY_RESOURCES[kind].forget?.(configuration, old) ?? configuration;
  const { security = NO_SECURITY } = forgotten;
  const kept = (security[kind] as readonly Properties[]).filter((each) => !hasKey(kind, each, old));
  return { ...forgotten, security: { ...security, [kind]: kept } };
}

/** In decimal. It follows from the record's key. */
export function resourceId(kind: SecurityKind, properties: Properties): string {
  const key = keyOf(kind, properties);
  if (kind === "role") return roleId(key[0]);
  return kind === "user" ? userId(key[0]) : roleId([kind, ...key].join("\n"));
}

export function describeResource(kind: SecurityKind, properties: Properties): string {
  return `${kind} ${JSON.stringify(keyOf(kind, properties)[0])}`;
}

function keyOf(kind: SecurityKind, properties: Properties): string[] {
  const table: Readonly<Record<string, { readonly fallback?: unknown }>> = SECURITY_PROPERTIES[kind];
  return SECURITY_RESOURCES[kind].key.map((name) => String(properties[name] ?? table[name].fallback));
}

function hasKey(kind: SecurityKind, properties: Properties, key: Properties): boolean {
  const wanted = keyOf(kind, key);
  return keyOf(kind, properties).every((part, index) => part === wanted[index]);
}

function store<Kind extends SecurityKind>(
  configuration: Configuration,
  kind: Kind,
  stored: Security[Kind][number],
): Configuration {
  const { security = NO_SECURITY } = configuration;
  const all: readonly Properties[] = security[kind];
  const index = all.findIndex((each) => hasKey(kind, each, stored));
  const changed = index < 0 ? [...all, stored] : all.with(index, stored);
  return { ...configuration, security: { ...security, [kind]: changed } };
}

function refuseBuiltIn(kind: SecurityKind, properties: Properties): void {
  const builtIn: Partial<Record<SecurityKind, Properties[]>> = {
    user: [NOBODY],
    role: builtInRoles(),
    privilege: builtInPrivileges(),
  };
  if (builtIn[kind]?.some((each) => hasKey(kind, each, properties)))
    throw configurationError(`The ${describeResource(kind, properties)} is built in, and must stay`);
}

function rolesNamedIn(properties: Partial<Pick<Role, "role" | "permission">>): string[] {
  return [...(properties.role ?? []), ...(properties.permission ?? []).map((each) => each["role-name"])];
}

/** A role can name a privilege by its action or by its name. */
function knownPrivilege(directory: Directory, given: Privilege): Privilege {
  if (given.action) return directory.privilege(given.action, given.kind);
  const found = directory.privileges.find((each) => hasKey("privilege", each, given));
  return found ?? missing("SEC-PRIVDNE", describeResource("privilege", given));
}

/** Afterwards these roles have the privilege, and no others. */
function grant(configuration: Configuration, given: Privilege, roles: readonly string[]): Configuration {
  const { "privilege-name": name, action, kind } = given;
  for (const role of directoryOf(configuration).roles.values()) {
    const others = role.privilege.filter((each) => each.action !== action || each.kind !== kind);
    const wanted = roles.includes(role["role-name"]);
    if (wanted === others.length < role.privilege.length) continue;
    const privilege = wanted ? [...others, { "privilege-name": name, action, kind }] : others;
    configuration = store(configuration, "role", { ...role, privilege });
  }
  return configuration;
}

function withoutRole(configuration: Configuration, name: string): Configuration {
  const clean = (each: Partial<Pick<Role, "role" | "permission">>): object => ({
    ...each,
    ...(each.role && { role: each.role.filter((role) => role !== name) }),
    ...(each.permission && { permission: each.permission.filter((one) => one["role-name"] !== name) }),
  });
  const { security = NO_SECURITY } = configuration;
  const lists = SECURITY_KINDS.map((kind) => [kind, (security[kind] as readonly object[]).map(clean)]);
  return { ...configuration, security: Object.fromEntries(lists) as Security };
}
