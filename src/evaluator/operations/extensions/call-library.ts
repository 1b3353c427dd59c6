import type { QName } from "../../../model/atomic/qname.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { FunctionItem } from "../../../model/function-item.ts";
import type { Sequence } from "../../../model/item.ts";
import { type JsonArray, MutableMap } from "../../../model/marklogic-values.ts";
import { stringLiteral } from "../../../model/string-literal.ts";
import type { CallContext } from "../../../xquery/context.ts";
import { type Code, type EvalOptions, isScriptPath } from "../../../xquery/runnable.ts";
import type { Library } from "./library.ts";
import { transactionOf } from "../../../functions/database-access.ts";
import { REST_NAMESPACE, XDMP_NAMESPACE } from "../../../model/namespaces.ts";

interface LibraryFunction extends Library {
  /** Below the root. Its extension tells the language. */
  readonly path: string;
  /** That of an XQuery library. */
  readonly namespace?: string;
  readonly name: string;
}

/** What a call gives in place of a result, if it is made in a query and the function has this mode. */
const NEEDS_UPDATE = "update";

/**
 * Calls it within the running statement; but from a query, one whose transaction mode is "update" gets a transaction
 * of its own. In either language, its changes to a map that is its first argument last.
 */
export function callLibrary(
  context: CallContext,
  callee: LibraryFunction,
  args: readonly Sequence[],
): Sequence {
  const isScript = isScriptPath(callee.path);
  const names = args.map((_, index) => `argument${index}`);
  const attempt = (isUpdate: boolean, where: Pick<EvalOptions, "sameStatement" | "run">): Sequence =>
    context.services.surroundings.evaluate({
      target: isScript ? scriptCall(callee, names, isUpdate) : queryCall(callee, names, isUpdate),
      caller: undefined,
      variables: new Map(args.map((argument, index) => [names[index], argument])),
      options: { modules: callee.database, root: callee.root, defaults: {}, ...where },
    });
  let answer = attempt(transactionOf(context).isUpdate, { sameStatement: true, run: {} });
  if (answer[0] === NEEDS_UPDATE) answer = attempt(true, { run: { update: true } });
  if (answer.length === 0)
    throw new CoppiceError(
      "RESTAPI-INVALIDREQ",
      `${callee.path} has no function ${callee.name} for ${args.length} arguments`,
    );
  if (!isScript) return answer.slice(1);
  const [result, [changed]] = (answer[0] as JsonArray).members;
  const first = args.at(0)?.at(0);
  if (first instanceof MutableMap && changed instanceof MutableMap)
    for (const [key, value] of changed.entries) first.put(key, value);
  return result;
}

/** Without a path, a built-in. A module under /ext/ is in the library, even if the server's other modules are in a folder. */
export function findFunction(
  { services }: CallContext,
  { database, root }: Library,
  name: QName,
  arity: number,
  path: string | undefined,
): FunctionItem | undefined {
  const prolog = path === undefined ? "" : importOf(name.namespace, path);
  const code = `${prolog} declare variable $name external; declare variable $arity external; fn:function-lookup($name, $arity)`;
  const found = services.surroundings.evaluate({
    target: { code, language: "xquery" },
    caller: undefined,
    variables: new Map<string, Sequence>([
      ["name", [name]],
      ["arity", [arity]],
    ]),
    options: {
      ...(path?.startsWith("/ext/") && { modules: database, root }),
      sameStatement: true,
      defaults: {},
      run: {},
    },
  });
  return found.at(0) as FunctionItem | undefined;
}

function importOf(namespace: string, path: string): string {
  return `import module namespace library = ${stringLiteral(namespace)} at ${stringLiteral(path)};`;
}

/** It gives nothing if there is no such function, and else a mark before the result. */
function queryCall(
  { path, namespace = "", name }: LibraryFunction,
  names: readonly string[],
  isUpdate: boolean,
): Code {
  const code = `${importOf(namespace, path)}
    ${names.map((each) => `declare variable $${each} external;`).join(" ")}
    for $function in fn:function-lookup(fn:QName(${stringLiteral(namespace)}, ${stringLiteral(name)}), ${names.length})
    let $mode := Q{${XDMP_NAMESPACE}}annotation($function, fn:QName("${REST_NAMESPACE}", "transaction-mode"))
    return if (fn:${!isUpdate}() and $mode = "${NEEDS_UPDATE}") then "${NEEDS_UPDATE}" else (fn:true(), $function(${names.map((each) => `$${each}`).join()}))`;
  return { code, language: "xquery" };
}

/** It gives nothing if there is no such function, and else an array of the result and the first argument. */
function scriptCall({ path, name }: LibraryFunction, names: readonly string[], isUpdate: boolean): Code {
  const code = `((call, ...args) => typeof call !== "function" ? undefined
    : ${!isUpdate} && call.transactionMode === "${NEEDS_UPDATE}" ? "${NEEDS_UPDATE}" : [call(...args), args[0]])(
    require(${JSON.stringify(path)})[${JSON.stringify(name)}], ${names.join()})`;
  return { code, language: "javascript", isOurs: true };
}
