import { editsOf, parseProperties } from "../../database/config/apply.ts";
import { databaseId, databaseProperties } from "../../database/config/configuration.ts";
import { applyEdits, type Edit, requireSecurityRole } from "../../database/config/edits.ts";
import { defaultsOf } from "../../database/config/property.ts";
import { idOf, kindNamed } from "../../database/config/resources.ts";
import { outlineOf, propertiesOf } from "../../database/config/xml-form.ts";
import { localOf } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf } from "../../model/nodes/outline.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";

const GROUP_NAMESPACE = "http://marklogic.com/xdmp/group";
const DATABASE_NAMESPACE = "http://marklogic.com/xdmp/database";

/** What the admin: library is written on. */
export const configurationFunctions = [
  builtin({
    signature: "xdmp:configuration() as xs:string",
    privilege: "admin-module-read",
    effects: ["non-deterministic", "reads-mutable"],
    doc: "Returns the id, name and properties of every database, as a JSON array. Only coppice has it.",
    run: (context) =>
      JSON.stringify(
        transactionOf(context).configuration.databases.map((database) => ({
          id: String(databaseId(database.name)),
          name: database.name,
          properties: databaseProperties(database),
        })),
      ),
  }),
  builtin({
    signature: "xdmp:configure($json as xs:string) as empty-sequence()",
    privilege: "admin-module-write",
    effects: ["updates"],
    doc: "Applies properties as `coppice config apply --allow-drop` does, when the statement commits. Only coppice has it.",
    run: (context, json: string) =>
      configure(context, editsOf(parseProperties(json), transactionOf(context).snapshot.database)),
  }),
  builtin({
    signature: "xdmp:resources($kind as xs:string, $name as xs:string) as element()*",
    optional: 1,
    privilege: "admin-module-read",
    effects: ["non-deterministic", "reads-mutable"],
    doc: "Returns the properties of each resource of a kind, such as server, in the Management API's XML. With $name, it returns the defaults of a new one. Only coppice has it.",
    run(context, kindName: string, name?: string) {
      const kind = kindNamed(kindName);
      if (kind.isSecurity) context.services.principal.requireRole("security");
      const resources =
        name === undefined
          ? kind.all(transactionOf(context).configuration)
          : [{ ...defaultsOf(kind.table), [kind.identity[0]]: name }];
      const namespace = kind.name === "database" ? DATABASE_NAMESPACE : GROUP_NAMESPACE;
      return resources.map((each) =>
        elementOf(outlineOf(kind.name, { id: idOf(kind, each), ...each }), namespace),
      );
    },
  }),
  builtin({
    signature: "xdmp:edit-resources($edits as element()*) as empty-sequence()",
    privilege: "admin-module-write",
    effects: ["updates"],
    doc: "Saves elements like those of xdmp:resources, without their ids, when the statement commits. One with the attribute deleted is deleted. Only coppice has it.",
    run: (context, edits: readonly XNode[]) => configure(context, edits.map(editOf)),
  }),
];

function editOf(element: XNode): Edit {
  const kind = kindNamed(localOf(element.name));
  const action = element.attributeValue("", "deleted") === undefined ? "save" : "delete";
  return { action, kind: kind.name, properties: propertiesOf(element, kind) };
}

function configure(context: CallContext, edits: readonly Edit[]): void {
  const transaction = transactionOf(context);
  requireSecurityRole(context.services.principal, edits);
  transaction.configure(applyEdits(transaction.configuration, edits, transaction.snapshot.compilePath));
}
