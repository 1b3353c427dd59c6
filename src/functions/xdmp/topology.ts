// Groups and forests, which programs ask for on their way to something else. There is one group, and forests are only names.
import { GROUP } from "../../database/config/app-server.ts";
import {
  databaseId,
  databaseNamed,
  databaseProperties,
  requireDatabase,
  resourceId,
} from "../../database/config/configuration.ts";
import type { DatabaseProperties } from "../../database/config/database-properties.ts";
import { FORESTS } from "../../database/config/forest.ts";
import { HOST_ID } from "../../database/config/group.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { configurationOf, metadataAt } from "../database-access.ts";
import { checkHost, serverId, serverNames } from "./servers.ts";

const groupId = (): bigint => resourceId("group", GROUP);
const forestId = (name: string): bigint => resourceId("forest", name);

export const topologyFunctions = [
  builtin({
    signature: "xdmp:group($name as xs:string) as xs:unsignedLong",
    optional: 1,
    effects: [],
    doc: "Returns the id of the group. There is one, named Default.",
    run: (_, name: string = GROUP) => (checkGroup(name), groupId()),
  }),
  builtin({
    signature: "xdmp:groups() as xs:unsignedLong*",
    effects: [],
    doc: "Returns the ids of all groups. There is one.",
    run: () => [groupId()],
  }),
  builtin({
    signature: "xdmp:group-name($group as xs:unsignedLong) as xs:string",
    optional: 1,
    effects: [],
    doc: "Returns the name of the group, Default.",
    run: (_, group?: Integer) => (checkGroup(group), GROUP),
  }),
  builtin({
    signature: "xdmp:group-hosts($group as xs:unsignedLong) as xs:unsignedLong*",
    optional: 1,
    effects: [],
    doc: "Returns the ids of the group's hosts. There is one.",
    run: (_, group?: Integer) => (checkGroup(group), [HOST_ID]),
  }),
  builtin({
    signature: "xdmp:group-servers($group as xs:unsignedLong) as xs:unsignedLong*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the ids of all servers.",
    run: (context, group?: Integer) => (checkGroup(group), serverNames(context).map(serverId)),
  }),
  builtin({
    signature: "xdmp:forest($name as xs:string) as xs:unsignedLong",
    effects: ["reads-database"],
    doc: "Returns the id of the forest with that name. A forest is only a name: documents are in none.",
    run: (context, name: string) => forestId(forestName(context, name)),
  }),
  builtin({
    signature: "xdmp:forests() as xs:unsignedLong*",
    effects: ["reads-database"],
    doc: "Returns the ids of all forests.",
    run: (context) => forestNames(context).map(forestId),
  }),
  builtin({
    signature: "xdmp:forest-name($forest as xs:unsignedLong) as xs:string",
    effects: ["reads-database"],
    doc: "Returns the name of the forest with that id.",
    run: (context, forest: Integer) => forestName(context, forest),
  }),
  builtin({
    signature: "xdmp:forest-host($forest as xs:unsignedLong) as xs:unsignedLong",
    effects: ["reads-database"],
    doc: "Returns the id of the host, which has every forest.",
    run: (context, forest: Integer) => (forestName(context, forest), HOST_ID),
  }),
  builtin({
    signature: "xdmp:host-forests($host as xs:unsignedLong) as xs:unsignedLong*",
    effects: ["reads-database"],
    doc: "Returns the ids of all forests.",
    run: (context, host: Integer) => (checkHost(host), forestNames(context).map(forestId)),
  }),
  builtin({
    signature:
      "xdmp:database-forests($database as xs:unsignedLong, $replicas as xs:boolean) as xs:unsignedLong*",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the ids of the forests that the database lists. By default it lists one, with its own name.",
    run: (context, database: Integer) => propertiesOf(context, database).forest.map(forestId),
  }),
  builtin({
    signature: "xdmp:document-forest($uri as xs:string, $forests as xs:unsignedLong*) as xs:unsignedLong?",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the id of the database's first forest, if there is a document at the URI, and any $forests include that one.",
    run(context, uri: string, among: readonly Integer[] = []) {
      const id = propertiesOf(context, undefined).forest.map(forestId).at(0);
      return metadataAt(context, uri) && (among.length === 0 || among.some((each) => each === id))
        ? id
        : undefined;
    },
  }),
  builtin({
    signature:
      "xdmp:document-assign($uri as xs:string, $count as xs:positiveInteger, $policy as xs:string) as xs:positiveInteger",
    optional: 1,
    effects: [],
    doc: "Returns the position of a document's forest among $count of them. It is 1, as all documents count as being in the first.",
    run: () => 1,
  }),
  builtin({
    signature: "xdmp:schema-database($database as xs:unsignedLong) as xs:unsignedLong",
    optional: 1,
    effects: ["reads-database"],
    doc: "Returns the id of the database's schema-database, or 0 if it has none.",
    run: (context, database?: Integer) => {
      const name = propertiesOf(context, database)["schema-database"];
      return name === "" ? 0 : databaseId(name);
    },
  }),
];

function checkGroup(which: string | Integer = GROUP): void {
  if (which === GROUP || which === groupId()) return;
  throw new CoppiceError("XDMP-NOSUCHGROUP", `There is no group ${which}, only ${GROUP}`);
}

function forestNames(context: CallContext): string[] {
  return FORESTS.all(configurationOf(context)).map((forest) => String(forest["forest-name"]));
}

export function forestName(context: CallContext, which: string | Integer): string {
  const name = forestNames(context).find((each) => each === which || forestId(each) === which);
  if (name === undefined) throw new CoppiceError("XDMP-NOSUCHFOREST", `There is no forest ${which}`);
  return name;
}

function propertiesOf({ services }: CallContext, id: Integer | undefined): DatabaseProperties {
  const { configuration, database } = services.surroundings.snapshot();
  return databaseProperties(
    requireDatabase(configuration, id === undefined ? database : databaseNamed(configuration, String(id))),
  );
}
