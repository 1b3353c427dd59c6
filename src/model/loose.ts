// Sequences in the forms that cost least to make, so that no append, prepend or tail copies a long one.
import { EMPTY, type Item, type Sequence } from "./item.ts";
import type { ItemType } from "./sequence-type.ts";

/** Any sequence: nothing, a bare item, an array, or items that it shares with others. */
export type Loose = undefined | Item | Sequence | Shared;

/** Up to this many items go in an array of their own. */
const SHORT = 12;
/** More than this many are never copied to make room for others. */
const LONG = 96;
/** A slice does not keep alive a store that is this many times its size. */
const MAX_WASTE = 4;
/** To reach further into pairs of pairs, they are laid out in an array. */
const MAX_REACH = 4;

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

export abstract class Shared {
  readonly length: number;
  protected copy: Sequence | undefined = undefined;

  constructor(length: number) {
    this.length = length;
  }

  abstract at(index: number): Item;
  /** At least two items, and not all. */
  abstract slice(start: number, end: number, reach: number): Loose;
  abstract toSequence(): Sequence;
}

export class Slice extends Shared {
  readonly store: Store;
  readonly start: number;

  constructor(store: Store, start: number, length: number) {
    super(length);
    this.store = store;
    this.start = start;
  }

  at(index: number): Item {
    return this.store.items[this.start + index];
  }

  slice(start: number, end: number): Loose {
    const { store } = this;
    const length = end - start;
    const isCopied = length <= SHORT || length * MAX_WASTE < store.items.length;
    return isCopied
      ? store.items.slice(this.start + start, this.start + end)
      : new Slice(store, this.start + start, length);
  }

  toSequence(): Sequence {
    const { store, start, length } = this;
    if (!store.canGrow && length === store.items.length) return store.items;
    return (this.copy ??= store.items.slice(start, start + length));
  }
}

/** One sequence after another, where the longer has no room to grow: a stack that was popped, for instance. */
export class Pair extends Shared {
  left: Loose;
  right: Loose;
  /** A type that every item is known to have. */
  checked: ItemType | undefined = undefined;

  constructor(left: Loose, right: Loose) {
    super(lengthOf(left) + lengthOf(right));
    this.left = shareable(left);
    this.right = shareable(right);
  }

  at(index: number): Item {
    if (this.copy) return this.copy[index];
    let part: Loose = this as Pair;
    let offset = index;
    for (let step = 0; part instanceof Pair; step++) {
      if (step === MAX_REACH) return this.toSequence()[index];
      const before = lengthOf(part.left);
      part = offset < before ? part.left : part.right;
      if (offset >= before) offset -= before;
    }
    return itemAt(part, offset);
  }

  slice(start: number, end: number, reach: number): Loose {
    if (reach === 0) return sliceOf(this.toSequence(), start, end);
    const before = lengthOf(this.left);
    const left = sliceOf(this.left, start, end, reach - 1);
    const right = sliceOf(this.right, start - before, end - before, reach - 1);
    return left === undefined || right === undefined ? (left ?? right) : new Pair(left, right);
  }

  toSequence(): Sequence {
    if (this.copy) return this.copy;
    const items = new Array<Item>(this.length);
    let filled = 0;
    for (const pending = [this.right, this.left]; pending.length > 0;) {
      const part = pending.pop();
      if (part instanceof Pair && !part.copy) pending.push(part.right, part.left);
      else
        for (let index = 0, length = lengthOf(part); index < length; index++)
          items[filled++] = itemAt(part, index);
    }
    // The parts may have copies of their own, which must not pile up.
    [this.left, this.right] = [shareable(items), undefined];
    return (this.copy = items);
  }
}

const isArray = Array.isArray as (value: Loose) => value is Sequence;

export function isBareItem(value: Loose): value is Item {
  return typeof value === "object" ? !isArray(value) && !(value instanceof Shared) : value !== undefined;
}

