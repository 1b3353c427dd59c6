import { type Integer, numericOf } from "./atomic/numbers.ts";
import { CoppiceError } from "./errors.ts";
import { EMPTY, type Sequence } from "./item.ts";
import { ANY_SEQUENCE, atomicType, type Signature } from "./sequence-type.ts";
import { convert } from "./types/convert.ts";
import { Vector } from "./vector.ts";

const POSITION_TYPE = atomicType("xs:integer");
const SIGNATURE: Signature = { parameters: [POSITION_TYPE], result: ANY_SEQUENCE };

/** A run of a vector that other arrays may share. */
interface Window {
  readonly vector: Vector<Sequence>;
  readonly start: number;
  readonly size: number;
}

/** The immutable array of XQuery 3.1. Positions start at 1. */
export class XArray {
  readonly family = "array";
  readonly size: number;
  private readonly vector: Vector<Sequence>;
  private readonly start: number;

  /** The members must not change afterwards. */
  constructor(members: readonly Sequence[] | Window) {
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

  call(...[position]: Sequence[]): Sequence {
    return this.get(numericOf(convert(position, POSITION_TYPE, "the position in an array")[0]) as Integer);
  }

  get(position: Integer): Sequence {
    return this.vector.get(this.indexOf(position)) ?? EMPTY;
  }

  /** Makes a new list each time. */
  members(): readonly Sequence[] {
    const members: Sequence[] = [];
    for (let position = 1; position <= this.size; position++) members.push(this.get(position));
    return members;
  }

  put(position: Integer, member: Sequence): XArray {
    const { vector, start, size } = this;
    return new XArray({ vector: vector.with(this.indexOf(position), member), start, size });
  }

  append(member: Sequence): XArray {
    const { vector, start, size } = this;
    return new XArray({ vector: vector.with(start + size, member), start, size: size + 1 });
  }

  /** Offsets start at 0 and must lie within the array. */
  slice(start: number, end: number): XArray {
    return new XArray({ vector: this.vector, start: this.start + start, size: end - start });
  }

  private indexOf(position: Integer): number {
    if (position >= 1 && position <= this.size) return this.start + Number(position) - 1;
    throw new CoppiceError("FOAY0001", `There is no position ${position} in an array of size ${this.size}`);
  }
}
