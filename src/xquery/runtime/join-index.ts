import { Double, isInteger, numericOf } from "../../model/atomic/numbers.ts";
import { AnyUri, textOf, UntypedAtomic } from "../../model/atomic/strings.ts";
import { castToDouble, type PrefixResolver } from "../../model/cast.ts";
import type { Collation } from "../../model/collation.ts";
import { type Comparison, generalCompare, holds } from "../../model/compare.ts";
import { type Atomic, EMPTY, type Item, type Sequence } from "../../model/item.ts";
import { AtomicTable } from "../../model/keys.ts";

/** Text and integers are equal exactly when they hash alike. Beside a double, other numbers become doubles. */
type KeyClass = "text" | "integer" | "double" | "other";

/** Finds the items with a key that passes a general comparison with a probe. Each key is computed only once. */
export class JoinIndex {
  private readonly items: Item[] = [];
  private readonly keys: (readonly Atomic[])[] = [];
  private keyClass: KeyClass | undefined = undefined;
  private hashed: AtomicTable<number[]> | undefined = undefined;
  private doubles: { readonly values: Float64Array; readonly positions: Int32Array } | undefined = undefined;
  private readonly comparison: Comparison;
  private readonly collation: Collation;
  private readonly resolve: PrefixResolver;

  constructor(comparison: Comparison, collation: Collation, resolve: PrefixResolver) {
    this.comparison = comparison;
    this.collation = collation;
    this.resolve = resolve;
  }

  get size(): number {
    return this.items.length;
  }

  add(item: Item, keys: readonly Atomic[]): void {
    this.items.push(item);
    this.keys.push(keys);
    for (const key of keys)
      this.keyClass = (this.keyClass ?? classOf(key)) === classOf(key) ? classOf(key) : "other";
  }

  /** In the order in which they were added. */
  find(probes: readonly Atomic[]): Sequence {
    const { items, keys, keyClass, comparison } = this;
    if (probes.length === 0) return EMPTY;
    const hashes = comparison === "eq" && (keyClass === "text" || keyClass === "integer");
    if (hashes && probes.every((probe) => classOf(probe) === keyClass)) return this.findHashed(probes);
    if (keyClass === "double" && probes.length === 1 && becomesDouble(probes[0]))
      return this.findDouble(castToDouble(probes[0]));
    return items.filter((_, index) =>
      generalCompare(comparison, keys[index], probes, this.collation, this.resolve),
    );
  }

  private findHashed(probes: readonly Atomic[]): Sequence {
    const hashed = (this.hashed ??= hashKeys(this.keys, this.collation));
    const found = probes.map((probe) => hashed.get(probe) ?? EMPTY);
    const positions = found.length === 1 ? found[0] : [...new Set(found.flat())].sort((a, b) => a - b);
    return positions.map((position) => this.items[position]);
  }

  private findDouble(probe: number): Sequence {
    const { values, positions } = (this.doubles ??= {
      values: Float64Array.from(this.keys.flat(), castToDouble),
      positions: Int32Array.from(this.keys.flatMap((keys, position) => keys.map(() => position))),
    });
    const found: Item[] = [];
    for (let index = 0, last = -1; index < values.length; index++) {
      if (
        holds(this.comparison, values[index] === probe ? 0 : values[index] - probe) &&
        positions[index] !== last
      ) {
        found.push(this.items[(last = positions[index])]);
      }
    }
    return found;
  }
}

function hashKeys(keysOfItems: readonly (readonly Atomic[])[], collation: Collation): AtomicTable<number[]> {
  const table = new AtomicTable<number[]>(collation);
  keysOfItems.forEach((keys, position) => {
    for (const key of keys) {
      const known = table.get(key);
      if (known === undefined) table.set(key, [position]);
      else if (known.at(-1) !== position) known.push(position);
    }
  });
  return table;
}

function classOf(value: Atomic): KeyClass {
  if (isInteger(value)) return "integer";
  if (value instanceof Double) return "double";
  return textOf(value) === undefined || value instanceof AnyUri ? "other" : "text";
}

function becomesDouble(value: Atomic): boolean {
  return value instanceof UntypedAtomic || numericOf(value) !== undefined;
}
