import { type Format, FORMATS } from "../../formats/mimetypes.ts";
import { parseDocument, parseXmlFragment } from "../../formats/parse.ts";
import { itemText } from "../../formats/serialize/item-text.ts";
import { parseParameter, type SerializationParameters } from "../../formats/serialize/parameters.ts";
import { serialize } from "../../formats/serialize/serialize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { EMPTY, isNode, type Item, type Sequence } from "../../model/item.ts";
import { buildDocumentNode, buildNode } from "../../model/nodes/build.ts";
import { DOCUMENT, ELEMENT, TEXT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { suggestion } from "../../model/suggestion.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { readOptions } from "./options.ts";
import { withDefaults } from "./unquote-defaults.ts";

const LANGUAGE_OPTION = "default-language=";
/** MarkLogic's own names for serialization parameters. */
const PARAMETER_NAMES = new Map([
  ["indent-untyped", "indent"],
  ["output-encoding", "encoding"],
]);

export const quoteFunctions = [
  builtin({
    signature: "xdmp:quote($items as item()*, $options as item()?) as xs:string",
    optional: 1,
    effects: ["reads-mutable"],
    doc: "Writes nodes as XML or JSON, maps as JSON and values as text. $options holds serialization parameters.",
    run: (context, items: Sequence, options?: Item) =>
      quoteItems(items, options === undefined ? undefined : parametersOf(context, options)),
  }),
  builtin({
    signature:
      "xdmp:unquote($text as xs:string, $namespace as xs:string?, $options as xs:string*) as document-node()+",
    optional: 2,
    effects: ["non-deterministic"],
    doc: "Parses XML, or JSON if $text starts with { or [. Options: format-xml, -json, -text, -binary, repair-full, default-language=.",
    run: (_, text: string, namespace: string = "", options: readonly string[] = EMPTY) =>
      unquote(text, namespace, options),
  }),
];

function quoteItems(items: Sequence, parameters?: SerializationParameters): string {
  let text = "";
  items.forEach((item, index) => {
    if (index > 0 && !isNode(item) && !isNode(items[index - 1])) text += " ";
    text += parameters !== undefined && isXml(item) ? serialize([item], parameters) : itemText(item);
  });
  return text;
}

export function isXml(item: Item): boolean {
  return isNode(item) && (item.kind === ELEMENT || (item.kind === DOCUMENT && item.children().some(isXml)));
}

export function standardParameterName(name: string): string {
  return PARAMETER_NAMES.get(name) ?? name;
}

export function parametersOf(context: CallContext, options: Item): SerializationParameters {
  let parameters: SerializationParameters = {};
  for (const [name, value] of readOptions(options)) {
    parameters = {
      ...parameters,
      ...parseParameter(standardParameterName(name), value, (prefix) => context.namespaces.get(prefix)),
    };
  }
  return parameters;
}

function unquote(text: string, namespace: string, options: readonly string[]): XNode[] {
  let format: Format = /^\s*[{[]/.test(text) ? "json" : "xml";
  let language: string | undefined;
  for (const option of options) {
    const chosen = FORMATS.find((name) => option === `format-${name}`);
    if (chosen !== undefined) format = chosen;
    else if (option.startsWith(LANGUAGE_OPTION)) language = option.slice(LANGUAGE_OPTION.length);
    else if (option !== "repair-none" && option !== "repair-full") {
      const known = ["repair-none", "repair-full", ...FORMATS.map((name) => `format-${name}`)];
      throw new CoppiceError(
        "XDMP-OPTION",
        `xdmp:unquote has no option ${quote(option)}.${suggestion(option, known)}`,
      );
    }
  }
  if (text === "") return [buildNode((builder) => builder.add(DOCUMENT))];
  if (format !== "xml") return [parseDocument(text, format)];
  const documents = options.includes("repair-full") ? repaired(text) : [parseDocument(text, format)];
  return documents.map((document) => withDefaults(document, namespace, language));
}

/** Each root element makes a document. */
function repaired(text: string): XNode[] {
  try {
    return [parseDocument(text, "xml", { repair: true })];
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.code !== "XDMP-MULTIROOT") throw error;
  }
  const roots = parseXmlFragment(text.replace(/^<\?xml\s[^>]*>/, ""), { repair: true }).children();
  return roots
    .filter((root) => root.kind === ELEMENT || (root.kind === TEXT && root.stringValue().trim() !== ""))
    .map(({ table, row }) => buildDocumentNode((builder) => builder.copy(table, row)));
}
