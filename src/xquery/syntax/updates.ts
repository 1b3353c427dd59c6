// The expressions of the Update Facility. Each arrives as a call of a function that no query can name.
import { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import { ANY_SEQUENCE } from "../../model/sequence-type.ts";
import { literal, localVariable } from "./build.ts";
import { parseSingle } from "./expressions.ts";
import type { Parser } from "./parser.ts";
import { namedCall, variableReference } from "./primaries.ts";
import type { Clause, Expr, Variable } from "./tree.ts";
import { UPDATE_NAMESPACE, type InsertPlace, type UpdateOperation } from "./update-names.ts";
import { parseVariable } from "./variables.ts";

/** Whether the next word, which is the first of such an expression, is followed as a keyword would be. */
export function atUpdate(parser: Parser): boolean {
  const next = parser.peekAfterWord();
  return parser.peekWord() === "copy"
    ? next === "$"
    : next === "node" || next === "nodes" || next === "value";
}

export function parseUpdate(parser: Parser): Expr {
  const location = parser.location();
  const keyword = parser.expectOneOf("insert", "delete", "replace", "rename", "copy");
  if (keyword === "copy") return parseTransform(parser, location);
  const isOfValue = keyword === "replace" && parser.takeKeyword("value");
  if (isOfValue) parser.expectKeyword("of");
  if (keyword === "insert" || keyword === "delete") parser.expectOneOf("node", "nodes");
  else parser.expectKeyword("node");
  const first = parseSingle(parser);
  if (keyword === "delete") return call(parser, keyword, [first], location);
  if (keyword === "insert") return call(parser, parsePlace(parser), [parseSingle(parser), first], location);
  parser.expectKeyword(keyword === "rename" ? "as" : "with");
  return call(parser, isOfValue ? "value" : keyword, [first, parseSingle(parser)], location);
}

function parsePlace(parser: Parser): InsertPlace {
  const word = parser.expectOneOf("into", "as", "before", "after");
  if (word !== "as") return word;
  const end = parser.expectOneOf("first", "last");
  parser.expectKeyword("into");
  return end;
}

/** Nodes never change, so after `modify` each variable is bound again, to a tree that has the changes. */
function parseTransform(parser: Parser, location: Location): Expr {
  const reference = ({ name }: Variable): Expr => variableReference(parser, name, location);
  const copies = parser.list(() => {
    const variable = parseVariable(parser);
    parser.expect(":=");
    // A later copy may hide this one's name.
    const hidden = localVariable(new QName(UPDATE_NAMESPACE, `copy${parser.position}`), location);
    return { variable, hidden, value: call(parser, "copy", [parseSingle(parser)], variable.location) };
  });
  parser.expectKeyword("modify");
  const originals: Expr = {
    kind: "sequence",
    items: copies.map(({ hidden }) => reference(hidden)),
    location,
  };
  const modified = localVariable(new QName(UPDATE_NAMESPACE, "modified"), location);
  const clauses: Clause[] = [
    ...copies.flatMap(({ variable, hidden, value }): Clause[] => [
      { kind: "let", variable: hidden, value },
      { kind: "let", variable, value: reference(hidden) },
    ]),
    {
      kind: "let",
      variable: modified,
      value: call(parser, "modify", [parseSingle(parser), originals], location),
    },
    ...copies.map(({ variable }, index): Clause => ({
      kind: "let",
      variable: localVariable(variable.name, variable.location),
      value: { kind: "filter", base: reference(modified), predicate: literal(index + 1, location), location },
    })),
  ];
  parser.expectKeyword("return");
  // Unlike that of a FLWOR, this result may not update.
  const result: Expr = { kind: "treat", operand: parseSingle(parser), type: ANY_SEQUENCE, location };
  return { kind: "flwor", clauses, result, location };
}

function call(parser: Parser, operation: UpdateOperation, args: readonly Expr[], location: Location): Expr {
  return namedCall(parser, new QName(UPDATE_NAMESPACE, operation), args, location);
}
