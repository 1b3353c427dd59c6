// From items to the values that a script sees.
import { toNumber } from "../model/atomic/numbers.ts";
import { type Atomic, type Item, type Sequence } from "../model/item.ts";
import { JsonArray, MutableMap } from "../model/marklogic-values.ts";
import { Builder } from "./classes/node-builder.ts";
import { wrapNode } from "./classes/nodes.ts";
import { ItemList, wrapSequence } from "./classes/sequence.ts";
import { wrapValue } from "./classes/value.ts";
import { scriptFunctionOf, toArgument } from "./from-script.ts";
import { type Realm, tie } from "./realm.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { CoppiceError } from "../model/errors.ts";
import type { FunctionItem } from "../model/function-item.ts";
import { allowsMany } from "../model/sequence-type.ts";

export function toScript(realm: Realm, item: Item): Crossing {
  // A number would round a 64-bit id.
  if (typeof item !== "object") return typeof item === "bigint" ? String(item) : item;
  switch (item.family) {
    case "node":
      return wrapNode(realm, item);
    case "integer":
      return toScript(realm, item.value);
    case "float":
      return item.shortest();
    case "double":
    case "decimal":
      return toNumber(item);
    case "dateTime":
    case "duration":
    case "QName":
    case "binary":
      return wrapValue(realm, item);
    case "map":
      return objectOf(realm, item.entries());
    case "array":
      return arrayOf(realm, item.members());
    case "function":
      return (
        scriptFunctionOf(realm, item) ??
        tie(functionOf(realm, String(item.name ?? "The function"), [item]), item)
      );
    case "marklogic":
      if (item instanceof Builder && item.realm === realm) return item.self;
      if (item instanceof MutableMap) return objectOf(realm, item.entries);
      return item instanceof JsonArray ? arrayOf(realm, item.members) : wrapValue(realm, item);
    default:
      return String(item);
  }
}

/** Where no type says how many items there may be: null, the one item, or a Sequence. */
export function sequenceToScript(realm: Realm, items: Sequence): Crossing {
  if (items.length > 1) return wrapSequence(realm, new ItemList(items));
  return items.length === 0 ? null : toScript(realm, items[0]);
}

/** One function for XQuery functions that differ in their number of parameters. */
export function functionOf(realm: Realm, label: string, overloads: readonly FunctionItem[]): Crossing {
  return realm.sandbox.expose((...args) => {
    const chosen = overloads.find(({ arity }) => arity === args.length);
    if (!chosen)
      throw wrongArgumentCount(
        label,
        args.length,
        overloads.map(({ arity }) => arity),
      );
    const { parameters, result } = chosen.signature;
    const items = chosen.call(
      ...args.map((argument, index) => toArgument(realm, argument, parameters[index])),
    );
    // A function that declares no result has item()*, and mostly returns one item.
    const isMany = allowsMany(result.occurrence) && result.item.kind !== "item";
    return isMany ? wrapSequence(realm, new ItemList(items)) : sequenceToScript(realm, items);
  });
}

export function wrongArgumentCount(label: string, given: number, accepted: readonly number[]): CoppiceError {
  const code = accepted.some((count) => count > given) ? "XDMP-TOOFEWARGS" : "XDMP-TOOMANYARGS";
  return new CoppiceError(code, `${label} takes ${accepted.join(" or ")} arguments, but got ${given}`);
}

function objectOf(realm: Realm, entries: Iterable<readonly [Atomic, Sequence]>): Crossing {
  return realm.object(Array.from(entries, ([key, value]) => [String(key), sequenceToScript(realm, value)]));
}

function arrayOf(realm: Realm, members: readonly Sequence[]): Crossing {
  return realm.array(members.map((member) => sequenceToScript(realm, member)));
}
