import { allowsEmpty, allowsMany } from "../../model/sequence-type.ts";
import { convert } from "../../model/types/convert.ts";
import { BuiltinEntry } from "../../xquery/function-table.ts";
import { boxResult, unboxArgument } from "../../xquery/runtime/boxing.ts";
import { ItemList, ScriptSequence, wrapSequence } from "../classes/sequence.ts";
import { toArgument } from "../from-script.ts";
import { heldBy, type Realm } from "../realm.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { toScript, wrongArgumentCount } from "../to-script.ts";
import { spreadsArrays } from "./arrays.ts";
import { scriptRows } from "./names.ts";
import { withoutReadingAll } from "./sequence-functions.ts";

/** More than any function needs, for listing how many it takes. */
const ARITIES = Array.from({ length: 16 }, (_, count) => count);

const entriesByName = new Map<string, readonly BuiltinEntry[]>();

/** Calls a row of the function table, by its name in JavaScript. */
export function callBuiltin(realm: Realm, name: string, args: Crossing[]): Crossing {
  const first = heldBy(args[0]);
  const quick = first instanceof ScriptSequence ? withoutReadingAll(realm, name, first, args) : undefined;
  if (quick !== undefined) return quick;

  const entry = entryFor(name, args);
  const { row, result } = entry;
  const values = args.map((_, index) => argumentValue(realm, name, entry, args, index)) as never[];
  if (row.stream) return wrapSequence(realm, new ItemList(row.stream(realm.context, ...values)));
  const items = boxResult(row.run(realm.context, ...values), result);
  if (allowsMany(result.occurrence)) return wrapSequence(realm, new ItemList(items));
  return items.length === 0 ? null : toScript(realm, items[0]);
}

/** Drops the undefined arguments at the end that the function can do without. */
function entryFor(name: string, args: Crossing[]): BuiltinEntry {
  let entries = entriesByName.get(name);
  if (!entries) {
    entries = (scriptRows().get(name) ?? []).map((row) => new BuiltinEntry(row));
    entriesByName.set(name, entries);
  }
  const find = (arity: number): BuiltinEntry | undefined => entries.find((entry) => takes(entry, arity));
  // The first one stays: fn.doc(undefined) must not be every document.
  while (args.length > 1 && args.at(-1) === undefined && find(args.length - 1)) args.pop();
  const entry = find(args.length);
  if (entry) return entry;
  throw wrongArgumentCount(name, args.length, ARITIES.filter(find));
}

/** A script has no context item. */
function takes(entry: BuiltinEntry, arity: number): boolean {
  return entry.accepts(arity) && !entry.defaultsToFocus(arity);
}

function argumentValue(
  realm: Realm,
  name: string,
  entry: BuiltinEntry,
  args: Crossing[],
  index: number,
): unknown {
  const type = entry.parameter(index);
  const items = toArgument(realm, args[index], type, spreadsArrays(entry, index));
  const isLeftOut = items.length === 0 && !allowsEmpty(type.occurrence) && takes(entry, index);
  if (isLeftOut) return undefined;
  return unboxArgument(convert(items, type, `argument ${index + 1} of ${name}`, true), type);
}
