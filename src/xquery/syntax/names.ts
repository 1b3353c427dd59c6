import { collapseWhitespace } from "../../model/atomic/lexical.ts";
import { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import { XMLNS_NAMESPACE } from "../../model/namespaces.ts";
import { parseReference } from "./literals.ts";
import type { Parser } from "./parser.ts";
import { suggestion } from "../../model/suggestion.ts";

const PLAIN_URI_TEXT = /[^{}&]+/y;

/** A name as written, before its prefix is looked up. */
export interface LexicalName {
  readonly prefix: string;
  readonly local: string;
  /** Given in `Q{uri}local`. */
  readonly namespace?: string;
  readonly location: Location;
}

export function lexicalText({ prefix, local }: LexicalName): string {
  return prefix === "" ? local : `${prefix}:${local}`;
}

/** `local` or `prefix:local`, with no space before it. */
export function scanQNameHere(parser: Parser): LexicalName {
  const location = parser.locationAt(parser.position);
  const first = parser.takeWordHere("a name");
  if (!parser.atHere(":") || parser.wordAt(parser.position + 1) === "")
    return { prefix: "", local: first, location };
  parser.position++;
  return { prefix: first, local: parser.takeWordHere("a name"), location };
}

export function scanName(parser: Parser): LexicalName {
  if (!parser.at("Q{")) return scanQNameHere(parser);
  const location = parser.location();
  const namespace = parseBracedUri(parser);
  return { prefix: "", local: parser.takeWordHere("a local name"), namespace, location };
}

export function expandName(parser: Parser, name: LexicalName, defaultNamespace: string): QName {
  const { prefix, local, location } = name;
  const namespace =
    name.namespace ?? (prefix === "" ? defaultNamespace : resolvePrefix(parser, prefix, location));
  return new QName(namespace, local, prefix);
}

export function parseName(parser: Parser, defaultNamespace: string): QName {
  return expandName(parser, scanName(parser), defaultNamespace);
}

export function parseVariableName(parser: Parser): QName {
  parser.expect("$");
  return parseName(parser, "");
}

export function defaultElementNamespace(parser: Parser): string {
  return parser.context.namespaces.get("") ?? "";
}

/** A name, or a wildcard, whose open parts are absent. */
export function parseNameTest(
  parser: Parser,
  defaultNamespace: string,
): { namespace?: string; local?: string } {
  if (parser.take("*")) {
    if (!parser.atHere(":") || parser.wordAt(parser.position + 1) === "") return {};
    parser.position++;
    return { local: parser.takeWordHere("a local name") };
  }
  if (parser.atHere("Q{")) {
    const namespace = parseBracedUri(parser);
    return parser.takeHere("*") ? { namespace } : { namespace, local: parser.takeWordHere("a local name") };
  }
  const name = scanQNameHere(parser);
  if (name.prefix === "" && parser.takeHere(":*"))
    return { namespace: resolvePrefix(parser, name.local, name.location) };
  const { namespace, local } = expandName(parser, name, defaultNamespace);
  return { namespace, local };
}

/** The character after the name that comes next, or "" if no name does. */
export function peekAfterName(parser: Parser): string {
  if (parser.peekWord() === "") return "";
  return parser.lookAhead(() => {
    if (parser.atHere("Q{")) parseBracedUri(parser);
    if (parser.wordAt(parser.position) === "") return "";
    scanQNameHere(parser);
    return parser.peek();
  });
}

function resolvePrefix(parser: Parser, prefix: string, location: Location): string {
  const { namespaces } = parser.context;
  const namespace = namespaces.get(prefix);
  if (namespace) return namespace;
  if (parser.staticError) return "";
  const hint = suggestion(prefix, [...namespaces.keys()].filter(Boolean));
  parser.report("XPST0081", `The prefix ${prefix} is not declared.${hint}`, location);
  return "";
}

function parseBracedUri(parser: Parser): string {
  const location = parser.location();
  parser.expect("Q{");
  let text = parser.takePatternHere(PLAIN_URI_TEXT);
  while (parser.atHere("&")) text += parseReference(parser) + parser.takePatternHere(PLAIN_URI_TEXT);
  parser.expectHere("}");
  const uri = collapseWhitespace(text);
  if (uri === XMLNS_NAMESPACE) parser.report("XQST0070", `No name can be in the namespace ${uri}.`, location);
  return uri;
}
