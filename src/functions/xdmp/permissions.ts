import { distinctPermissions, permission, type Permission, permissionKey } from "../../database/metadata.ts";
import { defaultPermissions } from "../../database/security/defaults.ts";
import { directoryOf } from "../../database/security/directory.ts";
import { integerOf } from "../../model/atomic/numbers.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { JsonObject, MutableMap } from "../../model/marklogic-values.ts";
import { SECURITY_NAMESPACE } from "../../model/namespaces.ts";
import { nameId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf } from "../../model/nodes/outline.ts";
import { describeItem } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import { changeFacet, configurationOf, metadataAt, metadataOfNode, setFacet } from "../database-access.ts";

const securityName = (local: string): number => nameId(SECURITY_NAMESPACE, local);

/** From sec:permission elements, or the maps that stand for them. */
export function readPermissions(items: Sequence): Permission[] {
  return distinctPermissions(items.map(readPermission));
}

function readPermission(item: Item): Permission {
  const field = (local: string, key: string): string | undefined =>
    item instanceof MutableMap
      ? item.entries.get(key)?.map(stringOf)[0]
      : isNode(item)
        ? item
            .children()
            .find(({ name }) => name === securityName(local))
            ?.stringValue()
        : undefined;
  const role = field("role-id", "roleId")?.trim() ?? "";
  const capability = field("capability", "capability");
  if (capability !== undefined && /^\d+$/.test(role)) return permission(BigInt(role), capability.trim());
  throw new CoppiceError(
    "SEC-INVALIDPERM",
    `Expected a permission, as xdmp:permission makes, not ${describeItem(item)}`,
  );
}

function permissionItems(permissions: readonly Permission[] = [], form: string = "element"): Item[] {
  if (form === "element" || form === "elements") return permissions.map(permissionElement);
  if (form === "object" || form === "objects") return permissions.map(permissionObject);
  throw new CoppiceError(
    "XDMP-ARG",
    `A permission is an "element" or an "object", not ${JSON.stringify(form)}`,
  );
}

function permissionElement({ role, capability }: Permission): XNode {
  return elementOf(
    ["permission", Object.entries({ capability, "role-id": role })],
    SECURITY_NAMESPACE,
    "sec",
  );
}

function permissionObject({ role, capability }: Permission): JsonObject {
  return JsonObject.of({ capability, roleId: integerOf(BigInt(role)) });
}

export const permissionFunctions = [
  builtin({
    signature:
      "xdmp:permission($role as xs:anyAtomicType, $capability as xs:string, $form as xs:string) as item()",
    optional: 1,
    effects: ["non-deterministic"],
    doc: 'Pairs a role, by name or id, with a capability: as a sec:permission element, or a map if $form is "object".',
    run: (context, role: Item, capability: string, form?: string) => {
      const isId =
        typeof role === "object"
          ? role.family === "integer"
          : typeof role === "number" || typeof role === "bigint";
      // The owner may label documents before their roles are made.
      if (!isId && context.services.principal.user !== undefined)
        directoryOf(configurationOf(context)).role(stringOf(role));
      return permissionItems(
        [permission(isId ? BigInt(stringOf(role)) : stringOf(role), capability)],
        form,
      )[0];
    },
  }),
  builtin({
    signature: "xdmp:default-permissions($uri as xs:string?, $form as xs:string) as item()*",
    optional: 2,
    effects: ["non-deterministic"],
    doc: "Returns the permissions that a new document gets when none is given: the defaults of the user and their roles.",
    run: (context, _uri?: string, form?: string) =>
      permissionItems(defaultPermissions(configurationOf(context), context.services.principal), form),
  }),
  builtin({
    signature: "xdmp:document-get-permissions($uri as xs:string, $form as xs:string) as item()*",
    optional: 1,
    effects: ["reads-database", "non-deterministic"],
    doc: "Returns the permissions of the document at $uri.",
    run: (context, uri: string, form?: string) =>
      permissionItems(metadataAt(context, uri)?.permissions, form),
  }),
  builtin({
    signature: "xdmp:node-permissions($node as node(), $form as xs:string) as item()*",
    optional: 1,
    effects: ["reads-database", "non-deterministic"],
    doc: "Returns the permissions of the document that $node is part of.",
    run: (context, node: XNode, form?: string) =>
      permissionItems(metadataOfNode(context, node)?.permissions, form),
  }),
  builtin({
    signature:
      "xdmp:document-set-permissions($uri as xs:string, $permissions as item()*) as empty-sequence()",
    effects: ["updates", "reads-mutable"],
    doc: "Replaces all of a document's permissions.",
    run: (context, uri: string, items: Sequence) =>
      setFacet(context, uri, "permissions", readPermissions(items)),
  }),
  builtin({
    signature:
      "xdmp:document-add-permissions($uri as xs:string, $permissions as item()*) as empty-sequence()",
    effects: ["updates", "reads-mutable"],
    doc: "Adds to a document's permissions.",
    run: (context, uri: string, items: Sequence) => {
      const added = readPermissions(items);
      changeFacet(context, uri, "permissions", (old) => distinctPermissions([...old, ...added]));
    },
  }),
  builtin({
    signature:
      "xdmp:document-remove-permissions($uri as xs:string, $permissions as item()*) as empty-sequence()",
    effects: ["updates", "reads-mutable"],
    doc: "Removes these permissions from a document.",
    run: (context, uri: string, items: Sequence) => {
      const removed = readPermissions(items).map(permissionKey);
      changeFacet(context, uri, "permissions", (old) =>
        old.filter((each) => !removed.includes(permissionKey(each))),
      );
    },
  }),
];
