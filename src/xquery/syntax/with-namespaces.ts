import { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import { XDMP_NAMESPACE } from "../../model/namespaces.ts";
import { literal } from "./build.ts";
import { parseSingle } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { namedCall } from "./primaries.ts";
import type { Expr } from "./tree.ts";

const xdmp = (local: string): QName => new QName(XDMP_NAMESPACE, local, "xdmp");

export function isWithNamespaces({ namespace, local }: QName): boolean {
  return local === "with-namespaces" && namespace === XDMP_NAMESPACE;
}

/** The names in its second argument have no meaning until the first has a value. So that stays text, for xdmp:unpath. */
export function parseWithNamespaces(parser: Parser, location: Location): Expr {
  parser.expect("(");
  const bindings = namedCall(parser, xdmp("namespace-bindings"), [parseSingle(parser)], location);
  parser.expect(",");
  const { position, staticError } = parser;
  parseSingle(parser);
  parser.staticError = staticError;
  const text = literal(parser.text.slice(position, parser.position), location);
  parser.expect(")");
  return namedCall(parser, xdmp("unpath"), [text, bindings], location);
}
