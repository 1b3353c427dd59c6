// Who is running, and what users, roles and privileges there are.
import { databaseId, databaseNamed } from "../../database/config/configuration.ts";
import { roleId } from "../../database/metadata.ts";
import { type Directory, directoryOf, missing, userId } from "../../database/security/directory.ts";
import { principalOf } from "../../database/security/principal.ts";
import type { Privilege } from "../../database/security/records.ts";
import type { Properties } from "../../database/config/property.ts";
import { requireResource, resourceId } from "../../database/security/resources.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { configurationOf } from "../database-access.ts";

const AMP =
  "$namespace as xs:string, $local-name as xs:string, $document-uri as xs:string, $database as xs:unsignedLong";

type AmpKey = [namespace: string, local: string, uri: string, database: Integer];

/** The answer changes with the user, so it is never kept from one call to the next. */
const row = (definition: Omit<Builtin, "effects">): Builtin =>
  builtin({ ...definition, effects: ["non-deterministic"] });

export const userFunctions = [
  row({
    signature: "xdmp:get-current-user() as xs:string",
    doc: 'Returns the name of the user that the code runs as. For the command and the library it is "admin".',
    run: ({ services }) => services.principal.name,
  }),
  row({
    signature: "xdmp:get-current-userid() as xs:unsignedLong",
    doc: "Returns the id of the user that the code runs as.",
    run: ({ services }) => BigInt(services.principal.id),
  }),
  row({
    signature: "xdmp:get-current-roles() as xs:unsignedLong*",
    doc: "Returns the ids of the current user's roles, with those that are inherited or lent by an amp.",
    run: ({ services }) => idsOf(services.principal.roles),
  }),
  row({
    signature: "xdmp:user($name as xs:string) as xs:unsignedLong",
    doc: "Returns the id of a user.",
    run(context, name: string) {
      if (name !== context.services.principal.name) directory(context).user(name);
      return BigInt(userId(name));
    },
  }),
  row({
    signature: "xdmp:role($name as xs:string) as xs:unsignedLong",
    doc: "Returns the id of a role.",
    run: (context, name: string) => BigInt(roleId(directory(context).role(name)["role-name"])),
  }),
  row({
    signature: "xdmp:role-name($id as xs:unsignedLong) as xs:string",
    doc: "Returns the name of the role with that id.",
    run: (context, id: Integer) =>
      directory(context).roleName(String(id)) ?? missing("SEC-ROLEDNE", `role with the id ${id}`),
  }),
  row({
    signature: "xdmp:privilege($action as xs:string, $kind as xs:string) as xs:unsignedLong",
    doc: 'Returns the id of a privilege, whose $kind is "execute" or "uri".',
    run: (context, action: string, kind: string) =>
      BigInt(resourceId("privilege", directory(context).privilege(action, kind))),
  }),
  row({
    signature: `xdmp:amp(${AMP}) as xs:unsignedLong`,
    doc: "Returns the id of an amp. The database 0 is the file system.",
    run: (context, ...key: AmpKey) => BigInt(resourceId("amp", ampAt(context, key))),
  }),
  row({
    signature: "xdmp:user-roles($name as xs:string) as xs:unsignedLong*",
    doc: "Returns the ids of a user's roles, with those that are inherited. For another user it needs the privilege xdmp-user-roles.",
    run: userRoles,
  }),
  row({
    signature: "xdmp:userid-roles($id as xs:unsignedLong) as xs:unsignedLong*",
    doc: "Like xdmp:user-roles, for a user's id.",
    run(context, id: Integer) {
      const { principal } = context.services;
      const isOwn = String(id) === principal.id;
      return userRoles(
        context,
        isOwn ? principal.name : directory(context).userWithId(String(id))["user-name"],
      );
    },
  }),
  row({
    signature: "xdmp:role-roles($name as xs:string) as xs:unsignedLong*",
    privilege: "xdmp-role-roles",
    doc: "Returns the ids of all the roles that a role inherits.",
    run: (context, name: string) => idsOf(directory(context).inherited(directory(context).role(name).role)),
  }),
  row({
    signature: "xdmp:privilege-roles($action as xs:string, $kind as xs:string) as xs:unsignedLong*",
    privilege: "xdmp-privilege-roles",
    doc: "Returns the ids of the roles that were given a privilege.",
    run: (context, action: string, kind: string) =>
      idsOf(directory(context).rolesWith(directory(context).privilege(action, kind))),
  }),
  row({
    signature: `xdmp:amp-roles(${AMP}) as xs:unsignedLong*`,
    privilege: "xdmp-amp-roles",
    doc: "Returns the ids of the roles that an amp lends, with those that they inherit.",
    run: (context, ...key: AmpKey) =>
      idsOf(directory(context).inherited(ampAt(context, key).role as string[])),
  }),
  row({
    signature: "xdmp:security-database($database as xs:unsignedLong) as xs:unsignedLong",
    optional: 1,
    doc: "Returns the id of the database Security, which serves every database.",
    run: () => databaseId("Security"),
  }),
  builtin({
    signature: "xdmp:can-grant-roles($roles as xs:string*) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Raises SEC-PRIV unless the user has the role security, and SEC-ROLEDNE for a role that does not exist.",
    run(context, roles: readonly string[]) {
      context.services.principal.requireRole("security");
      directory(context).inherited(roles);
    },
  }),
  ...["", "passive-"].flatMap((prefix) => [
    row({
      signature: `xdmp:${prefix}has-privilege($actions as xs:string*, $kind as xs:string) as xs:boolean`,
      doc: 'Returns whether the user has any of these privileges, whose $kind is "execute" or "uri".',
      run: ({ services }, actions: readonly string[], kind: string) =>
        services.principal.hasAny(actions, kindOf(kind)),
    }),
    builtin({
      signature: `xdmp:${prefix}security-assert($actions as xs:string*, $kind as xs:string) as empty-sequence()`,
      effects: ["side-effect"],
      doc: "Raises SEC-PRIV unless the user has at least one of these privileges.",
      run: ({ services }, actions: readonly string[], kind: string) =>
        services.principal.requireAny(actions, kindOf(kind)),
    }),
  ]),
];

function directory(context: CallContext): Directory {
  return directoryOf(configurationOf(context));
}

function idsOf(roles: Iterable<string>): bigint[] {
  return Array.from(roles, (name) => BigInt(roleId(name)));
}

function userRoles(context: CallContext, name: string): bigint[] {
  const { principal } = context.services;
  const isOwn = name === principal.name;
  if (!isOwn) principal.require("xdmp-user-roles");
  return idsOf(principalOf(configurationOf(context), isOwn ? principal.user : name).roles);
}

function kindOf(kind: string): Privilege["kind"] {
  if (kind === "execute" || kind === "uri") return kind;
  throw new CoppiceError("XDMP-ARG", `A privilege's kind is "execute" or "uri", not ${JSON.stringify(kind)}`);
}

function ampAt(context: CallContext, [namespace, local, uri, database]: AmpKey): Properties {
  const configuration = configurationOf(context);
  return requireResource(configuration, "amp", {
    namespace,
    "local-name": local,
    "document-uri": uri,
    "modules-database": database === 0 ? "" : databaseNamed(configuration, String(database)),
  });
}
