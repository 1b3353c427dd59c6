// The Search API also runs where no XQuery does, so it looks built-ins up by itself.
import type { FunctionItem } from "../../model/function-item.ts";
import type { Sequence } from "../../model/item.ts";
import { MARKLOGIC_PREFIXES } from "../../model/namespaces.ts";
import type { CallContext } from "../../xquery/context.ts";
import { FunctionTable } from "../../xquery/function-table.ts";
import { predefinedItem } from "../../xquery/runtime/function-items.ts";
import { builtins } from "../index.ts";
import { unsupported } from "./tag.ts";

let table: FunctionTable | undefined;

/** `name` has its usual prefix. */
export function builtinNamed(context: CallContext, name: string, arity: number): FunctionItem {
  const [prefix, local] = name.split(":");
  const builtin = (table ??= new FunctionTable(builtins)).find(
    MARKLOGIC_PREFIXES.get(prefix) ?? "",
    local,
    arity,
    "1.0-ml",
  );
  if (!builtin) throw unsupported(`${name} with ${arity} arguments`);
  return predefinedItem(
    { ...context, focus: undefined, publicFunctions: () => [] },
    { kind: "builtin", builtin },
    builtin.name,
    arity,
  );
}

export function callCts(context: CallContext, local: string, ...args: Sequence[]): Sequence {
  return builtinNamed(context, `cts:${local}`, args.length).call(...args);
}