export function lengthOf(value: Loose): number {
  if (typeof value !== "object") return value === undefined ? 0 : 1;
  return isArray(value) || value instanceof Shared ? value.length : 1;
}

/** The index must lie within the sequence, or be 0. */
export function itemAt(value: Loose, index: number): Item {
  if (isArray(value)) return value[index];
  return value instanceof Shared ? value.at(index) : (value as Item);
}

/** Counts from 1. */
export function itemAtPosition(value: Loose, position: number): Item | undefined {
  return position >= 1 && position <= lengthOf(value) ? itemAt(value, position - 1) : undefined;
}

export function toSequence(value: Loose): Sequence {
  if (isArray(value)) return value;
  if (value === undefined) return EMPTY;
  return value instanceof Shared ? value.toSequence() : [value];
}

export function pushAll(target: Item[], value: Loose): Item[] {
  if (isBareItem(value)) target[target.length] = value;
  else
    for (let index = 0, length = lengthOf(value); index < length; index++) target.push(itemAt(value, index));
  return target;
}

/** The items from index `from` up to `to`. Either may lie outside the sequence. */
export function sliceOf(value: Loose, from: number, to: number, reach: number = MAX_REACH): Loose {
  const whole = lengthOf(value);
  const start = Math.max(from, 0);
  const end = Math.min(to, whole);
  if (!(end - start > 1)) return end - start === 1 ? itemAt(value, start) : undefined;
  if (end - start === whole) return value;
  const source = shareable(value);
  return source instanceof Shared ? source.slice(start, end, reach) : toSequence(source).slice(start, end);
}

/** `(left, right)`. The shorter is added to the longer. */
export function joined(left: Loose, right: Loose): Loose {
  const before = lengthOf(left);
  const after = lengthOf(right);
  if (before === 0 || after === 0) return before === 0 ? right : left;
  if (before + after <= SHORT) return pushAll(pushAll([], left), right);
  return before >= after ? appended(left, right) : prepended(left, right);
}

function appended(long: Loose, added: Loose): Loose {
  if (long instanceof Pair && canAppend(long.right)) return new Pair(long.left, joined(long.right, added));
  if (!canAppend(long) || lengthOf(added) > LONG) return new Pair(long, added);
  const { store, start, length } = endsItsStore(long) ? long : inNewStore(long, 0);
  pushAll(store.items, added);
  return new Slice(store, start, length + lengthOf(added));
}

function prepended(added: Loose, long: Loose): Loose {
  if (long instanceof Pair && canPrepend(long.left)) return new Pair(joined(added, long.left), long.right);
  const count = lengthOf(added);
  if (!canPrepend(long) || count > LONG) return new Pair(added, long);
  const { store, length } =
    startsItsStore(long) && long.start >= count ? long : inNewStore(long, lengthOf(long));
  store.first -= count;
  for (let index = 0; index < count; index++) store.items[store.first + index] = itemAt(added, index);
  return new Slice(store, store.first, count + length);
}

function canAppend(value: Loose): boolean {
  return endsItsStore(value) || lengthOf(value) <= LONG;
}

function canPrepend(value: Loose): boolean {
  return startsItsStore(value) || lengthOf(value) <= LONG;
}

/** False once another slice has grown from the same place. */
function endsItsStore(value: Loose): value is Slice {
  return (
    value instanceof Slice && value.store.canGrow && value.start + value.length === value.store.items.length
  );
}

function startsItsStore(value: Loose): value is Slice {
  return value instanceof Slice && value.store.canGrow && value.start === value.store.first;
}

function shareable(value: Loose): Loose {
  return isArray(value) && value.length > SHORT
    ? new Slice(new Store(value as Item[], 0, false), 0, value.length)
    : value;
}

function inNewStore(value: Loose, room: number): Slice {
  const items = new Array<Item>(room).concat(toSequence(value));
  return new Slice(new Store(items, room, true), room, items.length - room);
}
