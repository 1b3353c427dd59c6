import { uriIn } from "../../evaluator/operations/extensions/library.ts";
import type { Call } from "../call.ts";
import { formatParameter, prefixed } from "../documents/parameters.ts";
import { withBody } from "../documents/spool.ts";
import { HttpError } from "../errors.ts";
import type { Reply, Route } from "../route.ts";
import { libraryOf } from "./library.ts";
import { restReply } from "./reply.ts";

const ROW = { path: "/v1/ext/*", privilege: "rest-admin", parameters: ["format", "database"] };

export const assetRoutes: readonly Route[] = [
  { ...ROW, method: "GET", path: "/v1/ext", doc: "Lists the modules below /ext/.", handle: read },
  {
    ...ROW,
    method: "GET",
    doc: "Reads a module below /ext/, or lists those below a path that ends in a slash.",
    handle: read,
  },
  {
    ...ROW,
    method: "PUT",
    parameters: [...ROW.parameters, "perm:"],
    doc: "Writes a module below /ext/ in the modules database.",
    handle: write,
  },
  {
    ...ROW,
    method: "DELETE",
    doc: "Deletes a module below /ext/, or all below a path that ends in a slash.",
    async handle(call: Call): Promise<Reply> {
      await call.operate("removeAssets", uriOf(call), libraryOf(call));
      return {};
    },
  },
];

async function read(call: Call): Promise<Reply> {
  const [uri, library] = [uriOf(call), libraryOf(call)];
  if (!uri.endsWith("/")) return call.operate("readAsset", uri, library).then(() => ({}));
  const uris = await call.operate("listAssets", uri, library);
  const paths = uris.map((each) => each.slice(uriIn(library, "").length));
  return restReply(call, {
    assets: call.format === "json" ? paths.map((asset) => ({ asset })) : { asset: paths },
  });
}

async function write(call: Call): Promise<Reply> {
  const input = { uri: uriOf(call), format: formatParameter(call), permissions: prefixed(call, "perm:") };
  if (input.uri.endsWith("/"))
    throw new HttpError(400, "REST-INVALIDPARAM", "The path of a module cannot end in a slash");
  const isNew = await withBody(call, (body) =>
    call.operate("writeAsset", { ...input, body }, libraryOf(call)),
  );
  return { status: isNew ? 201 : 204 };
}

function uriOf(call: Call): string {
  return uriIn(libraryOf(call), `/ext/${call.segments["*"] ?? ""}`);
}
