import type { QueryInput } from "../../evaluator/operations/search/settings.ts";
import { decodeText } from "../../formats/encoding.ts";
import { mediaTypeOf, parameterOf } from "../../formats/media-types.ts";
import { readParts } from "../../formats/multipart-reader.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { libraryOf } from "../extensions/library.ts";
import { DATA_PARAMETERS, type Reply, type Route } from "../route.ts";

export const QUERY_PARAMETERS = [...DATA_PARAMETERS, "options", "format", "collection", "directory"];

/** From a program these are faults of the server's code, but here they are the client's. */
const BAD_QUERY =
  /^(?:QBE-|XPST|FORG|XDMP-(?:ARG|BAD|CAST|GIDXNOTFOUND|MODNOTFOUND|NOFIELD|OPTION|QUERYNODE|UN))/;

/** The same endpoint takes its query in parameters or in a body. */
export function getAndPost(
  path: string,
  parameters: readonly string[],
  doc: string,
  handle: Route["handle"],
): Route[] {
  const blaming = async (call: Call): Promise<Reply> => {
    try {
      return await handle(call);
    } catch (error) {
      const isTheQuerys = error instanceof CoppiceError && BAD_QUERY.test(error.markLogicCode);
      throw isTheQuerys ? new HttpError(400, error.markLogicCode, error.message) : error;
    }
  };
  return (["GET", "POST"] as const).map((method) => ({
    method,
    path,
    privilege: "rest-reader",
    parameters,
    doc,
    handle: blaming,
  }));
}

export async function queryInputOf(call: Call): Promise<QueryInput> {
  call.choice("format", ["json", "xml"]);
  const inline = ["structuredQuery", "query"].flatMap((name) => call.parameter(name) ?? []);
  return {
    ...scopeOf(call),
    library: libraryOf(call),
    server: call.site.name,
    options: call.parameter("options"),
    texts: call.query.getAll("q"),
    bodies: [...inline, ...(await bodiesOf(call))].filter((body) => body.trim() !== ""),
    format: call.format,
  };
}

export function scopeOf(call: Call): Pick<QueryInput, "collections" | "directory"> {
  const directory = call.parameter("directory");
  if (directory === "") throw new HttpError(400, "REST-INVALIDPARAM", "The parameter directory is empty");
  return { collections: call.query.getAll("collection"), directory: directory?.replace(/\/?$/, "/") };
}

export function wantsDocuments(call: Call): boolean {
  return mediaTypeOf(call.header("accept") ?? "") === "multipart/mixed";
}

async function bodiesOf(call: Call): Promise<string[]> {
  if (call.request.method !== "POST") return [];
  const type = call.header("content-type") ?? "";
  const boundary = mediaTypeOf(type) === "multipart/mixed" ? parameterOf(type, "boundary") : undefined;
  if (boundary === undefined) return [await call.text()];
  return Array.from(readParts([await call.bytes()], boundary), ({ headers, bytes }) =>
    decodeText(bytes, {
      encoding: parameterOf(headers.get("content-type") ?? "", "charset"),
      uri: "the request's body",
    }),
  );
}
