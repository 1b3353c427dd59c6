import { databaseNames } from "../../database/config/configuration.ts";
import { whole } from "../../database/config/property.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { limitSchema, MAX_LIMIT } from "../own/input.ts";
import { arrayOf, COUNT, object, returning, STRING } from "../own/schema.ts";
import { json, type Reply, type Route } from "../route.ts";

const PAGE_LENGTH = 100;
/** With 0, only the total is found. */
const LIMIT = { limit: { ...limitSchema(PAGE_LENGTH), minimum: 0 } };
const ENTRY = {
  oneOf: [
    object({ uri: STRING, collections: arrayOf(STRING) }),
    object({ directory: STRING, documents: COUNT }),
  ],
};

export const browseRoutes: readonly Route[] = [
  {
    method: "GET",
    path: "/coppice/v1/database-names",
    privilege: "signed-in",
    isUrgent: true,
    doc: "Names the port's database, and the others for a user who may manage them or evaluate in them.",
    api: { replies: returning(object({ default: STRING, names: arrayOf(STRING) })) },
    handle({ site, user, configuration }: Call): Reply {
      const seesAll = user.has("manage") || user.has("xdbc-eval-in");
      return json({
        default: site.database,
        names: seesAll ? databaseNames(configuration) : [site.database],
      });
    },
  },
  {
    method: "GET",
    path: "/coppice/v1/browse",
    privilege: "rest-reader",
    parameters: ["database", "directory", "collection", "from", "limit"],
    doc: "Lists in the order of their URIs the documents and directories in a directory, or the documents of a collection.",
    api: {
      parameters: LIMIT,
      replies: returning(object({ total: COUNT, entries: arrayOf(ENTRY) }, { next: STRING })),
    },
    async handle(call: Call): Promise<Reply> {
      const [directory, collection, from] = ["directory", "collection", "from"].map((name) =>
        call.parameter(name),
      );
      if (directory && !directory.endsWith("/"))
        throw new HttpError(400, "REST-INVALIDPARAM", "A directory ends in a slash");
      return json(await call.operate("browse", { directory, collection, from, limit: limitOf(call) }));
    },
  },
  {
    method: "GET",
    path: "/coppice/v1/collections",
    privilege: "rest-reader",
    parameters: ["database", "text", "limit"],
    doc: "Lists the collections whose names contain the text, with how many documents each has.",
    api: {
      parameters: LIMIT,
      replies: returning(
        object({ total: COUNT, collections: arrayOf(object({ name: STRING, documents: COUNT })) }),
      ),
    },
    handle: async (call) =>
      json(await call.operate("collections", { text: call.parameter("text") ?? "", limit: limitOf(call) })),
  },
];

function limitOf(call: Call): number {
  return whole(undefined, 0, MAX_LIMIT).read(call.parameter("limit") ?? PAGE_LENGTH, "limit");
}
