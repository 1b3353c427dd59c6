// Running a stylesheet on a document, as p:xslt and MarkLogic's functions both do.
import { fileURLToPath } from "node:url";
import { serializeNode } from "../../formats/serialize/node.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { FunctionItem } from "../../model/function-item.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { XMap } from "../../model/map.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { CallContext, Services } from "../../xquery/context.ts";
import { mayReadFiles } from "../../xquery/runnable.ts";
import { withBaseUri } from "../../model/nodes/build.ts";
import { baseUri } from "../fn/accessors.ts";
import { readText } from "../resources.ts";
import type { TextReader } from "./saxon-sandbox.ts";
import { transform } from "./saxon.ts";

/** Saxon-JS needs an absolute URI to resolve that of each xsl:result-document against. */
const NO_BASE = "file:///";

interface Transformation {
  readonly stylesheet: XNode;
  /** Those that it calls out to. */
  readonly functions?: readonly FunctionItem[];
  readonly source: XNode | undefined;
  readonly parameters: readonly (readonly [QName, Sequence])[];
  readonly mode?: QName;
  readonly template?: QName;
  /** The base URI of the principal result. By default that of the source. */
  readonly outputBase?: string;
}

/** The principal result is absent if the stylesheet writes nothing to it. */
export function runStylesheet(
  job: Transformation,
  services: Services,
  read: TextReader,
): { principal: XNode[]; secondary: XNode[] } {
  const outputBase = job.outputBase ?? (job.source && baseUri(job.source));
  const outputUri = asUrl(outputBase);
  const options: Record<string, Item | undefined> = {
    "stylesheet-node": job.stylesheet,
    "stylesheet-base-uri": asUrl(baseUri(job.stylesheet)),
    // Given an element as its source, Saxon-JS would cut it off from the root that `/` needs.
    ...(job.source?.kind === ELEMENT
      ? { "initial-match-selection": job.source, "global-context-item": job.source }
      : { "source-node": job.source }),
    "stylesheet-params": XMap.from(job.parameters),
    "initial-mode": job.mode,
    "initial-template": job.template,
    "base-output-uri": outputUri,
  };
  const entries = Object.entries(options).flatMap(([name, item]) =>
    item === undefined ? [] : [[name, [item]] as const],
  );
  const results = [...transform(XMap.from(entries), services, read, job.functions).entries()];
  const documents = (isPrincipal: boolean): XNode[] =>
    results.flatMap(([key, items]) =>
      (key === outputUri || key === "output") === isPrincipal ? items.filter(isNode) : [],
    );
  return {
    principal: documents(true).map((document) => withBaseUri(document, outputBase)),
    secondary: documents(false),
  };
}

export function pathOf(uri: string): string {
  return uri.startsWith(NO_BASE) ? fileURLToPath(uri) : uri;
}

export function asUrl(uri: string = ""): string {
  return new URL(uri, NO_BASE).href;
}

/** Only a request that is trusted with files may run a stylesheet. */
export function readerFor(context: CallContext): TextReader {
  const { principal, surroundings } = context.services;
  principal.require("coppice-file-access");
  if (mayReadFiles(surroundings.modules, principal)) return (uri) => read(context, uri);
  throw new CoppiceError("SEC-PRIV", "This request may not run XSLT");
}

/** A query's stylesheet reads what the query could: a module, a stored document, or a file under the root. */
function read(context: CallContext, uri: string): string {
  const path = pathOf(uri);
  const module = context.services.readModule(path, undefined);
  if (module) return module.text;
  const stored = context.documents.doc(path);
  return stored ? serializeNode(stored) : readText(context, uri);
}
