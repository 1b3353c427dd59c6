import { hash } from "node:crypto";
import { CoppiceError } from "../model/errors.ts";

export interface Permission {
  /** The role's 64-bit id, in decimal. */
  readonly role: string;
  readonly capability: string;
}

/** All that is stored with a document beside its URI and nodes. */
export interface Metadata {
  readonly collections: readonly string[];
  readonly permissions: readonly Permission[];
  readonly quality: number;
  /** What MarkLogic calls metadata: strings by key. */
  readonly values: readonly (readonly [key: string, value: string])[];
  /** A serialized prop:properties element. */
  readonly properties?: string;
}

export const NO_METADATA: Metadata = { collections: [], permissions: [], quality: 0, values: [] };

const MAX_URI_LENGTH = 4096;

export const CAPABILITIES: readonly string[] = ["read", "update", "insert", "node-update", "execute"];

/** In decimal. A name always gives the same id, so a document can name a role that does not exist yet. */
export function roleId(name: string): string {
  return String(BigInt(`0x${hash("sha256", name).slice(0, 16)}`));
}

/** `role` is a name, or an id. */
export function permission(role: string | bigint, capability: string): Permission {
  if (!CAPABILITIES.includes(capability)) {
    const known = CAPABILITIES.join(", ");
    throw new CoppiceError(
      "SEC-INVALCAP",
      `${JSON.stringify(capability)} is not a capability. Use one of: ${known}`,
    );
  }
  return { role: typeof role === "string" ? roleId(role) : String(role), capability };
}

export function permissionKey({ role, capability }: Permission): string {
  return `${role} ${capability}`;
}

export function distinctPermissions(permissions: readonly Permission[]): Permission[] {
  return [...new Map(permissions.map((each) => [permissionKey(each), each])).values()];
}

export function checkUri(uri: string): void {
  if (uri === "") throw new CoppiceError("XDMP-URI", "A document's URI cannot be empty");
  if (uri.length > MAX_URI_LENGTH) {
    const start = JSON.stringify(uri.slice(0, 60));
    throw new CoppiceError(
      "XDMP-URI",
      `The URI that starts ${start} is longer than ${MAX_URI_LENGTH} characters`,
    );
  }
}

/** Replacing a document resets everything about it but its properties. */
export function keepingProperties(metadata: Metadata, old: Metadata): Metadata {
  return old.properties === undefined ? metadata : { ...metadata, properties: old.properties };
}
