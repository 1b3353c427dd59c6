import { readOptionsOf, TRANSFORM_PARAMETERS, transformOf } from "../documents/parameters.ts";
import type { Call } from "../call.ts";
import { restReply } from "../extensions/reply.ts";
import type { Reply, Route } from "../route.ts";
import { movementRoutes } from "./movement-routes.ts";
import { optionsRoutes } from "./options-routes.ts";
import { getAndPost, QUERY_PARAMETERS, queryInputOf, scopeOf, wantsDocuments } from "./parameters.ts";

const PAGED = [...QUERY_PARAMETERS, ...TRANSFORM_PARAMETERS, "start", "pageLength", "view"];

export const searchRoutes: readonly Route[] = [
  ...getAndPost(
    "/v1/search",
    [...PAGED, "q", "structuredQuery", "category"],
    "Searches with a string, structured, cts or combined query.",
    (call) => search(call, call.choices("view", ["all", "results", "facets", "metadata", "uris", "none"])),
  ),
  ...getAndPost("/v1/qbe", [...PAGED, "query", "category"], "Searches with a query by example.", (call) =>
    search(
      call,
      call.choices("view", [
        "all",
        "result",
        "results",
        "facets",
        "metadata",
        "none",
        "validate",
        "structured",
      ]),
    ),
  ),
  {
    method: "DELETE",
    path: "/v1/search",
    privilege: "rest-writer",
    parameters: ["database", "txid", "collection", "directory"],
    doc: "Deletes the documents of a collection or a directory. With neither, it deletes all, which needs rest-admin.",
    async handle(call: Call): Promise<Reply> {
      const scope = scopeOf(call);
      if (scope.collections.length === 0 && scope.directory === undefined) call.user.require("rest-admin");
      await call.operate("deleteMatches", scope);
      return {};
    },
  },
  {
    method: "GET",
    path: "/v1/values",
    privilege: "rest-reader",
    parameters: ["database", "options", "format"],
    doc: "Lists the values and tuples that options define.",
    async handle(call: Call): Promise<Reply> {
      const input = await queryInputOf(call);
      const suffix = input.options === undefined ? "" : `?options=${encodeURIComponent(input.options)}`;
      const names = await call.operate("valuesNames", input);
      const values = names.map((name) => ({ name, uri: `/v1/values/${encodeURIComponent(name)}${suffix}` }));
      return restReply(call, { "values-list": { values } });
    },
  },
  ...getAndPost(
    "/v1/values/:name",
    [...PAGED, "q", "structuredQuery", "limit", "direction", "frequency", "aggregate"],
    "Reads the values or tuples of lexicons, and their aggregates.",
    values,
  ),
  ...getAndPost(
    "/v1/suggest",
    [...QUERY_PARAMETERS, "partial-q", "q", "limit", "cursor-position"],
    "Suggests how a term may go on.",
    async (call) => {
      const [limit, cursor] = ["limit", "cursor-position"].map((name) => call.wholeNumber(name));
      await call.operate("suggestions", {
        ...(await queryInputOf(call)),
        text: call.parameter("partial-q") ?? "",
        limit,
        cursor,
      });
      return {};
    },
  ),
  ...optionsRoutes,
  ...movementRoutes,
];

async function search(call: Call, views: readonly string[]): Promise<Reply> {
  const database = call.parameter("database");
  await call.operate("search", {
    ...(await queryInputOf(call)),
    views,
    start: call.wholeNumber("start"),
    length: call.wholeNumber("pageLength"),
    transform: transformOf(call),
    read: wantsDocuments(call) ? readOptionsOf(call) : undefined,
    linkSuffix: database === undefined ? "" : `&database=${encodeURIComponent(database)}`,
  });
  return {};
}

async function values(call: Call): Promise<Reply> {
  const frequency = call.choice("frequency", ["item", "fragment"]);
  const direction = call.choice("direction", ["ascending", "descending"]);
  await call.operate("values", {
    ...(await queryInputOf(call)),
    name: call.segments.name ?? "",
    view: call.choice("view", ["all", "values", "aggregate"]),
    limit: call.wholeNumber("limit"),
    start: call.wholeNumber("start"),
    length: call.wholeNumber("pageLength"),
    overrides: [direction, frequency && `${frequency}-frequency`].filter((option) => option !== undefined),
    aggregates: call.query.has("aggregate") ? call.query.getAll("aggregate") : undefined,
    transform: transformOf(call),
  });
  return {};
}
