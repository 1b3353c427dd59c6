import { decodeText } from "../../formats/encoding.ts";
import { baseUri } from "../../functions/fn/accessors.ts";
import { lineageOf } from "../../functions/node-path.ts";
import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode } from "../../model/item.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { childElements, descendantElements } from "../../model/nodes/children.ts";
import { DOCUMENT, ELEMENT } from "../../model/nodes/kinds.ts";
import { nameId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { resolveUri } from "../../model/uri.ts";
import { XML_BASE } from "../names.ts";
import { parseResource, readResource } from "../resources.ts";
import { rewrite } from "../rewrite.ts";
import {
  asDocument,
  type Attribute,
  type Content,
  elementDocument,
  namespacesOf,
  outermost,
  tagOf,
  withAttributes,
} from "../trees.ts";
import { ONE_TO_ONE, type Step, type StepDefinition } from "./step.ts";

const XINCLUDE_NAMESPACE = "http://www.w3.org/2001/XInclude";
const XML_LANG = new QName(XML_NAMESPACE, "lang", "xml");
const FAILED = "XC0029";
/** Of a resource that cannot be had, which xi:fallback may stand in for. */
const UNAVAILABLE = "XD0011";
const POINTER_PARTS = /([\w:.-]+)\(((?:\^.|[^()^]|\((?:[^()]|\([^()]*\))*\))*)\)/g;

const isNamed = (node: XNode, local: string): boolean => node.name === nameId(XINCLUDE_NAMESPACE, local);

/** `including` are the resources that led here. */
async function expand(document: XNode, step: Step, including: readonly string[]): Promise<XNode> {
  const includes = outermost(descendantElements(document).filter((element) => isNamed(element, "include")));
  const contents: Content[][] = [];
  for (const include of includes) contents.push(await contentOf(include, step, including));
  let next = 0;
  return rewrite(document, includes, (_, output) => output.add(...contents[next++]));
}

async function contentOf(include: XNode, step: Step, including: readonly string[]): Promise<Content[]> {
  try {
    return await included(include, step, including);
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.code === FAILED) throw error;
    const fallback = childElements(include).find((child) => isNamed(child, "fallback"));
    if (!fallback) throw new CoppiceError(FAILED, error.message, { cause: error });
    return childElements(await expand(asDocument(fallback), step, including))[0].children();
  }
}

async function included(include: XNode, step: Step, including: readonly string[]): Promise<Content[]> {
  const [href = "", parse = "xml", pointer, encoding] = ["href", "parse", "xpointer", "encoding"].map(
    (name) => include.attributeValue("", name),
  );
  const uri = resolveUri(href, baseUri(include));
  const place = `${uri} ${pointer ?? ""}`;
  if (href.includes("#") || !["xml", "text"].includes(parse))
    throw new CoppiceError(FAILED, `The xi:include of ${uri} is not valid`);
  if (including.includes(place)) throw new CoppiceError(FAILED, `${uri} includes itself`);
  const read = (): ReturnType<typeof readResource> => readResource(uri, step.environment.send, UNAVAILABLE);
  if (parse === "text") return [decodeText((await read()).bytes, { uri, encoding })];

  const document = href === "" ? include.root() : parseResource(await read(), FAILED);
  const contents: Content[] = [];
  for (const node of pointer === undefined ? document.children() : pointedAt(pointer, document, step)) {
    if (node.kind !== ELEMENT) contents.push(node);
    else {
      const holder = elementDocument(
        { name: new QName("", "included") },
        [fixedUp(node, include, step)],
        baseUri(node.parent() as XNode),
      );
      for (const child of childElements(await expand(holder, step, [...including, place]))[0].children())
        contents.push(child);
    }
  }
  return contents;
}

/** The element with the attributes that keep its base URI and language where it is included. */
function fixedUp(element: XNode, include: XNode, step: Step): XNode {
  const parent = include.parent() as XNode;
  const attributes: Attribute[] = [];
  const [base = "", language] = [baseUri(element), languageOf(element)];
  if (step.flag("fixup-xml-base") && base !== baseUri(parent))
    attributes.push({ name: XML_BASE, value: base });
  if (step.flag("fixup-xml-lang") && language !== languageOf(parent))
    attributes.push({ name: XML_LANG, value: language });
  return elementDocument(
    withAttributes({ ...tagOf(element), namespaces: namespacesOf(element) }, attributes),
    element.children(),
  );
}

function languageOf(node: XNode): string {
  return lineageOf(node).reduce(
    (language, each) => each.attributeValue(XML_NAMESPACE, "lang") ?? language,
    "",
  );
}

/** An identifier, or the first part of the schemes element() and xpath() that selects something. */
function pointedAt(pointer: string, document: XNode, step: Step): XNode[] {
  const namespaces = new Map<string, string>();
  const parts = pointer.includes("(") ? [...pointer.matchAll(POINTER_PARTS)] : [["", "element", pointer]];
  for (const [, scheme, escaped] of parts) {
    const data = escaped.replace(/\^(.)/g, "$1");
    if (scheme === "xmlns")
      namespaces.set(data.split("=", 1)[0].trim(), data.slice(data.indexOf("=") + 1).trim());
    const text =
      scheme === "element" ? pathOfElement(data) : scheme === "xpath" || scheme === "xpointer" ? data : "()";
    const nodes = step.expressions
      .evaluate({ text, namespaces, baseUri: undefined }, step.frame, { item: document })
      .filter(isNode);
    if (nodes.length > 0) return nodes.flatMap((node) => (node.kind === DOCUMENT ? node.children() : [node]));
  }
  throw new CoppiceError(UNAVAILABLE, `The pointer ${pointer} selects nothing in ${baseUri(document)}`);
}

function pathOfElement(data: string): string {
  const [id, ...positions] = data.split("/");
  return [
    id && `id("${id.replaceAll('"', '""')}")`,
    ...positions.map((position) => `*[${Number(position)}]`),
  ].join("/");
}

export const xinclude: StepDefinition = {
  type: "p:xinclude",
  ...ONE_TO_ONE,
  options: { "fixup-xml-base": "false", "fixup-xml-lang": "false" },
  run: (step) => expand(step.source, step, []),
};
