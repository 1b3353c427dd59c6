import type { SingleWrite } from "../../evaluator/operations/documents/write.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { libraryOf } from "../extensions/library.ts";
import { DATA_PARAMETERS, type Reply, type Route } from "../route.ts";
import {
  categoriesOf,
  formatParameter,
  METADATA_PARAMETERS,
  metadataParameters,
  READ_PARAMETERS,
  readOptionsOf,
  requiredParameter,
  transformOf,
  urisOf,
  versionCheckOf,
  versioningOf,
  versionsIn,
} from "./parameters.ts";
import { restPropertiesOf } from "./properties.ts";
import { withBody } from "./spool.ts";

const PATH = "/v1/documents";
/** An evaluator holds all the documents of a bulk write, and their index, until they commit. */
const MEMORY_PER_BULK_BYTE = 8;
const UPDATE_PARAMETERS = ["database", "txid", "category"];
/** `lang` and `forest-name` have no effect. */
const WRITE_PARAMETERS = [
  "database",
  "txid",
  "repair",
  "lang",
  "forest-name",
  ...READ_PARAMETERS,
  ...METADATA_PARAMETERS,
];

export const documentRoutes: readonly Route[] = [
  {
    method: "GET",
    path: PATH,
    privilege: "rest-reader",
    parameters: ["uri", ...DATA_PARAMETERS, ...READ_PARAMETERS],
    doc: "Reads a document's content or metadata. Both, or those of several documents, come as parts.",
    handle: read,
  },
  {
    method: "PUT",
    path: PATH,
    privilege: "rest-writer",
    parameters: ["uri", ...WRITE_PARAMETERS],
    doc: "Writes a document's content, its metadata, or both.",
    handle: (call) => write(call, requiredParameter(call, "uri")),
  },
  {
    method: "POST",
    path: PATH,
    privilege: "rest-writer",
    parameters: ["extension", "directory", ...WRITE_PARAMETERS],
    doc: "Writes the documents of a multipart body in one commit; or, given an extension, one document at a new URI.",
    handle(call: Call): Promise<Reply> {
      const extension = call.parameter("extension");
      return extension
        ? write(call, { extension, directory: call.parameter("directory") })
        : writeInBulk(call);
    },
  },
  {
    method: "PATCH",
    path: PATH,
    privilege: "rest-writer",
    parameters: ["uri", "format", ...UPDATE_PARAMETERS],
    doc: "Changes parts of a document's content or metadata.",
    async handle(call: Call): Promise<Reply> {
      const uri = requiredParameter(call, "uri");
      const input = {
        uri,
        categories: categoriesOf(call),
        format: formatParameter(call),
        library: libraryOf(call),
      };
      await withBody(call, (body) =>
        call.operate("patchDocument", { ...input, ...versionCheckOf(call), body }),
      );
      return {};
    },
  },
  {
    method: "DELETE",
    path: PATH,
    privilege: "rest-writer",
    parameters: ["uri", ...UPDATE_PARAMETERS],
    doc: "Deletes documents, or resets categories of their metadata.",
    async handle(call: Call): Promise<Reply> {
      await call.operate("removeDocuments", {
        uris: urisOf(call),
        categories: categoriesOf(call),
        ...versionCheckOf(call),
      });
      return {};
    },
  },
];

async function read(call: Call): Promise<Reply> {
  const uris = urisOf(call);
  const options = readOptionsOf(call);
  const { content, facets } = options.categories;
  const isHead = call.request.method === "HEAD";
  const inParts = (content && facets.length > 0) || call.header("accept")?.includes("multipart/mixed");
  if (uris.length > 1 || (inParts && !isHead)) await call.operate("readDocuments", { uris, options });
  else {
    const known = versionsIn(call, "if-none-match");
    await call.operate("readDocument", { uri: uris[0], options, isHead, known, range: call.header("range") });
  }
  return {};
}

async function write(call: Call, uri: SingleWrite["uri"]): Promise<Reply> {
  const input = {
    uri,
    ...versionCheckOf(call),
    categories: categoriesOf(call),
    parameters: metadataParameters(call),
    keepsMetadata: restPropertiesOf(call)["update-policy"] !== "overwrite-metadata",
    format: formatParameter(call),
    repair: call.parameter("repair"),
    transform: transformOf(call),
  };
  const written = await withBody(call, (body) => call.operate("writeDocument", { body, ...input }));
  if (!written?.isNew) return {};
  // Clients take the rest of this header for the URI, without decoding it.
  return {
    status: 201,
    headers: typeof uri === "string" ? undefined : { Location: `${PATH}?uri=${written.uri}` },
  };
}

async function writeInBulk(call: Call): Promise<Reply> {
  if (!call.header("content-type")?.toLowerCase().startsWith("multipart/"))
    throw new HttpError(
      400,
      "REST-REQUIREDPARAM",
      "A POST needs a multipart body, or the parameter extension",
    );
  if (metadataParameters(call))
    throw new HttpError(
      400,
      "REST-UNSUPPORTEDPARAM",
      "The metadata of a bulk write goes in its parts, not in parameters",
    );
  const input = { versioning: versioningOf(call), transform: transformOf(call), summaryFormat: call.format };
  const { megabytes } = call.site.limits;
  const what = `Within the memory limit of ${megabytes} MB, one bulk write`;
  const limit = { what, megabytes: Math.ceil(megabytes / MEMORY_PER_BULK_BYTE) };
  try {
    await withBody(call, (body) => call.operate("writeDocuments", { ...input, body }), limit);
    return {};
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.code !== "XDMP-MEMORY") throw error;
    throw new HttpError(
      413,
      "REST-BODYTOOLARGE",
      `${what} cannot hold these documents. Send fewer at a time`,
    );
  }
}
