import { emptySequence } from "./build.ts";
import { parseIf, parseQuantified, parseSwitch, parseTry, parseTypeswitch } from "./control.ts";
import { atFlwor, parseFlwor } from "./flwor.ts";
import { parseOperators } from "./operators.ts";
import type { Parser } from "./parser.ts";
import type { Expr } from "./tree.ts";
import { atUpdate, parseUpdate } from "./updates.ts";

/** One expression, or several with commas between them. */
export function parseExpr(parser: Parser): Expr {
  const first = parseSingle(parser);
  if (!parser.take(",")) return first;
  return { kind: "sequence", items: [first].concat(parser.list(parseSingle)), location: first.location };
}

export function parseSingle(parser: Parser): Expr {
  parser.descend();
  const expr = productionAt(parser)(parser);
  parser.depth--;
  return expr;
}

/** An expression in braces or the like, which may be empty. */
export function parseEnclosed(parser: Parser, open: string = "{", close: string = "}"): Expr {
  const location = parser.location();
  parser.expect(open);
  const expr = parser.at(close) ? emptySequence(location) : parseExpr(parser);
  parser.expect(close);
  return expr;
}

/** Enclosed content is copied under the copy-namespaces mode, so it must not pass for a nested direct element. */
export function parseEnclosedContent(parser: Parser): Expr {
  const expr = parseEnclosed(parser);
  return expr.kind === "element" ? { kind: "sequence", items: [expr], location: expr.location } : expr;
}

/** An expression in parentheses or the like, which may not be empty. */
export function parseOperand(parser: Parser, open: string = "(", close: string = ")"): Expr {
  parser.expect(open);
  const expr = parseExpr(parser);
  parser.expect(close);
  return expr;
}

/** No word is reserved: `if` is a keyword only before a parenthesis, `for` only before a variable. */
function productionAt(parser: Parser): (parser: Parser) => Expr {
  switch (parser.peekWord()) {
    case "for":
    case "let":
      return atFlwor(parser) ? parseFlwor : parseOperators;
    case "some":
    case "every":
      return parser.peekAfterWord() === "$" ? parseQuantified : parseOperators;
    case "if":
      return parser.peekAfterWord() === "(" ? parseIf : parseOperators;
    case "switch":
      return parser.peekAfterWord() === "(" ? parseSwitch : parseOperators;
    case "typeswitch":
      return parser.peekAfterWord() === "(" ? parseTypeswitch : parseOperators;
    case "try":
      return parser.peekAfterWord() === "{" ? parseTry : parseOperators;
    case "insert":
    case "delete":
    case "replace":
    case "rename":
    case "copy":
      return atUpdate(parser) ? parseUpdate : parseOperators;
    default:
      return parseOperators;
  }
}
