import { databaseNames } from "../../database/config/configuration.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { json, type Route } from "../route.ts";

const MAX_LIMIT = 1000;

export const browseRoutes: readonly Route[] = [
  {
    method: "GET",
    path: "/coppice/v1/database-names",
    privilege: "signed-in",
    isUrgent: true,
    doc: "Names the port's database, and the others for a user who may manage them or evaluate in them.",
    handle({ site, user, configuration }) {
      const seesAll = user.has("manage") || user.has("xdbc-eval-in");
      return json({ default: site.database, names: seesAll ? databaseNames(configuration) : [site.database] });
    },
  },
  {
    method: "GET",
    path: "/coppice/v1/browse",
    privilege: "rest-reader",
    parameters: ["database", "directory", "collection", "from", "limit"],
    doc: "Lists in the order of their URIs the documents and directories in a directory, or the documents of a collection.",
    async handle(call) {
      const [directory, collection, from] = ["directory", "collection", "from"].map((name) => call.parameter(name));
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
    handle: async (call) =>
      json(await call.operate("collections", { text: call.parameter("text") ?? "", limit: limitOf(call) })),
  },
];

function limitOf(call: Call): number {
  const limit = call.wholeNumber("limit") ?? 100;
  if (limit <= MAX_LIMIT) return limit;
  throw new HttpError(400, "REST-INVALIDPARAM", `The parameter limit is at most ${MAX_LIMIT}`);
}
