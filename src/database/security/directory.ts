import { CoppiceError } from "../../model/errors.ts";
import type { Configuration } from "../config/configuration.ts";
import { roleId } from "../metadata.ts";
import { builtInPrivileges, builtInRoles, marklogicPrivilege, NOBODY } from "./built-in.ts";
import type { Amp, Privilege, ProtectedCollection, Role, Security, User } from "./records.ts";

export const NO_SECURITY: Security = {
  user: [],
  role: [],
  privilege: [],
  amp: [],
  "protected-collection": [],
};

/** The stored security records together with the built-in ones, for looking up. */
export class Directory {
  readonly users: ReadonlyMap<string, User>;
  /** A stored role takes the place of a built-in one of its name. */
  readonly roles: ReadonlyMap<string, Role>;
  readonly privileges: readonly Privilege[];
  /** The actions of the URI privileges. */
  readonly protectedPrefixes: readonly string[];
  readonly amps: readonly Amp[];
  readonly protectedCollections: ReadonlyMap<string, ProtectedCollection>;
  private namesById: ReadonlyMap<string, string> | undefined;

  constructor(stored: Security) {
    this.users = new Map([NOBODY, ...stored.user].map((user) => [user["user-name"], user]));
    this.roles = new Map([...builtInRoles(), ...stored.role].map((role) => [role["role-name"], role]));
    this.privileges = [...builtInPrivileges(), ...stored.privilege];
    this.protectedPrefixes = stored.privilege.flatMap(({ kind, action }) => (kind === "uri" ? action : []));
    this.amps = stored.amp;
    this.protectedCollections = new Map(
      stored["protected-collection"].map((each) => [each.collection, each]),
    );
  }

  user(name: string): User {
    return this.users.get(name) ?? missing("SEC-USERDNE", `user ${JSON.stringify(name)}`);
  }

  role(name: string): Role {
    return this.roles.get(name) ?? missing("SEC-ROLEDNE", `role ${JSON.stringify(name)}`);
  }

  /** Undefined for an id that is no role's. */
  roleName(id: string): string | undefined {
    return (this.namesById ??= new Map([...this.roles.keys()].map((name) => [roleId(name), name]))).get(id);
  }

  userWithId(id: string): User {
    const found = [...this.users.values()].find((user) => userId(user["user-name"]) === id);
    return found ?? missing("SEC-USERDNE", `user with the id ${id}`);
  }

  privilege(action: string, kind: string): Privilege {
    return (
      this.findPrivilege(action, kind) ??
      missing("SEC-PRIVDNE", `${kind} privilege ${JSON.stringify(action)}`)
    );
  }

  findPrivilege(action: string, kind: string): Privilege | undefined {
    const listed = this.privileges.find((each) => each.action === action && each.kind === kind);
    return listed ?? (kind === "execute" ? marklogicPrivilege(action) : undefined);
  }

  /** Those that were given it themselves. */
  rolesWith({ action, kind }: Privilege): string[] {
    return [...this.roles.values()]
      .filter((role) => role.privilege.some((each) => each.action === action && each.kind === kind))
      .map((role) => role["role-name"]);
  }

  /** The roles and all that they inherit. */
  inherited(names: Iterable<string>): Set<string> {
    const all = new Set(names);
    for (const name of all) for (const parent of this.role(name).role) all.add(parent);
    return all;
  }
}

const directories = new WeakMap<Security, Directory>();

export function directoryOf({ security = NO_SECURITY }: Configuration): Directory {
  let directory = directories.get(security);
  if (!directory) directories.set(security, (directory = new Directory(security)));
  return directory;
}

/** In decimal. Like a role's, it follows from the name. */
export function userId(name: string): string {
  return roleId(`user ${name}`);
}

export function missing(code: string, what: string): never {
  throw new CoppiceError(code, `There is no ${what}`);
}
