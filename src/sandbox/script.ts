import { Script } from "node:vm";
import { CoppiceError, type Location } from "../model/errors.ts";
import { loadAcorn } from "./acorn.ts";

/** The code of every error that JavaScript itself raises. */
export const JAVASCRIPT_ERROR = "JS-JAVASCRIPT";

export interface ScriptSource {
  /** Names the code in errors and stack traces. */
  readonly uri: string;
  readonly text: string;
}

/** Compiled code, which can run in any number of sandboxes. */
export class SandboxScript {
  readonly source: ScriptSource;
  readonly compiled: Script;

  /** `code` runs in place of the source. Its lines must be the source's, after `linesBefore` of its own. */
  constructor(source: ScriptSource, code = source.text, linesBefore = 0) {
    this.source = source;
    try {
      this.compiled = new Script(withoutImportCalls(withTracedThrows(code)), {
        filename: source.uri,
        lineOffset: -linesBefore,
      });
    } catch (error) {
      throw error instanceof SyntaxError ? syntaxError(source, error.message, placeOf(error)) : error;
    }
  }
}

/** An expression of ours. It must hold no text of a user's. */
export function ownScript(expression: string): Script {
  // When tsx runs the sources, the text of a function calls its helper `__name`.
  return new Script(`"use strict"; { const __name = (named) => named; (${expression}) }`, {
    filename: "coppice",
  });
}

const ownScripts = new WeakMap<object, Script>();

/** A function of ours as a script whose value is that function. It must use nothing from outside itself. */
export function scriptOf(code: (...args: never[]) => unknown): Script {
  const script = ownScripts.get(code) ?? ownScript(code.toString());
  ownScripts.set(code, script);
  return script;
}

/**
 * `import()` would hand a script one of Node's promises. With a letter escaped, the word means the
 * same in a string, a pattern or a property's name, but as a keyword it is a syntax error.
 */
function withoutImportCalls(code: string): string {
  return code.replace(/import(?=\s*(?:[(.]|\/[/*]|<!--|-->))/g, "imp\\u006frt");
}

/** Only an Error knows where it was thrown. A literal is first given to the kernel, which notes the place. */
function withTracedThrows(code: string): string {
  const literal = /throw(?= *["'`{[\d])/g;
  if (code.search(literal) < 0) return code;
  const keywords = new Set<number>();
  try {
    for (const { type, start } of loadAcorn().tokenizer(code, { ecmaVersion: "latest" })) {
      if (type.keyword === "throw") keywords.add(start);
    }
  } catch {
    // The compiler reports what is wrong.
    return code;
  }
  const isStatement = (start: number): boolean => keywords.has(start) && code[start - 1] !== ".";
  return code.replace(literal, (word, start: number) =>
    isStatement(start) ? "throw coppice$thrown =" : word,
  );
}

/** Node starts the stack of a syntax error with `file:line`, that line, and a line of carets. */
function placeOf({ stack = "" }: SyntaxError): Location {
  const [file, , carets = ""] = stack.split("\n");
  return { line: Number(/\d+$/.exec(file)?.[0] ?? 1), column: Math.max(carets.indexOf("^"), 0) + 1 };
}

export function syntaxError(source: ScriptSource, message: string, place: Location): CoppiceError {
  const error = locate(new CoppiceError(JAVASCRIPT_ERROR, `SyntaxError: ${message}`), source, place);
  if (message.includes("escaped characters") && error.sourceLine?.includes("import")) {
    error.message =
      "SyntaxError: import() and import.meta are not available. Use require() or an import declaration";
  }
  return error;
}

export function locate(error: CoppiceError, { uri, text }: ScriptSource, place: Location): CoppiceError {
  const lines = text.split(/\r\n?|[\n\u2028\u2029]/);
  const line = Math.min(place.line, lines.length);
  error.location = { uri, line, column: place.column };
  error.sourceLine = lines[line - 1];
  return error;
}
