import {
  databaseId,
  databaseNamed,
  databaseNames,
  requireDatabase,
} from "../../database/config/configuration.ts";
import { StoredBlock } from "../../database/stored-block.ts";
import { triggersDatabaseOf } from "../../database/triggers/defined.ts";
import { BUILT_IN_MIMETYPES, type Mimetype, mimetypeOf } from "../../formats/mimetypes.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf } from "../../model/nodes/outline.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { configurationOf } from "../database-access.ts";

const MIMETYPES_NAMESPACE = "http://marklogic.com/xdmp/mimetypes";

export const databaseFunctions = [
  builtin({
    signature: "xdmp:database($name as xs:string) as xs:unsignedLong",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the id of the database with that name, or of the statement's own.",
    run: ({ services }, name?: string) => {
      const { configuration, database } = services.surroundings.snapshot();
      return databaseId(requireDatabase(configuration, name ?? database).name);
    },
  }),
  builtin({
    signature: "xdmp:database-name($id as xs:unsignedLong) as xs:string",
    effects: ["reads-database"],
    doc: "Returns the name of the database with that id.",
    run: (context, id: Integer) => databaseNamed(configurationOf(context), String(id)),
  }),
  builtin({
    signature: "xdmp:databases() as xs:unsignedLong*",
    effects: ["reads-database"],
    doc: "Returns the ids of all databases.",
    run: (context) => databaseNames(configurationOf(context)).map(databaseId),
  }),
  builtin({
    signature: "xdmp:triggers-database($id as xs:unsignedLong) as xs:unsignedLong",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the id of the database that holds the triggers of that one, or of the statement's own; 0 if there is none.",
    run({ services }, id?: Integer) {
      const { configuration, database } = services.surroundings.snapshot();
      const name = triggersDatabaseOf(configuration, databaseNamed(configuration, String(id ?? database)));
      return name === undefined ? 0 : databaseId(name);
    },
  }),
  builtin({
    signature: "xdmp:node-database($node as node()) as xs:unsignedLong?",
    effects: [],
    doc: "Returns the id of the database that the node is stored in.",
    run: (_, { table: { origin } }: XNode) =>
      origin instanceof StoredBlock ? databaseId(origin.view.snapshot.database) : undefined,
  }),
  builtin({
    signature: "xdmp:modules-database() as xs:unsignedLong",
    effects: ["reads-database"],
    doc: "Returns the id of the database that modules come from, or 0 for the file system.",
    run: ({ services }) => {
      const { database } = services.surroundings.modules;
      return database === undefined ? 0 : databaseId(database);
    },
  }),
  builtin({
    signature: "xdmp:modules-root() as xs:string",
    effects: ["reads-database"],
    doc: "Returns the folder or URI that the paths of modules start from, with a slash at its end.",
    run: ({ services }) => services.surroundings.modules.root.replace(/\/?$/, "/"),
  }),
  builtin({
    signature: "xdmp:uri-content-type($uri as xs:string) as xs:string",
    effects: ["reads-database"],
    doc: "Returns the media type that the URI's extension stands for.",
    run: (context, uri: string) => mimetypeOf(uri, configuredMimetypes(context)).name,
  }),
  builtin({
    signature: "xdmp:uri-format($uri as xs:string) as xs:string",
    effects: ["reads-database"],
    doc: "Returns the format that the URI's extension stands for: xml, json, text or binary.",
    run: (context, uri: string) => mimetypeOf(uri, configuredMimetypes(context)).format,
  }),
  builtin({
    signature: "xdmp:mimetypes() as element()*",
    effects: ["non-deterministic"],
    doc: "Returns an mt:mimetype element for each configured mimetype, and then for each built-in one.",
    run: (context) => [...configuredMimetypes(context), ...BUILT_IN_MIMETYPES].map(mimetypeElement),
  }),
];

export function configuredMimetypes(context: CallContext): readonly Mimetype[] {
  return configurationOf(context).server.mimetype ?? [];
}

function mimetypeElement({ name, extension, format }: Mimetype): XNode {
  const parts = Object.entries({ name, extensions: extension.join(" "), format });
  return elementOf(["mimetype", parts], MIMETYPES_NAMESPACE, "mt");
}
