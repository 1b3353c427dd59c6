// Calls of MarkLogic's functions that do not evaluate an argument where it stands.
import { QName } from "../../model/atomic/qname.ts";
import { CTS_NAMESPACE, XDMP_NAMESPACE } from "../../model/namespaces.ts";
import { localVariable } from "../syntax/build.ts";
import type { Expr, ExprOf, NameUse } from "../syntax/tree.ts";

/** What cts:highlight and cts:walk tell their expression, which may set the last. */
const MATCH_VARIABLES = ["text", "node", "queries", "start", "action"];

/** Whether the first argument is a path over the database, whatever the context item. */
export function takesPath({ namespace, local }: QName): boolean {
  if (namespace === CTS_NAMESPACE) return local === "search";
  return namespace === XDMP_NAMESPACE && ["estimate", "exists", "plan"].includes(local);
}

/** Makes the expression of cts:highlight or cts:walk a function, which returns its value and then $cts:action. */
export function withMatchFunction<Use extends NameUse>(
  { name, context, location }: ExprOf<"unresolved">,
  use: Use,
): Use {
  const visitsMatches =
    name.namespace === CTS_NAMESPACE && (name.local === "highlight" || name.local === "walk");
  if (!visitsMatches || use.as !== "call" || use.args.length !== 3 || !use.args[2]) return use;
  const parameters = MATCH_VARIABLES.map((local) =>
    localVariable(new QName(CTS_NAMESPACE, local, "cts"), location),
  );
  const action: Expr = {
    kind: "unresolved",
    name: parameters[4].name,
    use: { as: "variable" },
    context,
    location,
  };
  const body: Expr = { kind: "sequence", items: [use.args[2], action], location };
  const visit: Expr = { kind: "inline-function", annotations: [], parameters, body, location };
  return { ...use, args: use.args.with(2, visit) };
}
