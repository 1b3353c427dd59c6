import { CoppiceError, type Location } from "../../model/errors.ts";
import { parseUri } from "./literals.ts";
import { needsSchemas } from "./out-of-scope.ts";
import type { Parser } from "./parser.ts";
import type { Prolog } from "./prolog.ts";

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
