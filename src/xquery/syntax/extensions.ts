// Expressions that only wrap another, as there are no pragmas and no schemas.
import { QName } from "../../model/atomic/qname.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import { literal } from "./build.ts";
import { parseEnclosed } from "./expressions.ts";
import { parseName } from "./names.ts";
import { needsSchemas } from "./out-of-scope.ts";
import type { Parser } from "./parser.ts";
import { namedCall } from "./primaries.ts";
import type { Expr } from "./tree.ts";

const VALIDATED = new QName(XDMP_NAMESPACE, "validated", "xdmp");

/** No pragma is recognized, so an extension expression is its fallback. */
export function parseExtension(parser: Parser): Expr {
  const location = parser.location();
  while (parser.take("(#")) {
    parser.skipSpaceHere();
    if (parser.wordAt(parser.position) === "") throw parser.expected("the name of a pragma");
    parseName(parser, "");
    if (parser.skipSpaceHere()) parser.takeUntil("#)", "pragma");
    else parser.expectHere("#)");
  }
  if (parser.lookAhead(() => parser.take("{") && parser.at("}"))) {
    parser.report(
      "XQST0079",
      "The pragma is not recognized, and has no expression to fall back on.",
      location,
    );
  }
  return parseEnclosed(parser);
}

export function parseValidate(parser: Parser): Expr {
  const location = parser.location();
  if (!parser.isMarkLogic) parser.report("XQST0075", needsSchemas("validate"), location);
  parser.expectKeyword("validate");
  const mode = parser.peekWord();
  if (parser.takeKeyword("type") || parser.takeKeyword("as")) parseName(parser, "");
  else if (!parser.at("{")) parser.expectOneOf("lax", "strict", "full");
  return namedCall(parser, VALIDATED, [literal(mode, location), parseEnclosed(parser)], location);
}
