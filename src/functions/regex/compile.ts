import { CoppiceError } from "../../model/errors.ts";
import { remembered } from "../../model/remembered.ts";
import { quote } from "../../model/types/describe.ts";
import { translateReplacement } from "./replacement.ts";
import { translatePattern } from "./translate.ts";

export interface Regex {
  /** Global, and shared by all callers: set `lastIndex` before `test` or `exec`. */
  readonly native: RegExp;
  /** For each capturing group, the one that encloses it. Group 0 is the whole match. */
  readonly groupParents: readonly number[];
  readonly matchesEmpty: boolean;
  /** The one string that it matches, if it is that simple. */
  readonly literal: string | undefined;
  /** Gives a replacement of fn:replace in JavaScript's syntax. */
  readonly replacementOf: (replacement: string) => string;
  /** Like `native`, with the places of its groups. Made on first use. */
  withIndices?: RegExp;
}

const compilers = remembered((flags) => remembered((pattern) => compile(pattern, flags)));

/** Compiles an XPath regular expression with its flags: any of s, m, i, x and q. */
export function compileRegex(pattern: string, flags: string): Regex {
  return compilers(flags)(pattern);
}

function compile(pattern: string, flags: string): Regex {
  if (!/^[smixq]*$/.test(flags)) {
    throw new CoppiceError("FORX0001", `${quote(flags)} has a flag other than s, m, i, x and q`);
  }
  const isLiteral = flags.includes("q");
  const ignoreCase = flags.includes("i");
  // In XPath \p{Lu} means upper case even under the i flag. In JavaScript it would not.
  const spellOutCases = ignoreCase && !isLiteral && /\\[pP]\{L[ult]\}/.test(pattern);
  const { source, groupParents } = translatePattern(isLiteral ? escapeMetacharacters(pattern) : pattern, {
    dotAll: flags.includes("s"),
    multiline: flags.includes("m"),
    ignoreWhitespace: flags.includes("x") && !isLiteral,
    spellOutCases,
  });
  const native = new RegExp(source, ignoreCase && !spellOutCases ? "giu" : "gu");
  const literal = flags === "" && escapeMetacharacters(pattern) === pattern ? pattern : undefined;
  const replacementOf = remembered((text) => translateReplacement(text, groupParents.length - 1));
  return { native, groupParents, matchesEmpty: native.test(""), literal, replacementOf };
}

function escapeMetacharacters(text: string): string {
  return text.replace(/[\\|.?*+(){}[\]^$]/g, "\\$&");
}
