// What the batchers of MarkLogic's clients ask for. They go through a database forest by forest, so it has just one.
import { resourceId } from "../../database/config/configuration.ts";
import { EFFECTIVE_VERSION } from "../../functions/xdmp/environment.ts";
import type { Call } from "../call.ts";
import { json, type Route } from "../route.ts";
import { getAndPost, QUERY_PARAMETERS, queryInputOf } from "./parameters.ts";

const PARAMETERS = [...QUERY_PARAMETERS, "q", "structuredQuery"];
const BATCH_SIZES = { defaultDocBatchSize: 1000, maxUriBatchSize: 100_000, maxDocToUriBatchRatio: 100 };

export const movementRoutes: readonly Route[] = [
  {
    method: "GET",
    path: "/v1/internal/effective-version",
    privilege: "rest-reader",
    parameters: ["database"],
    doc: "Gives xdmp:effective-version. Without it, a batcher pages by position, and misses URIs if it deletes.",
    handle: () => ({ headers: { "Content-Type": "text/plain" }, body: String(EFFECTIVE_VERSION) }),
  },
  ...getAndPost(
    "/v1/internal/forestinfo",
    PARAMETERS,
    "Tells a batcher where to connect, and translates its query.",
    async (call) => {
      const forests = [forestOf(call)];
      if (call.request.method !== "POST" && !call.query.has("q") && !call.query.has("structuredQuery"))
        return json(forests);
      const ctsquery: unknown = JSON.parse(await call.operate("translateQuery", await queryInputOf(call)));
      return json({ forests, query: { ctsquery }, ...BATCH_SIZES });
    },
  ),
  ...getAndPost(
    "/v1/internal/uris",
    [...PARAMETERS, "filtered", "forest-name", "start", "after", "pageLength"],
    "Lists the URIs that match a query, in order, from after a given one.",
    async (call) => {
      const [start, length] = [call.wholeNumber("start") || 1, call.wholeNumber("pageLength") ?? 10];
      await call.operate("listUris", {
        ...(await queryInputOf(call)),
        start,
        length,
        after: call.parameter("after"),
      });
      return {};
    },
  ),
];

/** The host is the one that the client has reached, as the machine's own name may not lead to the server. */
function forestOf(call: Call): object {
  const { database } = call;
  const host = URL.parse(`http://${call.header("host")}`)?.hostname;
  return { id: resourceId("forest", database), name: database, database, host, updatesAllowed: "all" };
}
