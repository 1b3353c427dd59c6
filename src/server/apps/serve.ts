// What a port does with a path that is no built-in route.
import { join, posix } from "node:path";
import { isRestInstance } from "../../database/config/app-server.ts";
import { statFile } from "../../evaluator/modules/folder-shelf.ts";
import type { OperationInput } from "../../evaluator/operations/index.ts";
import { extensionOf } from "../../formats/mimetypes.ts";
import { decodePath, splitUrl } from "../../http/exchange.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Modules } from "../../xquery/runnable.ts";
import { ANY_SIZE } from "../body.ts";
import type { Call, RunSettings } from "../call.ts";
import type { Reply } from "../route.ts";
import { answerError } from "./errors.ts";
import { runModule } from "./run-module.ts";
import { sendStatic } from "./static-files.ts";
import { isHidden, isModule, mimetypeAt, notFound, type Target } from "./target.ts";

const DEFAULT_PAGES = ["default", "index"].flatMap((name) =>
  ["xqy", "sjs", "mjs", "html"].map((type) => `${name}.${type}`),
);

export async function servePage(call: Call): Promise<Reply> {
  const { site, web } = call;
  const { database, modules, properties } = site;
  if (properties["server-type"] !== "http") throw notFound(call);
  const target = {
    url: web.request.url,
    database,
    modules,
    errorHandler: ownModule(properties["error-handler"]),
  };
  // The parameters of a page's query are its own, whatever the REST API means by their names.
  call.query = new URLSearchParams();
  const hasBody = call.header("transfer-encoding") ?? Number(call.header("content-length") ?? 0) > 0;
  if (hasBody) web.request = { ...web.request, body: await call.bytes(ANY_SIZE) };
  try {
    if (properties["url-rewriter"] && !isRestInstance(properties)) await rewrite(call, target);
    const reply = await answer(call, target);
    return { status: call.responder.status ?? 200, ...reply };
  } catch (error) {
    return answerError(call, target, error);
  }
}

/** MarkLogic's own handlers are built in. */
function ownModule(path: string): string {
  return path.startsWith("/MarkLogic/") ? "" : path;
}

async function rewrite(call: Call, target: Target): Promise<void> {
  const path = call.site.properties["url-rewriter"];
  if (extensionOf(path) === "xml") Object.assign(target, await call.operate("rewrite", path));
  else {
    const { values = [] } = await runModule(call, target, path, { output: "values" });
    if (values.length === 0) throw notFound(call);
    if (values.length > 1 || typeof values[0] !== "string")
      throw new CoppiceError(
        "XDMP-URLREWRITER",
        `The rewriter ${path} must return one string, the URL to go on with`,
      );
    target.url = values[0];
  }
  target.url = target.url.replace(/^\/?/, "/");
  call.web.request = { ...call.web.request, url: target.url };
}

async function answer(call: Call, target: Target): Promise<Reply> {
  const { path: sent, query } = splitUrl(target.url);
  let path = decodePath(sent);
  if (!path.startsWith("/") || isHidden(path)) throw notFound(call);
  if (path.endsWith("/") || mimetypeAt(call, path).extension.length === 0) {
    const page = await defaultPage(target.modules, path, (...args) => call.operate("firstPage", ...args));
    if (page === undefined) throw notFound(call);
    // The relative links of a folder's page need the slash.
    if (!path.endsWith("/") && sent === call.path)
      return { status: 308, headers: { Location: `./${posix.basename(sent)}/${query && `?${query}`}` } };
    path = page;
  }
  if (!isModule(mimetypeAt(call, path))) return sendStatic(call, target, path);
  try {
    await runModule(call, target, path, { output: "page" });
    return {};
  } catch (error) {
    // Only the page itself can be missing at no place in a module.
    const isMissing = error instanceof CoppiceError && error.code === "XDMP-MODNOTFOUND" && !error.location;
    throw isMissing ? notFound(call) : error;
  }
}

/** `lookUp` runs the operation `firstPage`. */
export async function defaultPage(
  modules: Modules,
  folder: string,
  lookUp: (input: OperationInput<"firstPage">, settings: RunSettings) => Promise<string | undefined>,
): Promise<string | undefined> {
  const paths = DEFAULT_PAGES.map((name) => posix.join(folder, name));
  if (modules.database === undefined) return paths.find((path) => statFile(join(modules.root, path)));
  return lookUp({ modules, paths }, { database: modules.database });
}
