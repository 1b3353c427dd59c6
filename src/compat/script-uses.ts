import type { Token } from "acorn";
import { CONSTRUCTOR_NAMES, scriptRows } from "../javascript/functions/names.ts";
import { CoppiceError } from "../model/errors.ts";
import { camelCase } from "../model/name-case.ts";
import { loadAcorn } from "../sandbox/acorn.ts";
import { libraryFunctions } from "./library-functions.ts";
import { isPlatformPath, type Use } from "./use.ts";

/** MarkLogic's global objects. */
const NAMESPACES = new Set(
  "cntk cts dbg fn geo math ort prof rdf sc sem spell sql tde temporal vec xdmp xs".split(" "),
);
/** A variable is often called fn. */
const FUNCTION_METHODS = ["apply", "bind", "call"];

/** Finds `name.member(`, where the name is a global of MarkLogic's or is bound to one of its libraries. */
export function usesOfScript(text: string, uri: string, sourceType: "script" | "module"): Use[] {
  const tokens = tokensOf(text, uri, sourceType);
  const words = tokens.map(({ start, end }) => text.slice(start, end));
  const libraries = new Map<string, Set<string>>();
  const uses: Use[] = [];
  for (const [index, word] of words.entries()) {
    const line = tokens[index].loc?.start.line as number;
    const path = word.slice(1, -1);
    const [third, second, before] = [3, 2, 1].map((back) => words[index - back]);
    if (/^["']/.test(word) && isPlatformPath(path) && (before === "from" || second === "require")) {
      const functions = libraryFunctions(path);
      const names = functions?.flatMap(({ name }) => [name.local, camelCase(name.local)]);
      libraries.set(third === "=" ? words[index - 4] : second, new Set(names));
      uses.push({ kind: "module", name: path, line, isThere: functions !== undefined });
    } else if (
      before === "." &&
      third !== "." &&
      words[index + 1] === "(" &&
      !FUNCTION_METHODS.includes(word)
    ) {
      const name = `${second}.${word}`;
      const isThere =
        libraries.get(second)?.has(word) ??
        (second === "xs" ? CONSTRUCTOR_NAMES.includes(word) : scriptRows().has(name));
      if (libraries.has(second) || NAMESPACES.has(second))
        uses.push({ kind: "function", name, line, isThere });
    }
  }
  return uses;
}

function tokensOf(text: string, uri: string, sourceType: "script" | "module"): Token[] {
  const tokens: Token[] = [];
  try {
    loadAcorn().parse(text, {
      ecmaVersion: "latest",
      sourceType,
      locations: true,
      onToken: tokens,
      allowReturnOutsideFunction: true,
    });
    return tokens;
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc?: { line: number; column: number } };
    if (!loc) throw error;
    const location = { uri, line: loc.line, column: loc.column + 1 };
    throw new CoppiceError("JS-JAVASCRIPT", message.replace(/ \(\d+:\d+\)$/, ""), { location });
  }
}
