import { QName } from "../../model/atomic/qname.ts";
import { FN_NAMESPACE } from "../../model/namespaces.ts";
import { localVariable } from "./build.ts";
import { parseSingle } from "./expressions.ts";
import { parseUri } from "./literals.ts";
import type { Parser } from "./parser.ts";
import { namedCall, variableReference } from "./primaries.ts";
import { knownCollation } from "./static-context.ts";
import type { Clause, Expr, GroupKey, OrderKey, Variable, WindowCondition } from "./tree.ts";
import { parseTypedVariable, parseVariable, requireDistinct, takeVariable } from "./variables.ts";

const FN_DATA = new QName(FN_NAMESPACE, "data", "fn");

export function atFlwor(parser: Parser): boolean {
  const next = parser.peekAfterWord();
  return next === "$" || (parser.peekWord() === "for" && (next === "tumbling" || next === "sliding"));
}

export function parseFlwor(parser: Parser): Expr {
  const location = parser.location();
  const clauses: Clause[][] = [];
  while (!parser.takeKeyword("return")) clauses.push(parseClauses(parser));
  return { kind: "flwor", clauses: clauses.flat(), result: parseSingle(parser), location };
}

function parseClauses(parser: Parser): Clause[] {
  if (parser.takeKeyword("for")) return parser.at("$") ? parser.list(parseFor) : [parseWindow(parser)];
  if (parser.takeKeyword("let")) return parser.list(parseLet);
  if (parser.takeKeyword("where")) return [{ kind: "where", condition: parseSingle(parser) }];
  if (parser.takeKeyword("count")) return [{ kind: "count", variable: parseVariable(parser) }];
  if (parser.takeKeyword("group")) return parseGroupBy(parser);
  // Every sort is stable.
  if (!parser.takeKeyword("stable") && parser.peekWord() !== "order")
    throw parser.expected('"return" or another clause');
  parser.expectKeyword("order");
  parser.expectKeyword("by");
  return [{ kind: "order-by", keys: parser.list(parseOrderKey) }];
}

function parseFor(parser: Parser): Clause {
  const variable = parseTypedVariable(parser);
  const allowingEmpty = parser.takeKeyword("allowing");
  if (allowingEmpty) parser.expectKeyword("empty");
  const position = takeVariableAfter(parser, "at");
  requireDistinct(parser, [variable, position], "XQST0089");
  parser.expectKeyword("in");
  return { kind: "for", variable, position, allowingEmpty, source: parseSingle(parser) };
}

function parseLet(parser: Parser): Clause {
  const variable = parseTypedVariable(parser);
  parser.expect(":=");
  return { kind: "let", variable, value: parseSingle(parser) };
}

function parseWindow(parser: Parser): Clause {
  const sliding = parser.expectOneOf("tumbling", "sliding") === "sliding";
  parser.expectKeyword("window");
  const variable = parseTypedVariable(parser);
  parser.expectKeyword("in");
  const source = parseSingle(parser);
  const start = parseWindowCondition(parser, "start");
  const onlyEnd = parser.takeKeyword("only");
  const end =
    sliding || onlyEnd || parser.peekWord() === "end" ? parseWindowCondition(parser, "end") : undefined;
  requireDistinct(parser, [variable, ...windowVariables(start), ...windowVariables(end)], "XQST0103");
  return { kind: "window", sliding, variable, source, start, end, onlyEnd };
}

export function windowVariables(condition: WindowCondition | undefined): (Variable | undefined)[] {
  return condition ? [condition.current, condition.position, condition.previous, condition.next] : [];
}

function parseWindowCondition(parser: Parser, keyword: string): WindowCondition {
  parser.expectKeyword(keyword);
  const current = takeVariable(parser);
  const position = takeVariableAfter(parser, "at");
  const previous = takeVariableAfter(parser, "previous");
  const next = takeVariableAfter(parser, "next");
  parser.expectKeyword("when");
  return { current, position, previous, next, when: parseSingle(parser) };
}

function takeVariableAfter(parser: Parser, keyword: string): Variable | undefined {
  return parser.takeKeyword(keyword) ? parseVariable(parser) : undefined;
}

function parseGroupBy(parser: Parser): Clause[] {
  parser.expectKeyword("by");
  const lets: Clause[] = [];
  const keys = parser.list((): GroupKey => {
    const variable = parseTypedVariable(parser);
    const { name, location } = variable;
    if (variable.type || parser.at(":=")) {
      parser.expect(":=");
      lets.push({
        kind: "let",
        variable,
        value: namedCall(parser, FN_DATA, [parseSingle(parser)], location),
      });
    }
    const value = variableReference(parser, name, location);
    return { value, variable: localVariable(name, location), collation: parseCollation(parser) };
  });
  return [...lets, { kind: "group-by", keys, regrouped: [] }];
}

function parseOrderKey(parser: Parser): OrderKey {
  const value = parseSingle(parser);
  const descending = !parser.takeKeyword("ascending") && parser.takeKeyword("descending");
  // Unless told otherwise, MarkLogic puts empty keys last in either direction.
  const emptyGreatest = parser.takeKeyword("empty")
    ? parser.expectOneOf("greatest", "least") === "greatest"
    : (parser.context.emptyGreatest ?? (parser.isMarkLogic && !descending));
  return { value, descending, emptyGreatest, collation: parseCollation(parser) };
}

function parseCollation(parser: Parser): string {
  if (!parser.takeKeyword("collation")) return parser.context.collation;
  const location = parser.location();
  const uri = parseUri(parser);
  const collation = knownCollation(uri, parser.context.baseUri);
  if (collation === undefined) parser.report("XQST0076", `The collation ${uri} is not supported.`, location);
  return collation ?? uri;
}
