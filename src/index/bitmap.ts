/** A set of document numbers: bit n % 32 of word n / 32. */
export type Bitmap = Int32Array;

export function wordCount(documentCount: number): number {
  return (documentCount + 31) >>> 5;
}

export function emptyBitmap(documentCount: number): Bitmap {
  return new Int32Array(wordCount(documentCount));
}

const SLAB_BYTES = 2 ** 17;
let slab = new ArrayBuffer(0);
let slabUsed = 0;

/** An empty bitmap for a query. Small ones share a buffer, since allocating one costs more than most lookups. */
export function temporaryBitmap(documentCount: number): Bitmap {
  const bytes = 4 * wordCount(documentCount);
  if (bytes > SLAB_BYTES / 8) return emptyBitmap(documentCount);
  if (slabUsed + bytes > slab.byteLength) [slab, slabUsed] = [new ArrayBuffer(SLAB_BYTES), 0];
  slabUsed += bytes;
  return new Int32Array(slab, slabUsed - bytes, bytes / 4);
}

export function fullBitmap(documentCount: number): Bitmap {
  const bitmap = emptyBitmap(documentCount).fill(-1);
  if (documentCount % 32 !== 0) bitmap[bitmap.length - 1] = -1 >>> (32 - (documentCount % 32));
  return bitmap;
}

export function hasBit(bitmap: Bitmap, bit: number): boolean {
  return (bitmap[bit >>> 5] & (1 << bit)) !== 0;
}

export function setBit(bitmap: Bitmap, bit: number): void {
  bitmap[bit >>> 5] |= 1 << bit;
}

/** Sets the bits from `start` up to, but not including, `end`. */
export function setBits(bitmap: Bitmap, start: number, end: number): void {
  while (start < end && start % 32 !== 0) setBit(bitmap, start++);
  while (start < end && end % 32 !== 0) setBit(bitmap, --end);
  bitmap.fill(-1, start >>> 5, end >>> 5);
}

/** Keeps in `target` what `other` has too. Returns `target`, or undefined if nothing is left. */
export function intersect(target: Bitmap, other: Bitmap): Bitmap | undefined {
  let left = 0;
  for (let word = 0; word < target.length; word++) left |= target[word] &= other[word];
  return left === 0 ? undefined : target;
}

/** Takes `other` out of `target`. Returns `target`, or undefined if nothing is left. */
export function subtract(target: Bitmap, other: Bitmap | undefined): Bitmap | undefined {
  if (other === undefined) return target;
  let left = 0;
  for (let word = 0; word < target.length; word++) left |= target[word] &= ~other[word];
  return left === 0 ? undefined : target;
}

/** Adds `other` to `target`, and returns it. */
export function unite(target: Bitmap, other: Bitmap): Bitmap {
  for (let word = 0; word < target.length; word++) target[word] |= other[word];
  return target;
}

export function countBits(bitmap: Bitmap): number {
  let count = 0;
  for (let word = 0; word < bitmap.length; word++) {
    let bits = bitmap[word];
    if (bits === 0) continue;
    bits -= (bits >>> 1) & 0x55555555;
    bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
    count += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
  }
  return count;
}

/** The first member at or after `from`, or -1. */
export function nextBit(bitmap: Bitmap, from: number): number {
  let word = from >>> 5;
  if (word >= bitmap.length) return -1;
  let bits = bitmap[word] & (-1 << from);
  while (bits === 0) {
    if (++word === bitmap.length) return -1;
    bits = bitmap[word];
  }
  return (word << 5) + 31 - Math.clz32(bits & -bits);
}

/** Leaves only the first member, and returns the bitmap. */
export function keepFirst(bitmap: Bitmap): Bitmap {
  const first = nextBit(bitmap, 0);
  setBit(bitmap.fill(0), first);
  return bitmap;
}

export function members(bitmap: Bitmap): Int32Array {
  const list = new Int32Array(countBits(bitmap));
  for (let index = 0, bit = -1; index < list.length; index++) list[index] = bit = nextBit(bitmap, bit + 1);
  return list;
}
