import { applyProperties, parseProperties } from "../../database/config/apply.ts";
import { databaseId, databaseProperties } from "../../database/config/configuration.ts";
import { builtin } from "../../xquery/builtin.ts";
import { transactionOf } from "../database-access.ts";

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
    run(context, json: string) {
      const transaction = transactionOf(context);
      const { database, compilePath } = transaction.snapshot;
      const given = parseProperties(json);
      transaction.configure(
        applyProperties(transaction.configuration, given, database, compilePath).configuration,
      );
    },
  }),
];
