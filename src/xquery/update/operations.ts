// The functions that updating expressions call. They are in no table, so nothing else can find them.
import type { Location } from "../../model/errors.ts";
import { type Builtin, builtin } from "../builtin.ts";
import type { CallContext } from "../context.ts";
import { BuiltinEntry } from "../function-table.ts";
import type { UpdateOperation } from "../syntax/update-names.ts";
import { applyToDatabase, modified } from "./apply.ts";
import { copyOf } from "./content.ts";
import {
  type Change,
  deletion,
  insertion,
  newValue,
  type Primitive,
  putting,
  renaming,
  replacement,
} from "./primitives.ts";

const OPERANDS = "$target as item()*, $source as item()*";

const operations = new WeakMap<BuiltinEntry, UpdateOperation>();

/** One for each place, which the errors of its primitives name when they are applied. */
export function updateBuiltin(operation: UpdateOperation, location: Location): BuiltinEntry {
  const entry = new BuiltinEntry(builtin({ doc: "", ...rowOf(operation, location) }));
  operations.set(entry, operation);
  return entry;
}

export function operationOf(entry: BuiltinEntry): UpdateOperation | undefined {
  return operations.get(entry);
}

function rowOf(operation: UpdateOperation, location: Location): Omit<Builtin, "doc"> {
  const making = (
    change: (context: CallContext, ...args: never[]) => Change[],
    parameters = OPERANDS,
  ): Omit<Builtin, "doc"> => ({
    signature: `${operation === "put" ? "fn:put" : `xdmp:update-${operation}`}(${parameters}) as item()*`,
    effects: ["non-deterministic"],
    run: (context, ...args): Primitive[] => {
      const { principal } = context.services;
      return change(context, ...args).map(({ kind, target, nodes, uri }) => ({
        kind,
        target,
        nodes,
        uri,
        location,
        principal,
      }));
    },
  });
  switch (operation) {
    case "copy":
      return {
        signature: "xdmp:update-copy($source as item()*) as node()",
        effects: ["side-effect"],
        run: copyOf,
      };
    case "modify":
      return {
        signature: "xdmp:update-modify($updates as item()*, $copies as node()*) as node()*",
        effects: ["side-effect"],
        run: modified,
      };
    case "apply":
      return {
        signature: "xdmp:update-apply($updates as item()*) as empty-sequence()",
        effects: ["updates"],
        run: applyToDatabase,
      };
    case "put":
      return making(putting, "$node as node(), $uri as xs:string");
    case "delete":
      return making(deletion, "$targets as item()*");
    case "replace":
      return making(replacement);
    case "value":
      return making(newValue);
    case "rename":
      return making(renaming);
    default:
      return making((context, targets, source) => insertion(context, operation, targets, source));
  }
}
