import type * as Acorn from "acorn";
import { loadAcorn } from "../../sandbox/acorn.ts";
import { SandboxScript } from "../../sandbox/script.ts";
import type { ModuleSource } from "../../xquery/program.ts";
import { boundNames } from "./bound-names.ts";

/** A main module that can run again and again in one realm. */
export interface Repeatable {
  readonly script: SandboxScript;
  /** What it would declare globally, but now keeps to itself. */
  readonly hidden: readonly string[];
}

/** A global `let` can be declared only once, so the script becomes a block. Nothing if it cannot be one. */
export function compileRepeatable(source: ModuleSource): Repeatable | undefined {
  const text = source.text.replace(/^#!/, "//");
  try {
    const tokens: Acorn.Token[] = [];
    const body = loadAcorn().parse(text, { ecmaVersion: "latest", onToken: tokens })
      .body as Acorn.Statement[];
    const isStrict = body.some((node) => "directive" in node && node.directive === "use strict");
    const hidden = body.flatMap(blockScopedNames);
    // `this` may be the global object, which would show that the names are not on it.
    if (tokens.some(({ type }) => type.keyword === "this") || declaresAgain(text, hidden)) return undefined;
    // The outer block keeps the functions from being hoisted to the global object.
    const outer = `${isStrict ? '"use strict";' : ""} { ${hidden.map((name) => `let ${name};`).join("")}`;
    return { script: new SandboxScript(source, `${outer} {\n${text}\n} }`, 1), hidden };
  } catch {
    // In a block, a function may not share its name with a `var`, for one.
    return undefined;
  }
}

function blockScopedNames(node: Acorn.Statement): string[] {
  if (node.type === "FunctionDeclaration" || node.type === "ClassDeclaration") return [node.id.name];
  const isScoped = node.type === "VariableDeclaration" && node.kind !== "var";
  return isScoped ? node.declarations.flatMap(({ id }) => boundNames(id)) : [];
}

/** A function in an inner block would replace a global one of its name, but not one of the outer block. */
function declaresAgain(text: string, hidden: readonly string[]): boolean {
  const names = Array.from(text.matchAll(/\bfunction\s+([^\s(]+)/g), ([, name]) => name);
  return hidden.some((name) => names.indexOf(name) !== names.lastIndexOf(name));
}
