import { type Integer, numericOf } from "./atomic/numbers.ts";
import { CoppiceError } from "./errors.ts";
import type { Item, Sequence } from "./item.ts";
import { type Loose, toSequence } from "./loose.ts";
import { ANY_SEQUENCE, atomicType, type SequenceType, type Signature } from "./sequence-type.ts";
import { convert } from "./types/convert.ts";
import { matchesSequence } from "./types/match.ts";
import { Vector } from "./vector.ts";

const POSITION_TYPE = atomicType("xs:integer");
const SIGNATURE: Signature = { parameters: [POSITION_TYPE], result: ANY_SEQUENCE };

/** A run of a vector that other arrays may share. */
interface Window {
  readonly vector: Vector<Loose>;
  readonly start: number;
  readonly size: number;
}

/** The immutable array of XQuery 3.1. Positions start at 1. */
export class XArray {
  readonly family = "array";
  readonly size: number;
  private readonly vector: Vector<Loose>;
  private readonly start: number;

  /** A type that every member is known to have, so that an array which grows is not checked whole again and again. */
  checked: SequenceType | undefined = undefined;

  constructor(members: readonly Loose[] | Window) {
    const isWindow = "vector" in members;
    this.size = isWindow ? members.size : members.length;
    this.vector = isWindow ? members.vector : Vector.of(members);
    this.start = isWindow ? members.start : 0;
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
    const position = args[0];
    if (typeof position === "number") return this.find(position);
    const [converted] = convert(toSequence(position), POSITION_TYPE, "the position in an array");
    return this.find(numericOf(converted) as Integer);
  }

  find(position: Integer): Loose {
    return this.vector.get(this.indexOf(position));
  }

  /** Makes a new list each time. */
  members(): readonly Sequence[] {
    return this.looseMembers().map(toSequence);
  }

  /** Likewise. */
  looseMembers(): readonly Loose[] {
    const members: Loose[] = [];
    for (let index = 0; index < this.size; index++) members.push(this.vector.get(this.start + index));
    return members;
  }

  put(position: Integer, member: Loose): XArray {
    return this.withMember(this.indexOf(position), member, this.size);
  }

  append(member: Loose): XArray {
    return this.withMember(this.start + this.size, member, this.size + 1);
  }

  /** Offsets start at 0 and must lie within the array. */
  slice(start: number, end: number): XArray {
    const array = new XArray({ vector: this.vector, start: this.start + start, size: end - start });
    array.checked = this.checked;
    return array;
  }

  private withMember(index: number, member: Loose, size: number): XArray {
    const { vector, start, checked } = this;
    const array = new XArray({ vector: vector.with(index, member), start, size });
    if (checked && matchesSequence(member, checked)) array.checked = checked;
    return array;
  }

  private indexOf(position: Integer): number {
    if (position >= 1 && position <= this.size) return this.start + Number(position) - 1;
    throw new CoppiceError("FOAY0001", `There is no position ${position} in an array of size ${this.size}`);
  }
}

/** Adds the items to `flat`, with the members of each array in its place, at any depth. */
export function flatten(items: Sequence, flat: Item[] = []): Item[] {
  for (const item of items) {
    if (item instanceof XArray) for (const member of item.members()) flatten(member, flat);
    else flat.push(item);
  }
  return flat;
}
