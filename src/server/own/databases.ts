import { databaseNamed } from "../../database/config/configuration.ts";
import type { DatabaseStatus } from "../../database/status.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Call } from "../call.ts";
import { json, type Route } from "../route.ts";
import { arrayOf, BOOLEAN, COUNT, described, NUMBER, object, returning, STRING } from "./schema.ts";

const SIZE = {
  documents: COUNT,
  deletedDocuments: described(COUNT, "Old versions that no merge has removed yet"),
  bytes: COUNT,
};

const DATABASE = object({
  name: STRING,
  id: STRING,
  ...SIZE,
  stands: arrayOf(object({ id: COUNT, ...SIZE, merging: BOOLEAN })),
  merges: described(COUNT, "Those that are running"),
  indexes: arrayOf(
    object({
      id: STRING,
      description: STRING,
      property: described(STRING, "The database property that lists it"),
      definition: { type: "object" },
      bytes: COUNT,
      built: described(NUMBER, "The share of the database that it covers, from 0 to 1"),
    }),
  ),
  withdrawn: described(
    arrayOf(object({ code: STRING, message: STRING })),
    "Why indexes could not be built, since the last change",
  ),
});

export const databaseRoutes: readonly Route[] = [
  {
    method: "GET",
    path: "/coppice/v1/databases",
    privilege: "manage",
    isUrgent: true,
    doc: "Returns the size, stands, merges and indexes of every database.",
    api: { replies: returning(object({ databases: arrayOf(DATABASE) })) },
    handle: async (call) =>
      json({ databases: (await call.session.databaseStatuses()).map((each) => shownTo(call, each)) }),
  },
  {
    method: "GET",
    path: "/coppice/v1/databases/:name",
    privilege: "manage",
    isUrgent: true,
    doc: "Returns those of one database.",
    api: { replies: returning(DATABASE) },
    handle: async (call) => json(shownTo(call, await statusOfDatabase(call, call.segments.name as string))),
  },
];

export async function statusOfDatabase(call: Call, idOrName: string): Promise<DatabaseStatus> {
  const name = databaseNamed(call.configuration, idOrName);
  const status = (await call.session.databaseStatuses()).find((each) => each.name === name);
  if (status) return status;
  throw new CoppiceError("XDMP-NOSUCHDB", `The database ${name} has just been deleted`);
}

/** Why an index was refused names a document and quotes it. */
function shownTo({ user }: Call, status: DatabaseStatus): DatabaseStatus {
  if (user.has("manage-admin")) return status;
  return {
    ...status,
    withdrawn: status.withdrawn.map(({ code }) => ({ code, message: "The log has the reason" })),
  };
}
