// What a user who is no administrator may do with a document.
import type { Query } from "../../index/query.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Configuration } from "../config/configuration.ts";
import { type Metadata, NO_METADATA } from "../metadata.ts";
import { TRIGGERS_DIRECTORY } from "../triggers/trigger.ts";
import { directoryOf } from "./directory.ts";
import type { Principal } from "./principal.ts";

export function mayAccess(principal: Principal, { permissions }: Metadata, ...anyOf: string[]): boolean {
  return (
    principal.isAdmin ||
    permissions.some(({ role, capability }) => anyOf.includes(capability) && principal.roleIds.has(role))
  );
}

export function readableBy(principal: Principal): Query {
  const queries = [...principal.roleIds].map((role): Query => ({
    kind: "permission",
    role,
    capability: "read",
  }));
  return { kind: "or", queries };
}

/** Each check throws unless the user may write the document in that way. */
export class WriteChecks {
  private readonly principal: Principal;
  private readonly configuration: Configuration;
  private readonly uri: string;

  constructor(principal: Principal, configuration: Configuration, uri: string) {
    this.principal = principal;
    this.configuration = configuration;
    this.uri = uri;
    // A trigger runs its code as whoever fires it.
    if (uri.startsWith(TRIGGERS_DIRECTORY)) principal.require("create-trigger");
  }

  /** `update` always suffices. */
  change(old: Metadata | undefined, ...orElse: string[]): void {
    if (!old) return;
    if (!mayAccess(this.principal, old, "update", ...orElse))
      throw this.denied(`update ${JSON.stringify(this.uri)}`);
    for (const name of old.collections) this.protectedCollection(name);
  }

  insert(old: Metadata | undefined, metadata: Metadata): void {
    if (old) this.change(old);
    else this.create();
    this.keepUpdatable(metadata);
    this.join(old ?? NO_METADATA, metadata);
  }

  relabel(before: Metadata, after: Metadata): void {
    if (after.permissions !== before.permissions) this.keepUpdatable(after);
    this.join(before, after);
  }

  private create(): void {
    const { principal, uri } = this;
    if (principal.has("any-uri")) return;
    const prefixes = directoryOf(this.configuration).protectedPrefixes.filter((each) => uri.startsWith(each));
    if (prefixes.length === 0) return principal.require("unprotected-uri", "any-uri");
    if (prefixes.every((prefix) => principal.has(prefix, "uri"))) return;
    throw new CoppiceError(
      "SEC-URIPRIV",
      `${this.user} needs a URI privilege to create ${JSON.stringify(uri)}`,
    );
  }

  private keepUpdatable({ permissions }: Metadata): void {
    if (permissions.some(({ capability }) => capability === "update")) return;
    throw new CoppiceError(
      "XDMP-MUSTHAVEUPDATE",
      `${this.user} must give ${JSON.stringify(this.uri)} at least one update permission`,
    );
  }

  private join(before: Metadata, after: Metadata): void {
    const joined = new Set(before.collections);
    for (const name of after.collections) {
      if (!joined.has(name) && !this.protectedCollection(name))
        this.principal.require("unprotected-collections", "any-collection");
    }
  }

  /** Returns whether it is protected. */
  private protectedCollection(name: string): boolean {
    const { principal } = this;
    const permissions = directoryOf(this.configuration).protectedCollections.get(name)?.permission;
    if (!permissions) return false;
    const allows = permissions.some(
      (each) => each.capability === "update" && principal.roles.has(each["role-name"]),
    );
    if (allows || principal.has("any-collection")) return true;
    throw this.denied(`write in the protected collection ${JSON.stringify(name)}`);
  }

  private denied(action: string): CoppiceError {
    return new CoppiceError("SEC-PERMDENIED", `${this.user} may not ${action}`);
  }

  private get user(): string {
    return `The user ${JSON.stringify(this.principal.name)}`;
  }
}
