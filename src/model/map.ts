import { type Atomic, EMPTY, isAtomic, type Sequence } from "./item.ts";
import { type MapKey, mapKey } from "./keys.ts";
import { ANY_SEQUENCE, atomicType, type Signature } from "./sequence-type.ts";
import { convert } from "./types/convert.ts";
import { Vector } from "./vector.ts";

export type MapEntry = readonly [key: Atomic, value: Sequence];

const KEY_TYPE = atomicType("xs:anyAtomicType");
const SIGNATURE: Signature = { parameters: [KEY_TYPE], result: ANY_SEQUENCE };

/** A map this small is copied on `put`, so that a constant does not collect the keys of all that derive from it. */
const COPY_LIMIT = 4;

/**
 * The immutable map of XQuery 3.1. Maps that derive from one another share a native Map, which only
 * grows and gives each key a slot. Each has its own persistent vector of what is in those slots.
 */
export class XMap {
  static readonly EMPTY: XMap = XMap.from([]);

  readonly family = "map";
  readonly size: number;
  private readonly slots: Map<MapKey, number>;
  private readonly vector: Vector<MapEntry>;

  private constructor(slots: Map<MapKey, number>, vector: Vector<MapEntry>, size: number) {
    this.size = size;
    this.slots = slots;
    this.vector = vector;
  }

  /** Of entries with the same key, the last wins. */
  static from(entries: Iterable<MapEntry>): XMap {
    const slots = new Map<MapKey, number>();
    const distinct: MapEntry[] = [];
    for (const entry of entries) distinct[claimSlot(slots, entry[0])] = entry;
    return new XMap(slots, Vector.of(distinct), distinct.length);
  }

  get name(): undefined {
    return undefined;
  }

  get arity(): number {
    return 1;
  }

  get signature(): Signature {
    return SIGNATURE;
  }

  call(...args: Sequence[]): Sequence {
    const key = args[0];
    const isAtomized = key.length === 1 && isAtomic(key[0]);
    return this.get((isAtomized ? key : convert(key, KEY_TYPE, "the key of a map"))[0] as Atomic) ?? EMPTY;
  }

  get(key: Atomic): Sequence | undefined {
    const slot = this.slots.get(mapKey(key));
    return slot === undefined ? undefined : this.vector.get(slot)?.[1];
  }

  has(key: Atomic): boolean {
    return this.get(key) !== undefined;
  }

  put(key: Atomic, value: Sequence): XMap {
    if (this.size <= COPY_LIMIT) return XMap.from([...this.entries(), [key, value]]);
    const slot = claimSlot(this.slots, key);
    const size = this.vector.get(slot) === undefined ? this.size + 1 : this.size;
    return new XMap(this.slots, this.vector.with(slot, [key, value]), size);
  }

  remove(key: Atomic): XMap {
    if (!this.has(key)) return this;
    return new XMap(this.slots, this.vector.with(claimSlot(this.slots, key), undefined), this.size - 1);
  }

  /** In the order in which the keys were first seen. */
  entries(): readonly MapEntry[] {
    return this.vector.values();
  }

  keys(): Atomic[] {
    return this.entries().map(([key]) => key);
  }
}

function claimSlot(slots: Map<MapKey, number>, key: Atomic): number {
  const native = mapKey(key);
  let slot = slots.get(native);
  if (slot === undefined) slots.set(native, (slot = slots.size));
  return slot;
}
