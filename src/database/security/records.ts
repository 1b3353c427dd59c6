import { hash } from "node:crypto";
import { list, oneOf, record, secret, text, type ValuesOf } from "../config/property.ts";
import { CAPABILITIES } from "../metadata.ts";

const KIND = oneOf(["execute", "uri"], "execute");

export const PERMISSIONS = list(record({ "role-name": text(), capability: oneOf(CAPABILITIES) }));

/** `permission` and `collection` are the defaults for new documents. */
const USER_OR_ROLE = {
  description: text(""),
  role: list(text()),
  permission: PERMISSIONS,
  collection: list(text()),
};

/** The properties of each kind of record, as in the Management API's JSON. */
export const SECURITY_PROPERTIES = {
  user: { "user-name": text(), password: secret(), ...USER_OR_ROLE },
  role: {
    "role-name": text(),
    ...USER_OR_ROLE,
    privilege: list(record({ "privilege-name": text(""), action: text(""), kind: KIND })),
  },
  privilege: { "privilege-name": text(), action: text(), kind: KIND, role: list(text()) },
  amp: {
    "local-name": text(),
    namespace: text(""),
    "document-uri": text(),
    /** Empty for a module in a file. */
    "modules-database": text(""),
    role: list(text()),
  },
  "protected-collection": { collection: text(), permission: PERMISSIONS },
};

export type SecurityKind = keyof typeof SECURITY_PROPERTIES;

export type PropertiesOf<Kind extends SecurityKind> = ValuesOf<(typeof SECURITY_PROPERTIES)[Kind]>;

export type NamedPermission = ReturnType<typeof PERMISSIONS.read>[number];
export type User = Omit<PropertiesOf<"user">, "password"> & { readonly digest?: string };
export type Role = PropertiesOf<"role">;
/** Which roles have it is kept with the roles. */
export type Privilege = Omit<PropertiesOf<"privilege">, "role">;
export type Amp = PropertiesOf<"amp">;
export type ProtectedCollection = PropertiesOf<"protected-collection">;

export interface Security {
  readonly user: readonly User[];
  readonly role: readonly Role[];
  readonly privilege: readonly Privilege[];
  readonly amp: readonly Amp[];
  readonly "protected-collection": readonly ProtectedCollection[];
}

export const REALM = "public";

/** What is stored in place of a password: the secret of HTTP digest authentication. */
export function passwordDigest(user: string, password: string): string {
  return hash("md5", `${user}:${REALM}:${password}`);
}
