import type { Location } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import {
  ARRAY_NAMESPACE,
  FN_NAMESPACE,
  MAP_NAMESPACE,
  MATH_NAMESPACE,
  XML_NAMESPACE,
  XQUERY_NAMESPACE,
  XS_NAMESPACE,
  XSI_NAMESPACE,
} from "../../model/namespaces.ts";
import type { Annotation } from "./declarations.ts";
import { takeLiteral } from "./literals.ts";
import { parseName } from "./names.ts";
import type { Parser } from "./parser.ts";

/** A query can declare no function or annotation in these. */
export const RESERVED_NAMESPACES: ReadonlySet<string> = new Set([
  XML_NAMESPACE,
  XS_NAMESPACE,
  XSI_NAMESPACE,
  FN_NAMESPACE,
  MATH_NAMESPACE,
  MAP_NAMESPACE,
  ARRAY_NAMESPACE,
  XQUERY_NAMESPACE,
]);

export function parseAnnotations(parser: Parser): Annotation[] {
  const annotations: Annotation[] = [];
  while (parser.take("%")) annotations.push(parseAnnotation(parser));
  return annotations;
}

/** %public or %private. */
export function isVisibility({ name }: Annotation): boolean {
  return name.namespace === XQUERY_NAMESPACE && (name.local === "public" || name.local === "private");
}

export function forbidVisibility(
  parser: Parser,
  annotations: readonly Annotation[],
  code: string,
  location: Location,
): void {
  if (annotations.some(isVisibility))
    parser.report(code, "Only a declaration can be %public or %private.", location);
}

function parseAnnotation(parser: Parser): Annotation {
  const location = parser.location();
  const name = parseName(parser, XQUERY_NAMESPACE);
  const hasValues = parser.at("(");
  const values = hasValues ? parser.bracketed("(", ")", parseValue) : [];
  if (hasValues && values.length === 0 && !parser.isMarkLogic) {
    throw parser.syntaxError("An annotation with no values takes no parentheses.", location);
  }
  const annotation = { name, values };
  if (RESERVED_NAMESPACES.has(name.namespace) && !isVisibility(annotation)) {
    parser.report("XQST0045", `The annotation %${name} is in a reserved namespace.`, location);
  }
  return annotation;
}

function parseValue(parser: Parser): Atomic {
  const value = takeLiteral(parser);
  if (value === undefined) throw parser.expected("a string or a number");
  return value;
}
