import { CoppiceError } from "../../../model/errors.ts";
import type { Sequence } from "../../../model/item.ts";
import { type JsonArray, MutableMap } from "../../../model/marklogic-values.ts";
import { stringLiteral } from "../../../model/string-literal.ts";
import type { CallContext } from "../../../xquery/context.ts";
import type { Code } from "../../../xquery/runnable.ts";
import type { Library } from "./library.ts";

export interface LibraryFunction extends Library {
  /** Below the root. Its extension tells the language. */
  readonly path: string;
  /** That of an XQuery library. */
  readonly namespace?: string;
  readonly name: string;
}

export function isJavaScript(path: string): boolean {
  return /\.[sm]?js$/.test(path);
}

/** Calls it within the running statement. In either language, its changes to a map that is its first argument last. */
export function callLibrary(context: CallContext, callee: LibraryFunction, args: readonly Sequence[]): Sequence {
  const isScript = isJavaScript(callee.path);
  const names = args.map((_, index) => `argument${index}`);
  const answer = context.services.surroundings.evaluate({
    target: isScript ? scriptCall(callee, names) : queryCall(callee, names),
    caller: undefined,
    variables: new Map(args.map((argument, index) => [names[index], argument])),
    options: { modules: callee.database, root: callee.root, sameStatement: true, defaults: {}, run: {} },
  });
  if (answer.length === 0)
    throw new CoppiceError("RESTAPI-INVALIDREQ", `${callee.path} has no function ${callee.name} for ${args.length} arguments`);
  if (!isScript) return answer.slice(1);
  const [result, [changed]] = (answer[0] as JsonArray).members;
  const first = args.at(0)?.at(0);
  if (first instanceof MutableMap && changed instanceof MutableMap) for (const [key, value] of changed.entries) first.put(key, value);
  return result;
}

/** It gives nothing if there is no such function, and else a mark before the result. */
function queryCall({ path, namespace = "", name }: LibraryFunction, names: readonly string[]): Code {
  const code = `import module namespace library = ${stringLiteral(namespace)} at ${stringLiteral(path)};
    ${names.map((each) => `declare variable $${each} external;`).join(" ")}
    for $function in fn:function-lookup(fn:QName(${stringLiteral(namespace)}, ${stringLiteral(name)}), ${names.length})
    return (fn:true(), $function(${names.map((each) => `$${each}`).join()}))`;
  return { code, language: "xquery" };
}

/** It gives nothing if there is no such function, and else an array of the result and the first argument. */
function scriptCall({ path, name }: LibraryFunction, names: readonly string[]): Code {
  const code = `((call, ...args) => typeof call === "function" ? [call(...args), args[0]] : undefined)(
    require(${JSON.stringify(path)})[${JSON.stringify(name)}], ${names.join()})`;
  return { code, language: "javascript", isOurs: true };
}
