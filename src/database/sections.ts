import { CoppiceError } from "../model/errors.ts";
import { MAX_SEALED_BYTES, sealJoined } from "../store/seal.ts";

// Every stored value is a JSON header followed by typed arrays, which are read in place:
//   the number of sections; for each, its type and length; then the sections, each on a multiple of 8 bytes.

export type Section = Uint8Array | Uint16Array | Int32Array | Float64Array;

const SECTION_TYPES = [Uint8Array, Uint16Array, Int32Array, Float64Array] as const;

const PADDINGS = Array.from({ length: 8 }, (_, length) => new Uint8Array(length));

const aligned = (offset: number): number => Math.ceil(offset / 8) * 8;

export function sealSections(header: unknown, arrays: readonly Section[] = []): Buffer {
  const sections = [Buffer.from(JSON.stringify(header)), ...arrays];
  const head = Buffer.allocUnsafe(aligned(4 + 8 * sections.length)).fill(0);
  const size = sections.reduce((sum, section) => sum + aligned(section.byteLength), head.length);
  if (size > MAX_SEALED_BYTES) {
    throw new CoppiceError(
      "XDMP-FRAGTOOLARGE",
      `A stored document can take at most ${MAX_SEALED_BYTES} bytes`,
    );
  }
  const pieces: Uint8Array[] = [head];
  head.writeUInt32LE(sections.length);
  sections.forEach(({ buffer, byteOffset, byteLength, length, BYTES_PER_ELEMENT }, index) => {
    head.writeUInt32LE(Math.log2(BYTES_PER_ELEMENT), 4 + 8 * index);
    head.writeUInt32LE(length, 8 + 8 * index);
    pieces.push(new Uint8Array(buffer, byteOffset, byteLength), PADDINGS[aligned(byteLength) - byteLength]);
  });
  return sealJoined(pieces, size);
}

/** Reads an unsealed value. Its checksum has held, so its shape is the one that was written. */
export function readSections<Header, Arrays extends Section[] = []>(bytes: Buffer): [Header, ...Arrays] {
  const { buffer, byteOffset } = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  const count = bytes.readUInt32LE();
  let offset = byteOffset + aligned(4 + 8 * count);
  const [header, ...arrays] = Array.from({ length: count }, (_, index) => {
    const Type = SECTION_TYPES[bytes.readUInt32LE(4 + 8 * index)];
    const section = new Type(buffer as ArrayBuffer, offset, bytes.readUInt32LE(8 + 8 * index));
    offset += aligned(section.byteLength);
    return section;
  });
  const json = Buffer.from(buffer, header.byteOffset, header.length).toString();
  return [JSON.parse(json) as Header, ...(arrays as Arrays)];
}

/** The same non-negative numbers in the narrowest type that holds them. */
export function narrowed(numbers: Int32Array): Section {
  let bits = 0;
  for (let index = 0; index < numbers.length; index++) bits |= numbers[index];
  return bits < 2 ** 8 ? new Uint8Array(numbers) : bits < 2 ** 16 ? new Uint16Array(numbers) : numbers;
}

/** The steps between ascending numbers, counted from `base`. They compress far better. */
export function toGaps(ascending: Int32Array, base: number = 0): Section {
  const gaps = new Int32Array(ascending.length);
  for (let index = 0; index < gaps.length; base = ascending[index++]) gaps[index] = ascending[index] - base;
  return narrowed(gaps);
}

export function fromGaps(gaps: Section): Int32Array {
  const ascending = new Int32Array(gaps);
  for (let index = 1; index < ascending.length; index++) ascending[index] += ascending[index - 1];
  return ascending;
}
