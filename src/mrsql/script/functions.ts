import type { Crossing, Sandbox } from "../../sandbox/sandbox.ts";
import { SandboxScript, scriptOf, type ScriptSource } from "../../sandbox/script.ts";
import { jobError } from "../errors.ts";

const STARTS_ANONYMOUSLY = /^(?:\s|\/\/.*|\/\*[^]*?\*\/)*function\s*\(/;
const TAG_OF = scriptOf((value: unknown) => Object.prototype.toString.call(value));

/** The text is a function, or else a script that declares one of this name among its helpers. */
export function loadFunction(sandbox: Sandbox, name: string, source: ScriptSource): Crossing {
  const value = sandbox.run(compile(name, source));
  // An asynchronous function or a generator would lose its results and its errors.
  if (sandbox.call(sandbox.run(TAG_OF), value) === "[object Function]") return value;
  throw jobError(
    `"${name}" must be a function that is not async, or a script that declares a function ${name}`,
  );
}

function compile(name: string, source: ScriptSource): SandboxScript {
  try {
    return new SandboxScript(source, `(\n${source.text.trimEnd().replace(/;$/, "")}\n)`, 1);
  } catch (error) {
    if (STARTS_ANONYMOUSLY.test(source.text)) throw error;
    const result = `return typeof ${name} === "undefined" ? undefined : ${name}`;
    return new SandboxScript(source, `(function () {\n${source.text}\n;${result} })()`, 1);
  }
}
