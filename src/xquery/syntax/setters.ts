// The first part of a prolog: what changes the static context.
import type { Location } from "../../model/errors.ts";
import { resolveUri } from "../../model/uri.ts";
import { parseDecimalFormat } from "./decimal-formats.ts";
import { parsePrefix } from "./imports.ts";
import { parseUri } from "./literals.ts";
import { parseName } from "./names.ts";
import { needsSchemas } from "./out-of-scope.ts";
import type { Prolog } from "./prolog.ts";
import { knownCollation } from "./static-context.ts";

/** Parses what follows `declare` and the declaration's first word. */
type DeclarationParser = (prolog: Prolog, location: Location) => void;

export const SETTERS: ReadonlyMap<string, DeclarationParser> = new Map([
  ["namespace", parseNamespaceDeclaration],
  ["default", parseDefault],
  ["boundary-space", parseBoundarySpace],
  ["base-uri", parseBaseUri],
  ["construction", parseConstruction],
  ["ordering", parseOrdering],
  ["revalidation", parseRevalidation],
  ["copy-namespaces", parseCopyNamespaces],
  [
    "decimal-format",
    (prolog, location) => parseDecimalFormat(prolog, parseName(prolog.parser, "").expanded, location),
  ],
]);

/** Settles the default collation, once the base URI is known. */
export function resolveDefaultCollation({ parser, context, collation }: Prolog): void {
  if (!collation) return;
  const uri = knownCollation(collation.uri, context.baseUri);
  if (uri === undefined)
    parser.report("XQST0038", `The collation ${collation.uri} is not supported.`, collation.location);
  else context.collation = uri;
}

function parseNamespaceDeclaration(prolog: Prolog, location: Location): void {
  prolog.bindPrefix(parsePrefix(prolog.parser), parseUri(prolog.parser), location);
}

function parseDefault(prolog: Prolog, location: Location): void {
  const { parser, context } = prolog;
  const what = parser.expectOneOf("element", "function", "collation", "order", "decimal-format");
  if (what === "decimal-format") return parseDecimalFormat(prolog, "", location);
  if (what === "collation") {
    prolog.once("the default collation", "XQST0038", location);
    prolog.collation = { uri: parseUri(parser), location };
  } else if (what === "order") {
    prolog.once("the default order", "XQST0069", location);
    parser.expectKeyword("empty");
    context.emptyGreatest = parser.expectOneOf("greatest", "least") === "greatest";
  } else {
    prolog.once(`the default ${what} namespace`, "XQST0066", location);
    parser.expectKeyword("namespace");
    const uri = parseUri(parser);
    if (what === "element") return prolog.bindPrefix("", uri, location);
    prolog.forbidReserved("", uri, location);
    context.defaultFunctionNamespace = uri;
  }
}

function parseBoundarySpace(prolog: Prolog, location: Location): void {
  prolog.once("boundary-space", "XQST0068", location);
  prolog.context.preserveBoundarySpace = prolog.parser.expectOneOf("preserve", "strip") === "preserve";
}

function parseBaseUri(prolog: Prolog, location: Location): void {
  prolog.once("the base URI", "XQST0032", location);
  prolog.context.baseUri = resolveUri(parseUri(prolog.parser), prolog.context.baseUri);
}

function parseConstruction(prolog: Prolog, location: Location): void {
  prolog.once("the construction mode", "XQST0067", location);
  prolog.parser.expectOneOf("preserve", "strip");
}

function parseOrdering(prolog: Prolog, location: Location): void {
  prolog.once("the ordering mode", "XQST0065", location);
  prolog.parser.expectOneOf("ordered", "unordered");
}

function parseRevalidation(prolog: Prolog, location: Location): void {
  prolog.once("revalidation", "XUST0003", location);
  const mode = prolog.parser.expectOneOf("strict", "lax", "skip");
  if (mode !== "skip")
    prolog.parser.report("XUST0026", needsSchemas(`Revalidation in ${mode} mode`), location);
}

function parseCopyNamespaces(prolog: Prolog, location: Location): void {
  const { parser, context } = prolog;
  prolog.once("copy-namespaces", "XQST0055", location);
  context.preserveNamespaces = parser.expectOneOf("preserve", "no-preserve") === "preserve";
  parser.expect(",");
  context.inheritNamespaces = parser.expectOneOf("inherit", "no-inherit") === "inherit";
}
