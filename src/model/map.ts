import { type Atomic, isAtomic, type Sequence } from "./item.ts";
import { type MapKey, mapKey } from "./keys.ts";
import { isBareItem, type Loose, toSequence } from "./loose.ts";
import { Numbering } from "./numbering.ts";
import { ANY_SEQUENCE, atomicType, type MapEntryType, type Signature } from "./sequence-type.ts";
import { convert } from "./types/convert.ts";
import { matchesEntry } from "./types/match.ts";
import { Vector } from "./vector.ts";

type MapEntry = readonly [key: Atomic, value: Sequence];
type LooseEntry = readonly [key: Atomic, value: Loose];

const KEY_TYPE = atomicType("xs:anyAtomicType");
const SIGNATURE: Signature = { parameters: [KEY_TYPE], result: ANY_SEQUENCE };

/** A map this small is a list, which is searched from its start and copied on `put`. */
export const MAX_LISTED = 8;
/** A hashed map is made afresh when it has this many slots for each entry. */
const MAX_SLOTS_PER_ENTRY = 4;

/** The immutable map of XQuery 3.1. */
export abstract class XMap {
  static get EMPTY(): XMap {
    return EMPTY_MAP;
  }

  readonly family = "map";
  abstract readonly size: number;
  /** A type that every entry is known to have, so that a map which grows is not checked whole again and again. */
  checked: MapEntryType | undefined = undefined;

  /** Of entries with the same key, the last wins. */
  static from(entries: Iterable<LooseEntry>): XMap {
    let map = XMap.EMPTY;
    for (const [key, value] of entries) map = map.put(key, value);
    return map;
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
    return toSequence(this.invoke(args[0]));
  }

  invoke(...args: Loose[]): Loose {
    const key = args[0];
    if (isBareItem(key) && isAtomic(key)) return this.find(key);
    return this.find(convert(toSequence(key), KEY_TYPE, "the key of a map")[0] as Atomic);
  }

  /** Undefined only if there is no entry. */
  get(key: Atomic): Sequence | undefined {
    return this.has(key) ? toSequence(this.find(key)) : undefined;
  }

  /** In the order in which the keys were first seen. */
  entries(): readonly MapEntry[] {
    const entries: MapEntry[] = [];
    this.forEach((key, value) => entries.push([key, toSequence(value)]));
    return entries;
  }

  keys(): Atomic[] {
    const keys: Atomic[] = [];
    this.forEach((key) => keys.push(key));
    return keys;
  }

  abstract has(key: Atomic): boolean;
  abstract find(key: Atomic): Loose;
  abstract put(key: Atomic, value: Loose): XMap;
  abstract remove(key: Atomic): XMap;
  abstract forEach(visit: (key: Atomic, value: Loose) => unknown): void;
}

export class ListedMap extends XMap {
  readonly size: number;
  private readonly listedKeys: readonly Atomic[];
  private readonly values: readonly Loose[];

  /** The keys must differ. Neither list may change afterwards. */
  constructor(keys: readonly Atomic[], values: readonly Loose[]) {
    super();
    this.size = keys.length;
    this.listedKeys = keys;
    this.values = values;
  }

  has(key: Atomic): boolean {
    return this.indexOf(key) >= 0;
  }

  find(key: Atomic): Loose {
    const index = this.indexOf(key);
    return index < 0 ? undefined : this.values[index];
  }

  put(key: Atomic, value: Loose): XMap {
    const { listedKeys: keys, values } = this;
    const index = this.indexOf(key);
    if (index >= 0) {
      return new ListedMap(keys[index] === key ? keys : keys.with(index, key), values.with(index, value));
    }
    if (this.size < MAX_LISTED) return new ListedMap([...keys, key], [...values, value]);
    return HashedMap.of(this).put(key, value);
  }

  remove(key: Atomic): XMap {
    const index = this.indexOf(key);
    return index < 0
      ? this
      : new ListedMap(this.listedKeys.toSpliced(index, 1), this.values.toSpliced(index, 1));
  }

  forEach(visit: (key: Atomic, value: Loose) => unknown): void {
    for (let index = 0; index < this.size; index++) visit(this.listedKeys[index], this.values[index]);
  }

  private indexOf(key: Atomic): number {
    const { listedKeys } = this;
    for (let index = 0; index < listedKeys.length; index++)
      if (isSameKey(listedKeys[index], key)) return index;
    return -1;
  }
}

const EMPTY_MAP: XMap = new ListedMap([], []);

function isSameKey(a: Atomic, b: Atomic): boolean {
  if (typeof a === "string" && typeof b === "string") return a === b;
  const left = mapKey(a);
  const right = mapKey(b);
  return left === right || Object.is(left, right);
}

interface Slot {
  readonly key: Atomic;
  readonly value: Loose;
}

/**
 * Maps that derive from one another share a `Numbering`, which only grows and gives each key a slot.
 * Each has its own persistent vector of what is in those slots.
 */
class HashedMap extends XMap {
  readonly size: number;
  private readonly slots: Numbering<MapKey>;
  private readonly vector: Vector<Slot>;

  private constructor(slots: Numbering<MapKey>, vector: Vector<Slot>, size: number) {
    super();
    this.size = size;
    this.slots = slots;
    this.vector = vector;
  }

  static of(map: XMap): HashedMap {
    const slots = new Numbering<MapKey>();
    const entries: Slot[] = [];
    map.forEach((key, value) => (entries[slots.numberOf(mapKey(key))] = { key, value }));
    return new HashedMap(slots, Vector.of(entries), entries.length);
  }

  has(key: Atomic): boolean {
    return this.entry(key) !== undefined;
  }

  find(key: Atomic): Loose {
    return this.entry(key)?.value;
  }

  put(key: Atomic, value: Loose): XMap {
    const { slots, vector, checked } = this;
    const slot = this.slots.numberOf(mapKey(key));
    const size = vector.get(slot) === undefined ? this.size + 1 : this.size;
    const map = new HashedMap(slots, vector.with(slot, { key, value }), size);
    if (checked && matchesEntry(key, value, checked)) map.checked = checked;
    return map;
  }

  remove(key: Atomic): XMap {
    if (!this.has(key)) return this;
    const rest = new HashedMap(
      this.slots,
      this.vector.with(this.slots.numberOf(mapKey(key)), undefined),
      this.size - 1,
    );
    const map = rest.size * MAX_SLOTS_PER_ENTRY < this.vector.length ? HashedMap.of(rest) : rest;
    map.checked = this.checked;
    return map;
  }

  forEach(visit: (key: Atomic, value: Loose) => unknown): void {
    for (const entry of this.vector.values()) visit(entry.key, entry.value);
  }

  private entry(key: Atomic): Slot | undefined {
    const slot = this.slots.find(mapKey(key));
    return slot === undefined ? undefined : this.vector.get(slot);
  }
}
