import { stringLiteral } from "../../../model/string-literal.ts";
import { fail } from "./instruction.ts";

const QUOTED = String.raw`"[^"]*"|'[^']*'`;
const NAME = String.raw`[^\s.[\]()=!<>&|]+`;
const STEP = new RegExp(
  String.raw`(\.\.?)?(?:\[\s*(?:(${QUOTED})|(\d+)|\*|\?\(((?:${QUOTED}|[^"'])*?)\))\s*\]|(${NAME}))`,
  "y",
);
const FILTER_TOKEN = new RegExp(
  String.raw`(${QUOTED})|@((?:\.${NAME}|\.?\[(?:${QUOTED}|\d+)\])*)|==|&&|\|\||\b(true|false)\b`,
  "g",
);
const OPERATORS: Readonly<Record<string, string>> = { "==": "=", "&&": " and ", "||": " or " };

/** A step from an array goes on from its members. */
const MEMBERS = "/(if (self::array-node()) then node() else .)";

/** The XPath for a JSONPath of names, indexes, wildcards and filters. One without `$` is relative. */
export function jsonPathToXPath(path: string): string {
  const text = path.trim();
  return text.startsWith("$") ? `/node()${steps(text.slice(1))}` : `.${steps(text.replace(/^@/, ""))}`;
}

function steps(text: string): string {
  let xpath = "";
  for (let at = 0; at < text.length;) {
    STEP.lastIndex = at;
    const match =
      STEP.exec(text) ?? fail(`The JSONPath has ${JSON.stringify(text.slice(at))} where a step should be`);
    const [whole, dots, quoted, index, filter, bare] = match as (string | undefined)[] as [
      string,
      ...(string | undefined)[],
    ];
    at += whole.length;
    const name = quoted?.slice(1, -1) ?? (bare === "*" ? undefined : bare);
    if (dots === "..") xpath += "/descendant-or-self::node()";
    if (name !== undefined) xpath += `${MEMBERS}/self::object-node()/node(${stringLiteral(name)})`;
    else if (index !== undefined) xpath += `/self::array-node()/node()[${Number(index) + 1}]`;
    else xpath += filter === undefined ? "/node()" : `${MEMBERS}[${condition(filter)}]`;
  }
  return xpath;
}

function condition(filter: string): string {
  return filter.replace(FILTER_TOKEN, (token, quoted?: string, path?: string, boolean?: string) => {
    if (quoted !== undefined) return stringLiteral(quoted.slice(1, -1));
    if (path !== undefined) return `(.${steps(path)}${MEMBERS})`;
    return boolean === undefined ? OPERATORS[token] : `fn:${boolean}()`;
  });
}
