// What a forest holds: the first of a database has all its stands, and any other has none.
import { databaseId, databaseNames, resourceId } from "../../database/config/configuration.ts";
import { HOST_ID } from "../../database/config/group.ts";
import { isObject } from "../../database/config/property.ts";
import { outlineOf, pluralOf } from "../../database/config/xml-form.ts";
import type { StandState } from "../../database/manifest.ts";
import type { Snapshot } from "../../database/snapshot.ts";
import { parseDocument } from "../../formats/parse.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { camelCase } from "../../model/name-case.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf } from "../../model/nodes/outline.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { configurationOf } from "../database-access.ts";
import { forestName } from "./topology.ts";

const NAMESPACE = "http://marklogic.com/xdmp/status/forest";

interface Forest {
  readonly name: string;
  /** That of the database which lists it. */
  readonly snapshot: Snapshot | undefined;
  readonly stands: readonly StandState[];
}

/** By the names of its elements. A list is named for its members. */
type Report = Readonly<Record<string, unknown>>;

export const forestReportFunctions = [
  ...rowsOf("forest-status", statusOf, {
    signature: "xdmp:forest-status($forests as xs:unsignedLong*) as node()*",
    privilege: "status",
    doc: "Returns each forest's id, name, state, host-id, database-id, stands and whether it is reindexing.",
  }),
  ...rowsOf("forest-counts", countsOf, {
    signature:
      "xdmp:forest-counts($forests as xs:unsignedLong*, $show as xs:string*, $options as xs:string*) as node()*",
    optional: 2,
    privilege: "counts",
    doc: "Returns each forest's document-count, and the active and deleted documents of each stand. All of it is always shown.",
  }),
];

function rowsOf(
  name: string,
  describe: (forest: Forest) => Report,
  row: Omit<Builtin, "run" | "effects">,
): Builtin[] {
  return ([false, "only"] as const).map((javascript) =>
    builtin({
      ...row,
      javascript,
      effects: ["non-deterministic"],
      run: (context, ids: readonly Integer[]) =>
        ids.map((id) => {
          const forest = forestOf(context, id);
          const report = {
            "forest-id": String(resourceId("forest", forest.name)),
            "forest-name": forest.name,
            "current-time": new Date().toISOString(),
            ...describe(forest),
          };
          return javascript ? objectNode(report) : elementOf(outlineOf(name, report), NAMESPACE);
        }),
    }),
  );
}

function forestOf(context: CallContext, id: Integer): Forest {
  const name = forestName(context, id);
  const snapshot = databaseNames(configurationOf(context))
    .map((database) => context.services.surroundings.snapshot(database))
    .find(({ properties }) => properties.forest.includes(name));
  return { name, snapshot, stands: snapshot?.properties.forest[0] === name ? snapshot.states : [] };
}

function statusOf({ snapshot, stands }: Forest): Report {
  return {
    state: snapshot ? "open" : "unmounted",
    "host-id": String(HOST_ID),
    "database-id": snapshot && String(databaseId(snapshot.database)),
    stand: stands.map(({ id }) => ({ "stand-id": String(id), "stand-kind": "Active" })),
    reindexing: stands.length > 0 && snapshot?.builtIndexes.length !== snapshot?.indexes.length,
  };
}

function countsOf({ stands }: Forest): Report {
  const active = ({ documentCount, deletedCount }: StandState): number => documentCount - deletedCount;
  const counts = stands.map((stand) => ({
    "stand-id": String(stand.id),
    "active-fragment-count": active(stand),
    "nascent-fragment-count": 0,
    "deleted-fragment-count": stand.deletedCount,
  }));
  return { "stand-counts": counts, "document-count": stands.reduce((sum, stand) => sum + active(stand), 0) };
}

function objectNode(report: Report): XNode {
  const renamed = (_: string, value: unknown): unknown =>
    isObject(value)
      ? Object.fromEntries(
          Object.entries(value).map(([key, member]) => [
            camelCase(Array.isArray(member) ? pluralOf(key) : key),
            member,
          ]),
        )
      : value;
  return parseDocument(JSON.stringify(report, renamed), "json").children()[0];
}
