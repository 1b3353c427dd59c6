import { CoppiceError } from "../../model/errors.ts";
import type { Configuration } from "../config/configuration.ts";
import { roleId } from "../metadata.ts";
import { actionOf, IMPLIED_PRIVILEGES } from "./built-in.ts";
import { type Directory, directoryOf, userId } from "./directory.ts";
import type { Privilege, Role } from "./records.ts";

let made = 0;

/** Who code runs as: a user with all of their roles, or the folder's owner. */
export class Principal {
  /** As a request names it: undefined for the owner. */
  readonly user: string | undefined;
  /** By name, with those that are inherited. */
  readonly roles: ReadonlySet<string>;
  readonly isAdmin: boolean;
  /** Tells it from every other in this process. */
  readonly serial = made++;
  private readonly held: Readonly<Record<Privilege["kind"], Set<string>>> = {
    execute: new Set(),
    uri: new Set(),
  };
  private ids: ReadonlySet<string> | undefined;

  constructor(user: string | undefined, roles: readonly Pick<Role, "role-name" | "privilege">[]) {
    this.user = user;
    this.roles = new Set(roles.map((role) => role["role-name"]));
    this.isAdmin = this.roles.has("admin");
    for (const { action, kind } of roles.flatMap((role) => role.privilege)) this.held[kind].add(action);
    for (const [name, implied] of Object.entries(IMPLIED_PRIVILEGES)) {
      if (this.held.execute.has(actionOf(name)))
        for (const each of implied) this.held.execute.add(actionOf(each));
    }
  }

  get name(): string {
    return this.user ?? "admin";
  }

  /** In decimal, as are `roleIds`. */
  get id(): string {
    return userId(this.name);
  }

  get roleIds(): ReadonlySet<string> {
    return (this.ids ??= new Set([...this.roles].map(roleId)));
  }

  /** An execute privilege is given by its URI, or by its short name if it is built in. */
  has(privilege: string, kind: Privilege["kind"] = "execute"): boolean {
    return this.isAdmin || this.held[kind].has(kind === "execute" ? actionOf(privilege) : privilege);
  }

  hasAny(privileges: readonly string[], kind: Privilege["kind"]): boolean {
    return this.isAdmin || privileges.some((each) => this.has(each, kind));
  }

  /** Any one of them will do. */
  require(...privileges: readonly string[]): void {
    this.requireAny(privileges, "execute");
  }

  requireAny(privileges: readonly string[], kind: Privilege["kind"]): void {
    if (!this.hasAny(privileges, kind))
      throw this.lacks(`privilege ${privileges.map(actionOf).join(" or ")}`);
  }

  requireRole(role: string): void {
    if (!this.isAdmin && !this.roles.has(role)) throw this.lacks(`role ${role}`);
  }

  private lacks(what: string): CoppiceError {
    return new CoppiceError("SEC-PRIV", `The user ${JSON.stringify(this.name)} needs the ${what}`);
  }
}

/** The command and the library run as the owner of the data folder, who may do everything. */
export const OWNER = new Principal(undefined, [{ "role-name": "admin", privilege: [] }]);

const principals = new WeakMap<Directory, Map<string, Principal>>();

/** SEC-USERDNE if there is no such user. `lent` are further roles, such as an amp's. */
export function principalOf(
  configuration: Configuration,
  user: string | undefined,
  lent: readonly string[] = [],
): Principal {
  if (user === undefined) return OWNER;
  const directory = directoryOf(configuration);
  let known = principals.get(directory);
  if (!known) principals.set(directory, (known = new Map<string, Principal>()));
  const key = JSON.stringify([user, ...lent]);
  let principal = known.get(key);
  if (!principal) {
    const roles = [...directory.inherited([...directory.user(user).role, ...lent])];
    principal = new Principal(
      user,
      roles.map((name) => directory.role(name)),
    );
    known.set(key, principal);
  }
  return principal;
}
