import { parseDocument } from "../../formats/parse.ts";
import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import type { MutableMap } from "../../model/marklogic-values.ts";
import { withBaseUri } from "../../model/nodes/build.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { withExtensions } from "../xslt/extensions.ts";
import { readerFor, runStylesheet } from "../xslt/stylesheets.ts";
import { readKnownOptions } from "./options.ts";

const REST = "$input as node()?, $params as map:map?, $options as item()?) as document-node()*";

function evaluate(
  context: CallContext,
  stylesheet: XNode,
  source?: XNode,
  params?: MutableMap,
  given?: Item,
): XNode[] {
  const options = readKnownOptions(given, ["mode", "template"]);
  const [mode, template] = [options.get("mode"), options.get("template")].map((name) =>
    name ? QName.fromClarkName(name) : undefined,
  );
  const parameters = Array.from(
    params?.entries ?? [],
    ([name, value]) => [QName.fromClarkName(name), value] as const,
  );
  const read = readerFor(context);
  const job = { ...withExtensions(context, stylesheet, read), source, parameters, mode, template };
  const { principal, secondary } = runStylesheet(job, context.services, read);
  return [...principal, ...secondary];
}

function stylesheetAt(context: CallContext, path: string): XNode {
  const module = context.services.readModule(path, context.moduleUri);
  if (!module)
    throw new CoppiceError("XDMP-MODNOTFOUND", `There is no stylesheet ${path} under the modules root`);
  return withBaseUri(parseDocument(module.text, "xml", { uri: module.uri }), encodeURI(module.uri));
}

export const xsltFunctions = [
  builtin({
    signature: `xdmp:xslt-eval($stylesheet as node(), ${REST}`,
    optional: 3,
    effects: ["reads-database", "reads-mutable", "non-deterministic"],
    doc: 'Runs an XSLT stylesheet, and returns its principal result and then the others. The options are "mode" and "template". Needs the optional package saxon-js.',
    run: evaluate,
  }),
  builtin({
    signature: `xdmp:xslt-invoke($path as xs:string, ${REST}`,
    optional: 3,
    effects: ["reads-database", "reads-mutable", "non-deterministic"],
    doc: "Like xdmp:xslt-eval, for the stylesheet at a path under the modules root.",
    run: (context, path: string, source?: XNode, params?: MutableMap, options?: Item) =>
      evaluate(context, stylesheetAt(context, path), source, params, options),
  }),
];
