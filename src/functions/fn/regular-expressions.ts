import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import { analyzeString } from "../regex/analyze.ts";
import { compileRegex, type Regex } from "../regex/compile.ts";
import { tokensOf } from "../text.ts";

export const regularExpressionFunctions = [
  builtin({
    signature: "fn:matches($text as xs:string?, $pattern as xs:string, $flags as xs:string) as xs:boolean",
    optional: 1,
    effects: [],
    doc: "Tells whether the regular expression matches anywhere in $text. The flags are s, m, i, x and q.",
    run: (_, text: string = "", pattern: string, flags: string = "") => {
      const { native } = compileRegex(pattern, flags);
      native.lastIndex = 0;
      return native.test(text);
    },
  }),
  builtin({
    signature:
      "fn:replace($text as xs:string?, $pattern as xs:string, $replacement as xs:string, $flags as xs:string) as xs:string",
    optional: 1,
    effects: [],
    doc: "Replaces every match. In $replacement, $0 is the match and $1 its first group.",
    run: (_, text: string = "", pattern: string, replacement: string, flags: string = "") => {
      const { native, replacementOf } = compileNonEmpty(pattern, flags);
      if (flags.includes("q")) return text.replace(native, () => replacement);
      return text.replace(native, replacementOf(replacement));
    },
  }),
  builtin({
    signature: "fn:tokenize($text as xs:string?, $pattern as xs:string, $flags as xs:string) as xs:string*",
    optional: 2,
    effects: [],
    doc: "Splits $text at each match, or into its space-separated words if there is no pattern.",
    run: (_, text: string = "", pattern?: string, flags: string = "") =>
      pattern === undefined ? tokensOf(text) : split(text, compileNonEmpty(pattern, flags)),
  }),
  builtin({
    signature:
      "fn:analyze-string($text as xs:string?, $pattern as xs:string, $flags as xs:string) as element(fn:analyze-string-result)",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Marks up $text with match, group and non-match elements.",
    run: (_, text: string = "", pattern: string, flags: string = "") =>
      analyzeString(text, compileNonEmpty(pattern, flags)),
  }),
];

function compileNonEmpty(pattern: string, flags: string): Regex {
  const regex = compileRegex(pattern, flags);
  if (!regex.matchesEmpty) return regex;
  throw new CoppiceError("FORX0003", `The regular expression ${quote(pattern)} matches the empty string`, {
    markLogicCode: "XDMP-MATCHZERO",
  });
}

function split(text: string, { native, groupParents, literal }: Regex): string[] {
  if (text === "") return [];
  if (literal !== undefined) return splitAtLiteral(text, literal);
  const parts = text.split(native);
  // JavaScript puts what each group captured between the parts.
  return groupParents.length === 1 ? parts : parts.filter((_, index) => index % groupParents.length === 0);
}

/** String.split leaves optimized code for a call into the runtime, which costs more than this loop. */
function splitAtLiteral(text: string, separator: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (let end = text.indexOf(separator); end >= 0; end = text.indexOf(separator, start)) {
    parts[parts.length] = text.slice(start, end);
    start = end + separator.length;
  }
  parts[parts.length] = text.slice(start);
  return parts;
}
