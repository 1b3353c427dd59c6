import type { Location } from "../../model/errors.ts";
import { ATTRIBUTE, NAMESPACE } from "../../model/nodes/kinds.ts";
import { parseOperand } from "./expressions.ts";
import { atKindTest, parseKindTest } from "./kind-tests.ts";
import { defaultElementNamespace, parseNameTest } from "./names.ts";
import type { Parser } from "./parser.ts";
import { dynamicCall, parseArguments, parseLookup, takePrimary } from "./primaries.ts";
import { suggestion } from "../../model/suggestion.ts";
import type { Axis, Expr, NodeTest } from "./tree.ts";

const STANDARD_AXES: readonly Axis[] = [
  "child",
  "descendant",
  "attribute",
  "self",
  "descendant-or-self",
  "following-sibling",
  "following",
  "parent",
  "ancestor",
  "preceding-sibling",
  "preceding",
  "ancestor-or-self",
];
const XPATH_AXES: readonly Axis[] = [...STANDARD_AXES, "namespace"];
const MARKLOGIC_AXES: readonly Axis[] = [...XPATH_AXES, "property"];
const STEP_START = /[*@.($\d"'[?%`]|<(?![=<])/y;
const ANY_NODE: NodeTest = { kind: "node" };

export function parsePath(parser: Parser): Expr {
  const { depth } = parser;
  let path: Expr = parser.at("/") ? { kind: "root", location: parser.location() } : parseStep(parser);
  while (parser.at("/")) {
    const location = parser.location();
    parser.descend();
    if (parser.takeHere("//")) {
      const right: Expr = {
        kind: "step",
        axis: "descendant-or-self",
        test: ANY_NODE,
        predicates: [],
        location,
      };
      path = { kind: "path", left: path, right, location };
    } else {
      parser.position++;
      if (path.kind === "root" && !atStep(parser)) break;
    }
    path = { kind: "path", left: path, right: parseStep(parser), location };
  }
  parser.depth = depth;
  return path;
}

/** After a leading slash, whatever can start a step does: `/ * 2` is not a product. */
function atStep(parser: Parser): boolean {
  return parser.peekWord() !== "" || parser.lookAhead(() => parser.takePatternHere(STEP_START) !== "");
}

function parseStep(parser: Parser): Expr {
  const location = parser.location();
  if (parser.takeHere("..")) return finishStep(parser, "parent", ANY_NODE, location);
  const axis = takeAxis(parser);
  if (axis) return finishStep(parser, axis, parseNodeTest(parser, axis), location);
  const primary = takePrimary(parser);
  if (primary) return parsePostfixes(parser, primary);
  if (parser.peekWord() === "" && !parser.atHere("*")) throw parser.expected("an expression");
  const test = parseNodeTest(parser, "child");
  return finishStep(parser, impliedAxis(parser, test, location), test, location);
}

function takeAxis(parser: Parser): Axis | undefined {
  if (parser.takeHere("@")) return "attribute";
  const word = parser.peekWord();
  if (word === "" || !parser.lookAhead(() => parser.takeKeyword(word) && parser.at("::"))) return undefined;
  const axes = parser.isMarkLogic ? MARKLOGIC_AXES : parser.context.isXPath ? XPATH_AXES : STANDARD_AXES;
  const axis = axes.find((name) => name === word);
  if (!axis) throw parser.syntaxError(`There is no axis ${word}.${suggestion(word, axes)}`);
  parser.takeKeyword(word);
  parser.take("::");
  return axis;
}

function impliedAxis(parser: Parser, test: NodeTest, location: Location): Axis {
  const nodeKind = test.kind === "node" ? test.nodeKind : undefined;
  if (nodeKind !== NAMESPACE) return nodeKind === ATTRIBUTE ? "attribute" : "child";
  if (!parser.isMarkLogic) parser.report("XQST0134", "Only 1.0-ml has the namespace axis.", location);
  return "namespace";
}

function parseNodeTest(parser: Parser, axis: Axis): NodeTest {
  if (atKindTest(parser)) return parseKindTest(parser);
  const namespace = axis === "attribute" || axis === "namespace" ? "" : defaultElementNamespace(parser);
  return { kind: "name", ...parseNameTest(parser, namespace) };
}

function finishStep(parser: Parser, axis: Axis, test: NodeTest, location: Location): Expr {
  const predicates: Expr[] = [];
  while (parser.at("[")) {
    parser.descend();
    predicates.push(parsePredicate(parser));
  }
  return { kind: "step", axis, test, predicates, location };
}

function parsePostfixes(parser: Parser, base: Expr): Expr {
  for (;;) {
    const next = parser.peek();
    if (next !== "[" && next !== "(" && next !== "?") return base;
    const location = parser.location();
    parser.descend();
    if (next === "[") base = { kind: "filter", base, predicate: parsePredicate(parser), location };
    else if (next === "(") base = dynamicCall(base, parseArguments(parser), location);
    else base = parseLookup(parser, base);
  }
}

function parsePredicate(parser: Parser): Expr {
  const predicate = parseOperand(parser, "[", "]");
  return parser.isMarkLogic && predicate.kind === "range"
    ? { ...predicate, kind: "position-range" }
    : predicate;
}
