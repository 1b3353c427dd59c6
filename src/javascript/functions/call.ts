import { allowsEmpty, allowsMany } from "../../model/sequence-type.ts";
import { convert } from "../../model/types/convert.ts";
import { BuiltinEntry } from "../../xquery/function-table.ts";
import { boxResult, unboxArgument } from "../../xquery/runtime/boxing.ts";
import { ItemList, ScriptSequence, wrapSequence } from "../classes/sequence.ts";
import { toArgument } from "../from-script.ts";
import { heldBy, type Realm } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { toScript, wrongArgumentCount } from "../to-script.ts";
import { spreadsArrays } from "./arrays.ts";
import { scriptRows } from "./names.ts";
import { withoutReadingAll } from "./sequence-functions.ts";

/** More than any function needs, for listing how many it takes. */
const ARITIES = Array.from({ length: 16 }, (_, count) => count);

const functions = new Map<string, ScriptFunction>();

/** By its name in JavaScript, such as xdmp.documentInsert. */
export function scriptFunction(name: string): ScriptFunction {
  const found = functions.get(name) ?? new ScriptFunction(name);
  functions.set(name, found);
  return found;
}

/** A row of the function table, as it is called with a certain number of arguments. */
interface Overload {
  readonly entry: BuiltinEntry;
  readonly readers: readonly ArgumentReader[];
}

type ArgumentReader = (realm: Realm, value: Crossing) => unknown;

/** The rows of the function table that have one name. */
class ScriptFunction {
  private readonly name: string;
  private readonly entries: readonly BuiltinEntry[];
  private readonly overloads: Overload[] = [];

  constructor(name: string) {
    this.name = name;
    this.entries = (scriptRows().get(name) ?? []).map((row) => new BuiltinEntry(row));
  }

  call(realm: Realm, args: Crossing[]): Crossing {
    const first = heldBy(args[0]);
    const quick =
      first instanceof ScriptSequence ? withoutReadingAll(realm, this.name, first, args) : undefined;
    if (quick !== undefined) return quick;

    // The first argument stays: fn.doc(undefined) must not be every document.
    while (args.length > 1 && args.at(-1) === undefined && this.find(args.length - 1)) args.pop();
    const { entry, readers } = (this.overloads[args.length] ??= this.overload(args.length));
    const { row, result } = entry;
    const values = readers.map((read, index) => read(realm, args[index])) as never[];
    if (row.stream) return wrapSequence(realm, new ItemList(row.stream(realm.context, ...values)));
    const items = boxResult(row.run(realm.context, ...values), result);
    if (allowsMany(result.occurrence)) return wrapSequence(realm, new ItemList(items));
    return items.length === 0 ? null : toScript(realm, items[0]);
  }

  private find(arity: number): BuiltinEntry | undefined {
    return this.entries.find((entry) => takes(entry, arity));
  }

  private overload(arity: number): Overload {
    const entry = this.find(arity);
    if (!entry)
      throw wrongArgumentCount(
        this.name,
        arity,
        ARITIES.filter((count) => this.find(count)),
      );
    return { entry, readers: Array.from({ length: arity }, (_, index) => readerOf(this.name, entry, index)) };
  }
}

/** A script has no context item. */
function takes(entry: BuiltinEntry, arity: number): boolean {
  return entry.accepts(arity) && !entry.defaultsToFocus(arity);
}

function readerOf(name: string, entry: BuiltinEntry, index: number): ArgumentReader {
  const type = entry.parameter(index);
  const spreads = spreadsArrays(entry, index);
  const role = `argument ${index + 1} of ${name}`;
  const nullLeavesOut = !allowsEmpty(type.occurrence) && takes(entry, index);
  return (realm, value) => {
    const items = toArgument(realm, value, type, spreads);
    return nullLeavesOut && items.length === 0
      ? undefined
      : unboxArgument(convert(items, type, role, true), type);
  };
}
