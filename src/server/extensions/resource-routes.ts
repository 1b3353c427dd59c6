import type { Call } from "../call.ts";
import { prefixed } from "../documents/parameters.ts";
import { withBody } from "../documents/spool.ts";
import { DATA_PARAMETERS, type Method, type Reply, type Route } from "../route.ts";
import { libraryOf } from "./library.ts";

export const resourceRoutes: readonly Route[] = (["GET", "POST", "PUT", "DELETE"] as const).map((method) => ({
  method,
  path: "/v1/resources/:name",
  privilege: method === "GET" ? "rest-reader" : "rest-writer",
  parameters: [...DATA_PARAMETERS, "format", "rs:"],
  doc: `Calls the function for ${method} of an installed resource.`,
  handle: (call) => callResource(call, method),
}));

async function callResource(call: Call, method: Method): Promise<Reply> {
  const { name = "" } = call.segments;
  const input = {
    library: libraryOf(call),
    name,
    method,
    parameters: prefixed(call, "rs:"),
    accept: call.header("accept"),
  };
  if (method === "GET") await call.operate("readResource", input);
  else if (method === "DELETE") await call.operate("changeResource", input);
  else await withBody(call, (body) => call.operate("changeResource", { ...input, body }));
  return {};
}
