// Sequences in the forms that cost least to make, so that no append, prepend or tail copies a long one.
import { EMPTY, type Item, type Sequence } from "./item.ts";
import type { ItemType } from "./sequence-type.ts";

/** Any sequence: nothing, a bare item, an array or a slice. */
export type Loose = undefined | Item | Sequence | Slice;

/** Up to this many items are quicker to copy than to share. */
const SHORT = 12;
/** A slice does not keep alive a store that is this many times its size. */
const MAX_WASTE = 4;

/** Items that several slices share. Those in use never change; others can be added at both ends. */
class Store {
  readonly items: Item[];
  /** The places before this one are free. */
  first: number;
  /** False where `items` is also a sequence in its own right. */
  readonly canGrow: boolean;
  /** A run of the items that is known to have a type. */
  checked: { readonly type: ItemType; readonly start: number; readonly end: number } | undefined = undefined;

  constructor(items: Item[], first: number, canGrow: boolean) {
    this.items = items;
    this.first = first;
    this.canGrow = canGrow;
  }
}

export class Slice {
  readonly store: Store;
  readonly start: number;
  readonly length: number;
  private copy: Sequence | undefined = undefined;

  constructor(store: Store, start: number, length: number) {
    this.store = store;
    this.start = start;
    this.length = length;
  }

  toSequence(): Sequence {
    return (this.copy ??= this.store.items.slice(this.start, this.start + this.length));
  }
}

const isArray = Array.isArray as (value: Loose) => value is Sequence;

export function isBareItem(value: Loose): value is Item {
  return typeof value === "object" ? !isArray(value) && !(value instanceof Slice) : value !== undefined;
}

export function lengthOf(value: Loose): number {
  if (typeof value !== "object") return value === undefined ? 0 : 1;
  return isArray(value) || value instanceof Slice ? value.length : 1;
}

/** The index must lie within the sequence, or be 0. */
export function itemAt(value: Loose, index: number): Item {
  if (isArray(value)) return value[index];
  return value instanceof Slice ? value.store.items[value.start + index] : (value as Item);
}

/** Counts from 1. */
export function itemAtPosition(value: Loose, position: number): Item | undefined {
  return position >= 1 && position <= lengthOf(value) ? itemAt(value, position - 1) : undefined;
}

export function toSequence(value: Loose): Sequence {
  if (isArray(value)) return value;
  if (value === undefined) return EMPTY;
  return value instanceof Slice ? value.toSequence() : [value];
}

export function pushAll(target: Item[], value: Loose): Item[] {
  for (let index = 0, length = lengthOf(value); index < length; index++) target.push(itemAt(value, index));
  return target;
}

/** The items from index `from` up to `to`. Either may lie outside the sequence. */
export function sliceOf(value: Loose, from: number, to: number): Loose {
  const whole = lengthOf(value);
  const start = Math.max(from, 0);
  const length = Math.min(to, whole) - start;
  if (!(length > 1)) return length === 1 ? itemAt(value, start) : undefined;
  if (length === whole) return value;
  const isSlice = value instanceof Slice;
  const items = isSlice ? value.store.items : (value as Item[]);
  const offset = isSlice ? value.start + start : start;
  if (length <= SHORT || length * MAX_WASTE < items.length) return items.slice(offset, offset + length);
  return new Slice(isSlice ? value.store : new Store(items, 0, false), offset, length);
}

/** `(left, right)`. The shorter is added to the store of the longer, unless another slice has grown there first. */
export function joined(left: Loose, right: Loose): Loose {
  const before = lengthOf(left);
  const after = lengthOf(right);
  if (before === 0 || after === 0) return before === 0 ? right : left;
  if (before + after <= SHORT) return pushAll(pushAll([], left), right);
  if (before >= after) {
    const { store, start } = endsItsStore(left) ? left : inNewStore(left, 0);
    pushAll(store.items, right);
    return new Slice(store, start, before + after);
  }
  const { store } = hasRoomBefore(right, before) ? right : inNewStore(right, after);
  store.first -= before;
  for (let index = 0; index < before; index++) store.items[store.first + index] = itemAt(left, index);
  return new Slice(store, store.first, before + after);
}

function endsItsStore(value: Loose): value is Slice {
  if (!(value instanceof Slice)) return false;
  return value.store.canGrow && value.start + value.length === value.store.items.length;
}

function hasRoomBefore(value: Loose, room: number): value is Slice {
  return value instanceof Slice && value.start === value.store.first && value.start >= room;
}

function inNewStore(value: Loose, room: number): Slice {
  const items = new Array<Item>(room).concat(toSequence(value));
  return new Slice(new Store(items, room, true), room, items.length - room);
}
