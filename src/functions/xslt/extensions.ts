// MarkLogic's functions in a stylesheet, and those of the libraries that it names with xdmp:import-module.
// Saxon-JS cannot be given functions, so the stylesheet gets an xsl:function for each, which calls out.
import { parseDocument } from "../../formats/parse.ts";
import { serializeNode } from "../../formats/serialize/node.ts";
import { QName } from "../../model/atomic/qname.ts";
import type { FunctionItem } from "../../model/function-item.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import { ATTRIBUTE, ELEMENT } from "../../model/nodes/kinds.ts";
import { nameId } from "../../model/nodes/names.ts";
import { inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import { XNode } from "../../model/nodes/node.ts";
import { ARITIES } from "../../xquery/analysis/unknown-names.ts";
import type { CallContext } from "../../xquery/context.ts";
import { pathBelowRoot } from "../../xquery/runnable.ts";
import { withBaseUri } from "../../model/nodes/build.ts";
import { baseUri } from "../fn/accessors.ts";
import type { TextReader } from "./saxon-sandbox.ts";
import { CALL_OUT } from "./saxon.ts";
import { asUrl, pathOf } from "./stylesheets.ts";

const XSL = "http://www.w3.org/1999/XSL/Transform";
const MARKLOGIC = "http://marklogic.com/";
const PREFIXED_CALL = /([\p{L}_][\p{L}\d_.-]*):([\p{L}_][\p{L}\d_.-]*)\s*[(#]/gu;

interface Uses {
  readonly modules: Set<string>;
  readonly names: Map<string, QName>;
  /** The URL of each imported library, by its namespace. */
  readonly libraries: Map<string, string>;
}

/** The stylesheet calls each function by its index. */
export function withExtensions(
  context: CallContext,
  stylesheet: XNode,
  read: TextReader,
): { stylesheet: XNode; functions: FunctionItem[] } {
  const uses: Uses = { modules: new Set(), names: new Map(), libraries: new Map() };
  const base = baseUri(stylesheet);
  collectUses(stylesheet, asUrl(base), read, uses);
  const functions = [...uses.names.values()].flatMap((name) => {
    const library = uses.libraries.get(name.namespace);
    if (library === undefined && !name.namespace.startsWith(MARKLOGIC)) return [];
    const path = library && pathBelowRoot(context.services.surroundings.modules, pathOf(library));
    return ARITIES.flatMap((arity) => context.findFunction(name, arity, path) ?? []);
  });
  if (functions.length === 0) return { stylesheet, functions };
  const declarations = [declaration("Q{urn:coppice}call", 2, CALL_OUT), ...functions.map(caller)].join("");
  const text = serializeNode(stylesheet).replace(
    /<\/([\w.-]+:)?(stylesheet|transform)>(?!.*<\/\1\2>)/s,
    (end) => declarations + end,
  );
  return { stylesheet: withBaseUri(parseDocument(text, "xml"), base), functions };
}

function collectUses({ table, row: root }: XNode, url: string, read: TextReader, uses: Uses): void {
  uses.modules.add(url);
  for (let row = root; row < table.end(root); row++) {
    const kind = table.kind(row);
    if (kind === ELEMENT) followImport(new XNode(table, row), url, read, uses);
    if (kind !== ATTRIBUTE) continue;
    for (const [, prefix, local] of table.value(row).matchAll(PREFIXED_CALL)) {
      const name = new QName(inScopeNamespaces(table, table.parent(row)).get(prefix) ?? "", local, prefix);
      uses.names.set(name.expanded, name);
    }
  }
}

function followImport(element: XNode, base: string, read: TextReader, uses: Uses): void {
  const isModule = element.name === nameId(XSL, "include") || element.name === nameId(XSL, "import");
  if (!isModule && element.name !== nameId(XDMP_NAMESPACE, "import-module")) return;
  const url = new URL(element.attributeValue("", "href") ?? "", base).href;
  if (!isModule) uses.libraries.set(element.attributeValue("", "namespace") ?? "", url);
  else if (!uses.modules.has(url))
    collectUses(parseDocument(read(url), "xml", { uri: url }), url, read, uses);
}

function caller({ name, arity }: FunctionItem, index: number): string {
  const args = Array.from({ length: arity }, (_, position) => `$a${position}`);
  return declaration(
    `Q{${name?.namespace}}${name?.local}`,
    arity,
    `Q{urn:coppice}call(${index}, [${args.join()}])`,
  );
}

function declaration(name: string, arity: number, body: string): string {
  const quoted = (text: string): string =>
    `"${text.replace(/[<&"]/g, (mark) => `&#${mark.charCodeAt(0)};`)}"`;
  const namespaces = `xmlns="${XSL}" xmlns:xs="http://www.w3.org/2001/XMLSchema" xmlns:js="http://saxonica.com/ns/globalJS"
    xmlns:map="http://www.w3.org/2005/xpath-functions/map" xmlns:array="http://www.w3.org/2005/xpath-functions/array"`;
  const parameters = Array.from({ length: arity }, (_, position) => `<param name="a${position}"/>`).join("");
  return `<function ${namespaces} version="3.0" name=${quoted(name)}>${parameters}<sequence select=${quoted(body)}/></function>`;
}
