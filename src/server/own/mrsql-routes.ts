import { connectionsOf } from "../../database/config/connection.ts";
import { json, type Route } from "../route.ts";
import { limitSchema } from "./input.ts";
import { arrayOf, BOOLEAN, choice, described, type JsonSchema, object, returning, STRING } from "./schema.ts";

const PATH = "/coppice/v1/mrsql";
const PREVIEW_ROWS = 20;

const SOURCE = {
  connection: described(STRING, "The name of one that an administrator has configured"),
  query: STRING,
};
const READING = {
  params: { type: ["array", "object"] },
  decimals: choice(["exact", "nearest", "string"]),
  timezone: STRING,
};
const FUNCTION = described(STRING, "The text of a JavaScript function");

const PREVIEW = object(SOURCE, { ...READING, limit: limitSchema(PREVIEW_ROWS) });
const RUN = object(SOURCE, {
  ...READING,
  map: FUNCTION,
  combine: FUNCTION,
  reduce: FUNCTION,
  output: choice(["json", "jsonl"]),
});

const keysOf = (schema: JsonSchema): string[] => Object.keys(schema.properties as object);

export const mrsqlRoutes: readonly Route[] = [
  {
    method: "GET",
    path: `${PATH}/connections`,
    privilege: "coppice-mrsql",
    doc: "Lists the connections that a job can name.",
    api: { replies: returning(object({ connections: arrayOf(object({ name: STRING, system: STRING })) })) },
    handle: (call) =>
      json({
        connections: connectionsOf(call.configuration).map((each) => ({
          name: each["connection-name"],
          system: each.driver.split(":")[0],
        })),
      }),
  },
  {
    method: "POST",
    path: `${PATH}/preview`,
    privilege: "coppice-mrsql",
    doc: "Returns the first rows of a query, as a job's map would get them.",
    api: { body: PREVIEW, replies: returning(object({ rows: arrayOf({ type: "object" }), more: BOOLEAN })) },
    handle: async (call) => (await import("./mrsql.ts")).preview(call, keysOf(PREVIEW), PREVIEW_ROWS),
  },
  {
    method: "POST",
    path: `${PATH}/run`,
    privilege: "coppice-mrsql",
    doc: "Runs a job and streams its output. One with functions needs the privilege coppice-javascript too.",
    api: { body: RUN, replies: { ...returning({}), "application/jsonl": STRING } },
    handle: async (call) => (await import("./mrsql.ts")).run(call, keysOf(RUN)),
  },
];
