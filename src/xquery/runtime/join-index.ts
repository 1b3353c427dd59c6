import { isInteger } from "../../model/atomic/numbers.ts";
import { textOf } from "../../model/atomic/strings.ts";
import type { PrefixResolver } from "../../model/cast.ts";
import type { Collation } from "../../model/collation.ts";
import { generalCompare } from "../../model/compare.ts";
import { type Atomic, EMPTY, type Item, type Sequence } from "../../model/item.ts";
import { AtomicTable } from "../../model/keys.ts";

/** Values of one such class are equal under `=` exactly when they hash alike. */
type KeyClass = "text" | "integer" | "other";

/** Finds the items that have a key equal to a probe, as `=` would. Keys that do not hash are compared one by one. */
export class JoinIndex {
  private readonly items: Item[] = [];
  private readonly keys: (readonly Atomic[])[] = [];
  private readonly positions: AtomicTable<number[]>;
  private keyClass: KeyClass | undefined = undefined;
  private readonly collation: Collation;
  private readonly resolve: PrefixResolver;

  constructor(collation: Collation, resolve: PrefixResolver) {
    this.collation = collation;
    this.resolve = resolve;
    this.positions = new AtomicTable(collation);
  }

  get size(): number {
    return this.items.length;
  }

  add(item: Item, keys: readonly Atomic[]): void {
    const position = this.items.push(item) - 1;
    this.keys.push(keys);
    for (const key of keys) {
      this.keyClass = (this.keyClass ?? classOf(key)) === classOf(key) ? classOf(key) : "other";
      if (this.keyClass === "other") return;
      const known = this.positions.get(key);
      if (known === undefined) this.positions.set(key, [position]);
      else if (known.at(-1) !== position) known.push(position);
    }
  }

  /** In the order in which they were added. */
  find(probes: readonly Atomic[]): Sequence {
    const { items, keys, keyClass } = this;
    if (keyClass === "other" || probes.some((probe) => classOf(probe) !== keyClass)) {
      return items.filter((_, index) =>
        generalCompare("eq", keys[index], probes, this.collation, this.resolve),
      );
    }
    const found = probes.map((probe) => this.positions.get(probe) ?? EMPTY);
    const positions = found.length === 1 ? found[0] : [...new Set(found.flat())].sort((a, b) => a - b);
    return positions.map((position) => items[position]);
  }
}

function classOf(value: Atomic): KeyClass {
  if (isInteger(value)) return "integer";
  return textOf(value) === undefined || (typeof value === "object" && value.family === "anyURI")
    ? "other"
    : "text";
}
