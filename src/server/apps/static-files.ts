import { createReadStream } from "node:fs";
import { realpath, stat } from "node:fs/promises";
import { join, relative, sep } from "node:path";
import { isWithin } from "../../evaluator/modules/folder-shelf.ts";
import { isCurrentEtag, staticHeaders } from "../../http/static.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import type { Reply } from "../route.ts";
import { isHidden, isModule, mimetypeAt, notFound, type Target } from "./target.ts";

/** Sends a file under the root, or a document of the modules database that the user may read. */
export async function sendStatic(call: Call, { modules }: Target, path: string): Promise<Reply> {
  if (!isPublic(call, path)) throw notFound(call);
  const { method } = call.request;
  const wanted = { type: mimetypeAt(call, path), known: call.header("if-none-match") };
  const isRead = method === "GET" || method === "HEAD";
  if (!isRead)
    throw new HttpError(405, "REST-UNSUPPORTEDMETHOD", `A file takes GET and HEAD, not ${method}`, {
      Allow: "GET, HEAD",
    });
  if (modules.database !== undefined) {
    const uri = modules.root.replace(/\/$/, "") + path;
    if (await call.operate("staticDocument", { uri, ...wanted }, { database: modules.database })) return {};
    throw notFound(call);
  }
  const file = await publicFile(call, modules.root, path);
  const stats = file === undefined ? undefined : await stat(file);
  if (file === undefined || !stats?.isFile()) throw notFound(call);
  const etag = `"${stats.size.toString(36)}-${stats.ctimeMs.toString(36)}"`;
  const status = isCurrentEtag(wanted.known, etag) ? 304 : 200;
  const headers = staticHeaders(wanted.type, etag);
  if (status === 200) headers.push(["Content-Length", String(stats.size)]);
  await call.responder.add({ head: { status, headers }, data: "" });
  if (status === 200 && method === "GET" && stats.size > 0) await sendBytes(call, file, stats.size);
  return {};
}

/** A file of unknown type may be anything, such as a key, or an editor's copy of a module. */
function isPublic(call: Call, path: string): boolean {
  const mimetype = mimetypeAt(call, path);
  const isRewriter = call.site.properties["url-rewriter"].replace(/^\/*/, "/") === path.replace(/\/+/g, "/");
  return mimetype.extension.length > 0 && !isModule(mimetype) && !isHidden(path) && !isRewriter;
}

/** What a link leads to must be public too. The data folder often lies under the root. */
async function publicFile(call: Call, root: string, path: string): Promise<string | undefined> {
  const places = [root, join(root, path), call.session.folderPath];
  const [folder, file, data] = await Promise.all(places.map((each) => realpath(each).catch(() => undefined)));
  if (!folder || !file || !isWithin(folder, file) || (data && isWithin(data, file))) return undefined;
  return isPublic(call, `/${relative(folder, file).replaceAll(sep, "/")}`) ? file : undefined;
}

async function sendBytes({ responder, response, site }: Call, file: string, size: number): Promise<void> {
  // Otherwise a client that stops reading would keep its place among the requests for ever.
  response.setTimeout(site.limits.seconds * 1000, () => response.destroy());
  const stream = createReadStream(file, { end: size - 1 });
  for await (const data of stream as AsyncIterable<Buffer>) if (!(await responder.add({ data }))) return;
  if (stream.bytesRead < size)
    throw new HttpError(500, "SVC-FILRD", "The file changed while it was being sent");
}
