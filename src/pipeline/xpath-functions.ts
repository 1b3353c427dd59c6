// The functions that only expressions in a pipeline have.
import { randomUUID } from "node:crypto";
import packageJson from "../../package.json" with { type: "json" };
import { baseUri } from "../functions/fn/accessors.ts";
import type { QName } from "../model/atomic/qname.ts";
import { CoppiceError } from "../model/errors.ts";
import { isNode, type Item } from "../model/item.ts";
import { XPROC_NAMESPACE } from "../model/namespaces.ts";
import type { XNode } from "../model/nodes/node.ts";
import { resolveUri } from "../model/uri.ts";
import { builtin, type CallContext } from "../xquery/index.ts";
import type { Frame } from "./model.ts";
import { resolveName } from "./names.ts";
import { isFileUri, parseResource, readFileResource } from "./resources.ts";

export const XPATH_VERSIONS = [2, 3, 3.1];

/** What is in scope at a place in a pipeline. */
export interface Names {
  /** Keys of a frame's values, by Clark name. */
  readonly variables: ReadonlyMap<string, object>;
  isAvailable(stepType: QName): boolean;
}

interface Site {
  readonly names?: Names;
  readonly frame: Frame;
  readonly item?: Item;
  /** The default collection. */
  readonly collection?: readonly XNode[];
}

/** An expression runs without a pause, so one site at a time is enough. */
let site: Site;

export function atSite(where: Site, evaluate: () => void): void {
  site = where;
  evaluate();
}

const episodes = new WeakMap<object, string>();

function systemProperty({ namespace, local }: QName): string {
  const { environment } = site.frame;
  if (!episodes.has(environment)) episodes.set(environment, `run-${randomUUID()}`);
  const properties = new Map([
    ["episode", episodes.get(environment)],
    ["language", "en"],
    ["product-name", packageJson.name],
    ["product-version", packageJson.version],
    ["vendor", packageJson.name],
    ["vendor-uri", `urn:${packageJson.name}`],
    ["version", "1.0"],
    ["xpath-version", "2.0"],
    ["psvi-supported", "false"],
  ]);
  return (namespace === XPROC_NAMESPACE && properties.get(local)) || "";
}

function isValueAvailable(context: CallContext, name: string, mustBeKnown: boolean = true): boolean {
  const variable = site.names?.variables.get(resolveName(name, context.namespaces).clarkName);
  if (variable) return site.frame.values.get(variable) !== undefined;
  if (mustBeKnown) throw new CoppiceError("XD0033", `There is no option or variable ${name}`);
  return false;
}

/** Each is read once in a run, so that its nodes keep their identity. */
const filesRead = new WeakMap<Frame, Map<string, XNode>>();

function findDocument(context: CallContext, reference: string): XNode {
  const uri = resolveUri(reference, context.baseUri);
  const files = filesRead.get(site.frame) ?? new Map<string, XNode>();
  filesRead.set(site.frame, files);
  if (!files.has(uri) && isFileUri(uri))
    files.set(uri, parseResource(readFileResource(uri, "FODC0002"), "FODC0002"));
  const found = files.get(uri) ?? context.documents.doc(uri);
  if (found) return found;
  throw new CoppiceError("FODC0002", `There is no file or stored document at ${uri}`);
}

function isDocumentAvailable(context: CallContext, reference?: string): boolean {
  try {
    return reference !== undefined && Boolean(findDocument(context, reference));
  } catch (error) {
    if (error instanceof CoppiceError) return false;
    throw error;
  }
}

export const pipelineFunctions = [
  builtin({
    signature: "p:system-property($name as xs:string) as xs:string",
    effects: ["reads-mutable"],
    doc: "Returns a property of the processor, such as p:product-name.",
    run: (context, name: string) => systemProperty(resolveName(name, context.namespaces)),
  }),
  builtin({
    signature: "p:step-available($type as xs:string) as xs:boolean",
    effects: ["reads-mutable"],
    doc: "Tells whether steps of this type can be run.",
    run: (context, type: string) => site.names?.isAvailable(resolveName(type, context.namespaces)) ?? false,
  }),
  builtin({
    signature: "p:value-available($name as xs:string, $must-be-known as xs:boolean) as xs:boolean",
    optional: 1,
    effects: ["reads-mutable"],
    doc: "Tells whether an option or a variable has a value.",
    run: isValueAvailable,
  }),
  builtin({
    signature: "p:iteration-position() as xs:integer",
    effects: ["reads-mutable"],
    doc: "Returns the turn of the innermost p:for-each or p:viewport, from 1.",
    run: () => site.frame.iteration.position,
  }),
  builtin({
    signature: "p:iteration-size() as xs:integer",
    effects: ["reads-mutable"],
    doc: "Returns the number of turns of the innermost p:for-each or p:viewport.",
    run: () => site.frame.iteration.size,
  }),
  builtin({
    signature: "p:base-uri($node as node()?) as xs:string",
    focus: ".",
    effects: [],
    doc: "Returns the base URI of a node.",
    run: (_, node?: XNode) => (node && baseUri(node)) ?? "",
  }),
  builtin({
    signature: "p:resolve-uri($relative as xs:string, $base as xs:string) as xs:string",
    optional: 1,
    effects: [],
    doc: "Resolves a URI, by default against that of the context item, or else of the pipeline.",
    run: (context, relative: string, base?: string) =>
      resolveUri(relative, base ?? (isNode(site.item) ? baseUri(site.item) : context.baseUri)),
  }),
  builtin({
    signature: "p:version-available($version as xs:double) as xs:boolean",
    effects: [],
    doc: "Tells whether this version of XProc is supported.",
    run: (_, version: number) => version === 1,
  }),
  builtin({
    signature: "p:xpath-version-available($version as xs:double) as xs:boolean",
    effects: [],
    doc: "Tells whether this version of XPath is supported.",
    run: (_, version: number) => XPATH_VERSIONS.includes(version),
  }),
  builtin({
    signature: "fn:doc($uri as xs:string?) as document-node()?",
    effects: ["reads-mutable"],
    doc: "Returns the XML file at a URI, or else the stored document.",
    run: (context, uri?: string) => (uri === undefined ? undefined : findDocument(context, uri)),
  }),
  builtin({
    signature: "fn:doc-available($uri as xs:string?) as xs:boolean",
    effects: ["reads-mutable"],
    doc: "Tells whether fn:doc would find a document.",
    run: isDocumentAvailable,
  }),
  builtin({
    signature: "fn:collection() as document-node()*",
    effects: ["reads-mutable"],
    doc: "Returns the documents on the source port of p:xquery.",
    run: () => site.collection ?? [],
  }),
];
