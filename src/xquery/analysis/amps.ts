// An amp lends roles while one function of a library runs.
import type { FunctionItem } from "../../model/function-item.ts";
import { builtin } from "../builtin.ts";
import { BuiltinEntry } from "../function-table.ts";
import type { ModuleAmp } from "../program.ts";
import type { FunctionDeclaration, Module } from "../syntax/declarations.ts";
import type { Expr } from "../syntax/tree.ts";

/** The body of each amped function becomes a call of a built-in that no query can name, and no rewrite moves. */
export function applyAmps({ functions }: Module, amps: readonly ModuleAmp[]): void {
  for (const declaration of functions) {
    const { name, body, context, location } = declaration;
    const amp = amps.find((each) => each.namespace === name.namespace && each.local === name.local);
    if (!amp) continue;
    const action: Expr = { kind: "inline-function", annotations: [], parameters: [], body, location };
    declaration.body = { kind: "builtin-call", builtin: lending(amp), args: [action], context, location };
  }
}

/** The body as it was written. */
export function ampedBody({ body }: FunctionDeclaration): Expr {
  const action =
    body.kind === "builtin-call" && body.builtin.label === "xdmp:amped" ? body.args[0] : undefined;
  return action?.kind === "inline-function" ? action.body : body;
}

function lending({ roles }: ModuleAmp): BuiltinEntry {
  return new BuiltinEntry(
    builtin({
      signature: "xdmp:amped($body as function(*)) as item()*",
      effects: ["side-effect"],
      doc: "Calls $body with the amp's roles.",
      run: ({ services }, body: FunctionItem) => services.withRoles(roles, () => body.call()),
    }),
  );
}
