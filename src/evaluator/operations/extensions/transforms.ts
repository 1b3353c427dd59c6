import { fileURLToPath } from "node:url";
import { formatOf } from "../../../formats/node-format.ts";
import { parseDocument } from "../../../formats/parse.ts";
import { serializeNode } from "../../../formats/serialize/node.ts";
import { withExtensions } from "../../../functions/xslt/extensions.ts";
import { runStylesheet } from "../../../functions/xslt/stylesheets.ts";
import { QName } from "../../../model/atomic/qname.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { XMap } from "../../../model/map.ts";
import { MAP_NAMESPACE, MARKLOGIC_MAP_NAMESPACE } from "../../../model/namespaces.ts";
import { withBaseUri } from "../../../model/nodes/build.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import type { CallContext } from "../../../xquery/context.ts";
import { type Content, TYPES } from "../documents/content.ts";
import type { TransformCall } from "../documents/settings.ts";
import type { OperationContext } from "../operation.ts";
import { findFunction } from "./call-library.ts";
import { executableModule, ExtensionCall } from "./extension.ts";
import type { Library } from "./library.ts";

/** Undefined if the transform gives nothing. */
export function applyTransform(
  { library, name, parameters, accept }: TransformCall,
  content: Content,
  { context }: Pick<OperationContext, "context">,
): Content | undefined {
  const call = new ExtensionCall({ library, kind: "transform", name }, parameters, accept, context);
  call.set("uri", content.uri);
  call.set("input-type", content.type);
  const isStylesheet = call.installed.source.format === "xslt";
  const nodes = isStylesheet
    ? applyStylesheet(call, content.node, library, context)
    : call.call("transform", [content.node]);
  if (nodes.length > 1)
    throw new CoppiceError(
      "RESTAPI-INVALIDRESULT",
      `The transform ${name} gives ${nodes.length} items, not one`,
    );
  const node = nodes.at(0);
  if (!node) return undefined;
  const format = formatOf(node);
  const type =
    call.types("output-type").at(0) ?? (format === formatOf(content.node) ? content.type : TYPES[format]);
  return { node, type, uri: call.texts("uri").at(0) };
}

export function applyTransforms(
  transforms: readonly TransformCall[],
  content: Content,
  operation: Pick<OperationContext, "context">,
): Content | undefined {
  return transforms.reduce<Content | undefined>(
    (each, transform) => each && applyTransform(transform, each, operation),
    content,
  );
}

/** The stylesheet may include modules of its library, and read what its user can. */
function applyStylesheet(
  call: ExtensionCall,
  source: XNode,
  library: Library,
  context: CallContext,
): XNode[] {
  const { stored } = call.installed;
  const text = withStandardMaps(serializeNode(stored.node()));
  const stylesheet = withBaseUri(parseDocument(text, "xml", { uri: stored.uri }), encodeURI(stored.uri));
  const parameters = Object.entries({ context: call.settings, params: call.parameters }).map(
    ([name, { entries }]) => [QName.fromClarkName(name), [XMap.from([...entries])]] as const,
  );
  const read = (uri: string): string => {
    const path = uri.startsWith("file:///") ? fileURLToPath(uri) : uri;
    const node = executableModule(context, library, path)?.node() ?? context.documents.doc(path);
    if (node) return serializeNode(node);
    throw new CoppiceError("FODC0002", `There is no module or document at ${path}`);
  };
  const finding: CallContext = {
    ...context,
    findFunction: (name, arity, path) => findFunction(context, library, name, arity, path),
  };
  return runStylesheet(
    { ...withExtensions(finding, stylesheet, read), source, parameters },
    context.services,
    read,
  ).principal;
}

/** Saxon knows only the W3C's maps, on which map:get, map:contains and map:keys do the same. */
function withStandardMaps(stylesheet: string): string {
  return stylesheet
    .replace(new RegExp(`( xmlns:[^=]+=")${MARKLOGIC_MAP_NAMESPACE}"`, "g"), `$1${MAP_NAMESPACE}"`)
    .replace(/( as=")[\w.-]+:map(\??")/g, "$1map(*)$2");
}
