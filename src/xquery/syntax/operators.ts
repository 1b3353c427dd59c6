import type { Location } from "../../model/errors.ts";
import { parseExtension, parseValidate } from "./extensions.ts";
import type { Parser } from "./parser.ts";
import { parsePath } from "./paths.ts";
import { parseArrowCall } from "./primaries.ts";
import type { ArithmeticOperator, Comparator, Expr, ExprOf } from "./tree.ts";
import { parseCastType, parseSequenceType } from "./types.ts";

interface Operator {
  readonly precedence: number;
  readonly join: (left: Expr, right: Expr, location: Location) => Expr;
}

const OR = 1;
const AND = 2;
const COMPARISON = 3;
const CONCAT = 4;
const RANGE = 5;
const ADDITIVE = 6;
const MULTIPLICATIVE = 7;
const UNION = 8;
const INTERSECT = 9;

const OPERATORS: ReadonlyMap<string, Operator> = new Map([
  ["or", chain("or", OR)],
  ["and", chain("and", AND)],
  ["||", chain("concat", CONCAT)],
  ...comparisons("eq", "="),
  ...comparisons("ne", "!="),
  ...comparisons("lt", "<"),
  ...comparisons("le", "<="),
  ...comparisons("gt", ">"),
  ...comparisons("ge", ">="),
  ["is", nodeComparison("is")],
  ["<<", nodeComparison("<<")],
  [">>", nodeComparison(">>")],
  ["to", { precedence: RANGE, join: (from, to, location) => ({ kind: "range", from, to, location }) }],
  ["+", arithmetic("+", ADDITIVE)],
  ["-", arithmetic("-", ADDITIVE)],
  ["*", arithmetic("*", MULTIPLICATIVE)],
  ["div", arithmetic("div", MULTIPLICATIVE)],
  ["idiv", arithmetic("idiv", MULTIPLICATIVE)],
  ["mod", arithmetic("mod", MULTIPLICATIVE)],
  ["|", nodeSet("union", UNION)],
  ["union", nodeSet("union", UNION)],
  ["intersect", nodeSet("intersect", INTERSECT)],
  ["except", nodeSet("except", INTERSECT)],
]);

const VALIDATION_STARTS: readonly string[] = ["{", "lax", "strict", "type", "full", "as"];

/** An expression of binary operators that bind at least as tightly as `weakest`. */
export function parseOperators(parser: Parser, weakest: number = OR): Expr {
  const { depth } = parser;
  let left = parseTypeOperators(parser, parseUnary(parser));
  let previous: Operator | undefined;
  for (;;) {
    const token = peekOperator(parser);
    const operator = OPERATORS.get(token);
    if (!operator || operator.precedence < weakest) break;
    const { precedence } = operator;
    if (previous?.precedence === precedence && (precedence === COMPARISON || precedence === RANGE)) {
      throw parser.syntaxError(`"${token}" cannot be chained. Add parentheses.`);
    }
    const location = parser.location();
    parser.position += token.length;
    const joined = operator.join(left, parseOperators(parser, precedence + 1), location);
    if (joined !== left) parser.descend();
    left = joined;
    previous = operator;
  }
  parser.depth = depth;
  return left;
}

function peekOperator(parser: Parser): string {
  const word = parser.peekWord();
  if (word !== "") return word;
  const pair = parser.text.slice(parser.position, parser.position + 2);
  return OPERATORS.has(pair) ? pair : pair.charAt(0);
}

/** A run of one of these operators makes one node, however long it is. */
function chain(kind: "and" | "or" | "concat", precedence: number): Operator {
  const join = (left: Expr, right: Expr, location: Location): Expr => {
    if (left.kind !== kind) return { kind, operands: [left, right], location };
    (left.operands as Expr[]).push(right);
    return left;
  };
  return { precedence, join };
}

function comparisons(operator: Comparator, symbol: string): [string, Operator][] {
  const of = (kind: "value-comparison" | "general-comparison"): Operator => ({
    precedence: COMPARISON,
    join: (left, right, location) => ({ kind, operator, left, right, location }),
  });
  return [
    [operator, of("value-comparison")],
    [symbol, of("general-comparison")],
  ];
}

function nodeComparison(operator: "is" | "<<" | ">>"): Operator {
  return {
    precedence: COMPARISON,
    join: (left, right, location) => ({ kind: "node-comparison", operator, left, right, location }),
  };
}

function arithmetic(operator: ArithmeticOperator, precedence: number): Operator {
  return {
    precedence,
    join: (left, right, location) => ({ kind: "arithmetic", operator, left, right, location }),
  };
}

function nodeSet(operator: "union" | "intersect" | "except", precedence: number): Operator {
  return {
    precedence,
    join: (left, right, location) => ({ kind: "node-set", operator, left, right, location }),
  };
}

/** Arrows, then each of the operators that take a type, at most once and in this order. */
function parseTypeOperators(parser: Parser, operand: Expr): Expr {
  const { location } = operand;
  while (parser.take("=>")) {
    parser.descend();
    operand = parseArrowCall(parser, operand);
  }
  if (takeKeywords(parser, "cast", "as")) operand = { ...parseCastTarget(parser, operand), kind: "cast" };
  if (takeKeywords(parser, "castable", "as"))
    operand = { ...parseCastTarget(parser, operand), kind: "castable" };
  if (takeKeywords(parser, "treat", "as"))
    operand = { kind: "treat", operand, type: parseSequenceType(parser), location };
  if (!takeKeywords(parser, "instance", "of")) return operand;
  return { kind: "instance-of", operand, type: parseSequenceType(parser), location };
}

function parseCastTarget(parser: Parser, operand: Expr): Omit<ExprOf<"cast">, "kind"> {
  const type = parseCastType(parser);
  return {
    operand,
    type,
    allowsEmpty: parser.take("?"),
    context: parser.context,
    location: operand.location,
  };
}

function takeKeywords(parser: Parser, first: string, second: string): boolean {
  if (!parser.takeKeyword(first)) return false;
  parser.expectKeyword(second);
  return true;
}

function parseUnary(parser: Parser): Expr {
  const operator = parser.peek();
  if (operator === "-" || operator === "+") {
    const location = parser.location();
    parser.position++;
    parser.descend();
    return { kind: "unary", operator, operand: parseUnary(parser), location };
  }
  if (parser.atHere("(#")) return parseExtension(parser);
  if (parser.peekWord() === "validate" && VALIDATION_STARTS.includes(parser.peekAfterWord()))
    return parseValidate(parser);
  let left = parsePath(parser);
  while (parser.at("!") && !parser.atHere("!=")) {
    const location = parser.location();
    parser.position++;
    parser.descend();
    left = { kind: "simple-map", left, right: parsePath(parser), location };
  }
  return left;
}
