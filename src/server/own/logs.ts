import { LOG_LEVELS } from "../../database/config/server-properties.ts";
import { readLog } from "../../host/log-reader.ts";
import { json, type Route } from "../route.ts";
import { limitOf, limitSchema } from "./input.ts";
import { arrayOf, choice, described, object, returning, STRING } from "./schema.ts";

const PAGE = 200;

const ENTRY = object({
  time: described(STRING, "In the server's timezone"),
  level: choice(LOG_LEVELS),
  message: STRING,
});

export const logRoute: Route = {
  method: "GET",
  path: "/coppice/v1/logs",
  privilege: "manage-admin",
  parameters: ["after", "limit", "level", "text"],
  doc: "Returns the last entries of the log, oldest first. To follow it, give `next` as `after`.",
  api: {
    parameters: {
      limit: limitSchema(PAGE),
      level: described(choice(LOG_LEVELS), "Only entries of this level, or a more severe one"),
      text: described(STRING, "Only entries that have this text, in any case"),
    },
    replies: returning(object({ entries: arrayOf(ENTRY), next: STRING })),
  },
  handle: async (call) =>
    json(
      await readLog(call.session.folderPath, {
        after: call.parameter("after"),
        limit: limitOf(call.parameter("limit"), PAGE),
        level: call.choice("level", LOG_LEVELS),
        text: call.parameter("text"),
      }),
    ),
};
