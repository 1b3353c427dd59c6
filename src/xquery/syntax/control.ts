import { QName } from "../../model/atomic/qname.ts";
import { ERR_NAMESPACE } from "../../model/namespaces.ts";
import { localVariable } from "./build.ts";
import { parseEnclosed, parseOperand, parseSingle } from "./expressions.ts";
import { defaultElementNamespace, parseNameTest } from "./names.ts";
import type { Parser } from "./parser.ts";
import type { CatchClause, ErrorPart, Expr, SwitchCase, TypeCase } from "./tree.ts";
import { parseSequenceType } from "./types.ts";
import { parseTypedVariable, parseVariable, takeVariable } from "./variables.ts";

const ERROR_VARIABLES: readonly ErrorPart[] = [
  "code",
  "description",
  "value",
  "module",
  "line-number",
  "column-number",
  "additional",
];

export function parseIf(parser: Parser): Expr {
  const location = parser.location();
  parser.expectKeyword("if");
  const condition = parseOperand(parser);
  parser.expectKeyword("then");
  const then = parseSingle(parser);
  parser.expectKeyword("else");
  return { kind: "if", condition, then, otherwise: parseSingle(parser), location };
}

export function parseQuantified(parser: Parser): Expr {
  const { depth } = parser;
  const location = parser.location();
  const quantifier = parser.expectOneOf("some", "every");
  const bindings = parser.list(() => {
    parser.descend();
    const variable = parseTypedVariable(parser);
    parser.expectKeyword("in");
    return { variable, source: parseSingle(parser) };
  });
  parser.expectKeyword("satisfies");
  const innermost = parseSingle(parser);
  parser.depth = depth;
  return bindings.reduceRight<Expr>(
    (condition, binding) => ({ kind: "quantified", quantifier, ...binding, condition, location }),
    innermost,
  );
}

export function parseSwitch(parser: Parser): Expr {
  const location = parser.location();
  parser.expectKeyword("switch");
  const operand = parseOperand(parser);
  const cases = parseEach(parser, "case", parseSwitchCase);
  parser.expectKeyword("default");
  return { kind: "switch", operand, cases, otherwise: parseReturn(parser), location };
}

export function parseTypeswitch(parser: Parser): Expr {
  const location = parser.location();
  parser.expectKeyword("typeswitch");
  const operand = parseOperand(parser);
  const cases = parseEach(parser, "case", parseTypeCase);
  parser.expectKeyword("default");
  const variable = takeVariable(parser);
  return {
    kind: "typeswitch",
    operand,
    cases,
    otherwise: { types: [], variable, result: parseReturn(parser) },
    location,
  };
}

export function parseTry(parser: Parser): Expr {
  const location = parser.location();
  parser.expectKeyword("try");
  const body = parseEnclosed(parser);
  return { kind: "try", body, catches: parseEach(parser, "catch", parseCatch), location };
}

/** One or more parts, each after the keyword. */
function parseEach<Part>(parser: Parser, keyword: string, parsePart: (parser: Parser) => Part): Part[] {
  const parts: Part[] = [];
  parser.expectKeyword(keyword);
  do parts.push(parsePart(parser));
  while (parser.takeKeyword(keyword));
  return parts;
}

function parseReturn(parser: Parser): Expr {
  parser.expectKeyword("return");
  return parseSingle(parser);
}

function parseSwitchCase(parser: Parser): SwitchCase {
  const values = [parseSingle(parser)];
  while (parser.takeKeyword("case")) values.push(parseSingle(parser));
  return { values, result: parseReturn(parser) };
}

function parseTypeCase(parser: Parser): TypeCase {
  const variable = takeVariable(parser);
  if (variable) parser.expectKeyword("as");
  const types = [parseSequenceType(parser)];
  while (parser.take("|")) types.push(parseSequenceType(parser));
  return { types, variable, result: parseReturn(parser) };
}

function parseCatch(parser: Parser): CatchClause {
  const location = parser.location();
  if (parser.isMarkLogic && parser.take("(")) {
    const variable = parseVariable(parser);
    parser.expect(")");
    return { names: [{}], bindings: [{ part: "element", variable }], result: parseEnclosed(parser) };
  }
  const names = [];
  do names.push(parseNameTest(parser, defaultElementNamespace(parser)));
  while (parser.take("|"));
  const bindings = ERROR_VARIABLES.map((part) => ({
    part,
    variable: localVariable(new QName(ERR_NAMESPACE, part, "err"), location),
  }));
  return { names, bindings, result: parseEnclosed(parser) };
}
