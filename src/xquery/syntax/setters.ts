// The first part of a prolog: what changes the static context.
import { DEFAULT_DECIMAL_FORMAT, type DecimalFormat } from "../../model/decimal-format.ts";
import { CoppiceError, type Location } from "../../model/errors.ts";
import { resolveUri } from "../../model/uri.ts";
import { parseString, parseUri } from "./literals.ts";
import { parseName } from "./names.ts";
import { needsSchemas } from "./out-of-scope.ts";
import type { Parser } from "./parser.ts";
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

const PICTURE_CHARACTERS = [
  "decimal-separator",
  "exponent-separator",
  "grouping-separator",
  "percent",
  "per-mille",
  "digit",
  "pattern-separator",
] as const;

/** What follows `import`. */
export function parseImport(prolog: Prolog, location: Location): void {
  const { parser } = prolog;
  const kind = parser.takeWord("what to import");
  if (kind === "stylesheet")
    throw new CoppiceError("COPPICE-UNSUPPORTED", "import stylesheet is not supported.", { location });
  const prefix = parser.takeKeyword("namespace") ? parsePrefix(parser) : undefined;
  if (kind === "schema" && prefix === undefined && parser.takeKeyword("default")) {
    parser.expectKeyword("element");
    parser.expectKeyword("namespace");
  }
  const namespace = parseUri(parser);
  const hints = parser.takeKeyword("at") ? parser.list(parseUri) : [];
  // A library may import the other modules of its namespace under its own prefix.
  const isOwnPrefix =
    namespace === prolog.namespace && prolog.context.namespaces.get(prefix ?? "") === namespace;
  if (prefix !== undefined && !isOwnPrefix) prolog.bindPrefix(prefix, namespace, location);
  if (kind === "schema" && prefix !== undefined && namespace === "") {
    parser.report("XQST0057", `The prefix ${prefix} cannot be bound to an empty URI.`, location);
  }
  if (kind === "schema") return parser.report("XQST0009", needsSchemas("import schema"), location);
  if (namespace === "")
    parser.report("XQST0088", "An imported module's namespace cannot be empty.", location);
  // MarkLogic programs spread one namespace over several imports.
  if (!parser.isMarkLogic) prolog.once(`an import of ${namespace}`, "XQST0047", location);
  prolog.imports.push({ namespace, hints, location });
}

/** `prefix =` */
export function parsePrefix(parser: Parser): string {
  const prefix = parser.takeWord("a prefix");
  parser.expect("=");
  return prefix;
}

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
  prolog.context.construction = prolog.parser.expectOneOf("preserve", "strip");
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

function parseDecimalFormat(prolog: Prolog, name: string, location: Location): void {
  const { parser, context } = prolog;
  const what = name === "" ? "the default decimal format" : `the decimal format ${name}`;
  prolog.once(what, "XQST0111", location);
  const format = { ...DEFAULT_DECIMAL_FORMAT };
  const properties = Object.keys(format) as (keyof DecimalFormat)[];
  while (!parser.at(";")) {
    const place = parser.location();
    const property = parser.expectOneOf(...properties);
    prolog.once(`${property} in ${what}`, "XQST0114", place);
    parser.expect("=");
    format[property] = parseString(parser);
    if (!isValidProperty(property, format[property]))
      parser.report("XQST0097", `This is not a valid ${property}.`, place);
  }
  if (!hasDistinctCharacters(format))
    parser.report("XQST0098", `One character has two meanings in ${what}.`, location);
  context.decimalFormats = new Map([...context.decimalFormats, [name, format]]);
}

function isValidProperty(property: keyof DecimalFormat, value: string): boolean {
  if (property === "infinity" || property === "NaN") return true;
  return [...value].length === 1 && (property !== "zero-digit" || isZeroDigit(value.codePointAt(0) ?? 0));
}

/** Unicode's decimal digits come in runs of ten that start at zero. Some runs are adjacent. */
function isZeroDigit(code: number): boolean {
  let first = code + 1;
  while (first > 0 && /\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
  return first <= code && (code - first) % 10 === 0;
}

function hasDistinctCharacters(format: DecimalFormat): boolean {
  const zero = format["zero-digit"].codePointAt(0) ?? 0;
  const codes = PICTURE_CHARACTERS.map((property) => format[property].codePointAt(0) ?? 0);
  return new Set(codes).size === codes.length && codes.every((code) => code < zero || code > zero + 9);
}
