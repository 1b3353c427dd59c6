import { Script } from "node:vm";
import { CoppiceError, type Location } from "../model/errors.ts";
import { loadAcorn } from "./acorn.ts";
import { withGuardedWrites } from "./guarded-writes.ts";
import { columnBeforeEdits, type Edit, edited } from "./insertions.ts";

/** The code of every error that JavaScript itself raises. */
export const JAVASCRIPT_ERROR = "JS-JAVASCRIPT";

const LINE_END = /\r\n?|[\n\u2028\u2029]/;

export interface ScriptSource {
  /** Names the code in errors and stack traces. */
  readonly uri: string;
  readonly text: string;
}

/** Compiled code, which can run in any number of sandboxes. */
export class SandboxScript {
  readonly source: ScriptSource;
  readonly compiled: Script;
  private readonly code: string;
  private readonly linesBefore: number;
  private guardedForm: { readonly script: SandboxScript | undefined } | undefined;

  /** `code` runs in place of the source. Its lines must be the source's, after `linesBefore` of its own. */
  constructor(source: ScriptSource, code = source.text, linesBefore = 0) {
    this.source = source;
    this.code = withoutImportCalls(withTracedThrows(code));
    this.linesBefore = linesBefore;
    try {
      this.compiled = new Script(this.code, { filename: source.uri, lineOffset: -linesBefore });
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw error;
      throw syntaxError(source, error.message, this.placeInSource(placeOf(error)));
    }
  }

  /** The same, but with its writes guarded, if they can be. */
  get guarded(): SandboxScript | undefined {
    if (!this.guardedForm) {
      const code = withGuardedWrites(this.code);
      this.guardedForm = {
        script: code === undefined ? code : new SandboxScript(this.source, code, this.linesBefore),
      };
    }
    return this.guardedForm.script;
  }

  placeInSource({ line, column }: Location): Location {
    const text = this.code.split(LINE_END)[line + this.linesBefore - 1] ?? "";
    return { line, column: columnBeforeEdits(text, column) };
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
  const ends = Array.from(code.matchAll(literal), ({ index }) => index)
    .filter((start) => keywords.has(start) && code[start - 1] !== ".")
    .map((start) => start + "throw".length);
  return edited(
    code,
    ends.map((end): Edit => [end, end, "coppice$thrown ="]),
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
  const lines = text.split(LINE_END);
  const line = Math.min(place.line, lines.length);
  error.location = { uri, line, column: place.column };
  error.sourceLine = lines[line - 1];
  return error;
}
