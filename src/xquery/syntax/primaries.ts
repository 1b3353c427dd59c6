import { integerOf } from "../../model/atomic/numbers.ts";
import type { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import { forbidVisibility, parseAnnotations } from "./annotations.ts";
import { literal } from "./build.ts";
import { parseSquareArray, parseStringTemplate, takeComputedConstructor } from "./computed-constructors.ts";
import { parseDirectConstructor } from "./direct-constructors.ts";
import { parseEnclosed, parseSingle } from "./expressions.ts";
import { atKindTest, isKindName } from "./kind-tests.ts";
import { takeDigits, takeLiteral } from "./literals.ts";
import {
  expandName,
  type LexicalName,
  parseName,
  parseVariableName,
  peekAfterName,
  scanName,
} from "./names.ts";
import type { Parser } from "./parser.ts";
import type { Expr, Variable } from "./tree.ts";
import { parseTypeDeclaration } from "./types.ts";
import { parseTypedVariable, requireDistinct } from "./variables.ts";
import { isWithNamespaces, parseWithNamespaces } from "./with-namespaces.ts";

/** An absent argument is a `?`. */
type Arguments = readonly (Expr | undefined)[];

const MAX_ARITY = 1_000_000;

const RESERVED_FUNCTION_NAMES: readonly string[] = [
  "array",
  "empty-sequence",
  "function",
  "if",
  "item",
  "map",
  "switch",
  "typeswitch",
];

/** A primary expression, or undefined where a node test, or nothing that fits, comes next. */
export function takePrimary(parser: Parser): Expr | undefined {
  if (parser.peekWord() !== "") return takeNamedPrimary(parser);
  const location = parser.location();
  switch (parser.peek()) {
    case "$":
      return variableReference(parser, parseVariableName(parser), location);
    case "(":
      return parseParenthesized(parser);
    case "<":
      return parseDirectConstructor(parser);
    case "[":
      return parseSquareArray(parser);
    case "`":
      return parseStringTemplate(parser);
    case "%":
      return parseInlineFunction(parser);
    case "?":
      return parseLookup(parser, { kind: "context-item", location });
  }
  const value = takeLiteral(parser);
  if (value !== undefined) return literal(value, location);
  return parser.takeHere(".") ? { kind: "context-item", location } : undefined;
}

export function variableReference(parser: Parser, name: QName, location: Location): Expr {
  return { kind: "unresolved", name, use: { as: "variable" }, context: parser.context, location };
}

export function namedCall(parser: Parser, name: QName, args: Arguments, location: Location): Expr {
  return { kind: "unresolved", name, use: { as: "call", args }, context: parser.context, location };
}

export function dynamicCall(callee: Expr, args: Arguments, location: Location): Expr {
  if (args.every((arg) => arg !== undefined)) return { kind: "dynamic-call", callee, args, location };
  return { kind: "partial-application", callee, args, location };
}

export function parseArguments(parser: Parser): Arguments {
  return parser.bracketed("(", ")", parseArgument);
}

/** What follows `=>`. */
export function parseArrowCall(parser: Parser, first: Expr): Expr {
  const location = parser.location();
  if (parser.peekWord() !== "") {
    const name = parseName(parser, parser.context.defaultFunctionNamespace);
    return namedCall(parser, name, [first, ...parseArguments(parser)], location);
  }
  const callee = parser.at("$")
    ? variableReference(parser, parseVariableName(parser), location)
    : parseParenthesized(parser);
  return dynamicCall(callee, [first, ...parseArguments(parser)], location);
}

export function parseLookup(parser: Parser, base: Expr): Expr {
  const location = parser.location();
  parser.expect("?");
  return { kind: "lookup", base, key: parser.take("*") ? undefined : parseKey(parser), location };
}

export function parseParameters(parser: Parser): Variable[] {
  const parameters = parser.bracketed("(", ")", parseTypedVariable);
  requireDistinct(parser, parameters, "XQST0039");
  return parameters;
}

export function scanFunctionName(parser: Parser): LexicalName {
  const name = scanName(parser);
  const isBare = name.prefix === "" && name.namespace === undefined;
  if (isBare && (RESERVED_FUNCTION_NAMES.includes(name.local) || isKindName(parser, name.local))) {
    throw parser.syntaxError(
      `"${name.local}" cannot name a function. If it starts an expression, put that in parentheses.`,
      name.location,
    );
  }
  return name;
}

function takeNamedPrimary(parser: Parser): Expr | undefined {
  const constructor = takeComputedConstructor(parser);
  if (constructor) return constructor;
  const next = peekAfterName(parser);
  if ((next !== "(" && next !== "#") || atKindTest(parser)) return undefined;
  if (parser.peekWord() === "function" && parser.peekAfterWord() === "(") return parseInlineFunction(parser);
  const location = parser.location();
  const name = expandName(parser, scanFunctionName(parser), parser.context.defaultFunctionNamespace);
  if (next === "(" && isWithNamespaces(name)) return parseWithNamespaces(parser, location);
  if (!parser.take("#")) return namedCall(parser, name, parseArguments(parser), location);
  const digits = takeDigits(parser);
  if (digits === "") throw parser.expected("the number of arguments");
  if (Number(digits) > MAX_ARITY)
    parser.report("FOAR0002", `A function has at most ${MAX_ARITY} parameters.`, location);
  return {
    kind: "unresolved",
    name,
    use: { as: "reference", arity: Number(digits) },
    context: parser.context,
    location,
  };
}

function parseParenthesized(parser: Parser): Expr {
  return parseEnclosed(parser, "(", ")");
}

function parseArgument(parser: Parser): Expr | undefined {
  if (!parser.at("?") || !parser.lookAhead(() => parser.take("?") && (parser.at(",") || parser.at(")")))) {
    return parseSingle(parser);
  }
  parser.take("?");
  return undefined;
}

function parseKey(parser: Parser): Expr {
  const location = parser.location();
  if (parser.at("(")) return parseParenthesized(parser);
  const digits = takeDigits(parser);
  return literal(digits === "" ? parser.takeWord("a key") : integerOf(BigInt(digits)), location);
}

function parseInlineFunction(parser: Parser): Expr {
  const location = parser.location();
  const annotations = parseAnnotations(parser);
  forbidVisibility(parser, annotations, "XQST0125", location);
  parser.expectKeyword("function");
  const parameters = parseParameters(parser);
  const returnType = parseTypeDeclaration(parser);
  return {
    kind: "inline-function",
    annotations,
    parameters,
    returnType,
    body: parseEnclosed(parser),
    location,
  };
}
