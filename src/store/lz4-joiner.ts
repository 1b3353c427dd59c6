// An LZ4 block is a run of sequences. Each is a token, literal bytes and a match, but the last has no match.
// A token holds the number of literals and the match's length, and one that is too large goes on in further bytes.

const MORE = 15;
const MORE_AGAIN = 255;
const OFFSET_BYTES = 2;

/** Room enough for that many bytes, however badly they compress. */
export function lz4Bound(size: number): number {
  return size + Math.ceil(size / 100) + 16;
}

/**
 * Makes one block of the blocks of successive pieces, so that a large value is never in memory uncompressed and
 * whole. The literals that end each block become the first of the next one's.
 */
export class Lz4Joiner {
  private readonly target: Buffer;
  private length = 0;
  private literals: Uint8Array[] = [];

  constructor(target: Buffer) {
    this.target = target;
  }

  add(block: Uint8Array): void {
    const first = literalsAt(block, 0);
    this.literals.push(block.subarray(first.start, first.end));
    if (first.end === block.length) return;
    this.writeLiterals(block[0] & MORE);
    const last = lastSequence(block);
    this.write(block.subarray(first.end, last));
    this.literals = [block.subarray(literalsAt(block, last).start)];
  }

  /** Returns the length of the block. */
  finish(): number {
    this.writeLiterals(0);
    return this.length;
  }

  private writeLiterals(matchBits: number): void {
    const count = this.literals.reduce((sum, { length }) => sum + length, 0);
    this.target[this.length++] = (Math.min(count, MORE) << 4) | matchBits;
    for (let rest = count - MORE; rest >= 0; rest -= MORE_AGAIN)
      this.target[this.length++] = Math.min(rest, MORE_AGAIN);
    for (const bytes of this.literals) this.write(bytes);
  }

  private write(bytes: Uint8Array): void {
    this.target.set(bytes, this.length);
    this.length += bytes.length;
  }
}

function literalsAt(block: Uint8Array, token: number): { start: number; end: number } {
  let count = block[token] >> 4;
  let start = token + 1;
  for (let goesOn = count === MORE; goesOn; goesOn = block[start++] === MORE_AGAIN) count += block[start];
  return { start, end: start + count };
}

function lastSequence(block: Uint8Array): number {
  for (let token = 0; ; ) {
    const { end } = literalsAt(block, token);
    if (end === block.length) return token;
    let next = end + OFFSET_BYTES;
    if ((block[token] & MORE) === MORE) while (block[next++] === MORE_AGAIN);
    token = next;
  }
}
