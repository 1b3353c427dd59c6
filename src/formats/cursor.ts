import { describeCharacter, isXmlSpace } from "../model/characters.ts";
import { CoppiceError, type Location } from "../model/errors.ts";
import { copyBytes } from "../model/nodes/bytes.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { invalidBytes, UTF8 } from "./encoding.ts";
import { MAX_DEPTH } from "./limits.ts";
import { codePointAt, INVALID, locate } from "./utf8.ts";

/** Where some UTF-8 came from, for errors. */
export interface Source {
  /** The place of its first byte. */
  readonly start: Location;
  /** The encoding that it had. */
  readonly encoding: string;
  readonly readEntity?: (systemId: string) => string | undefined;
  readonly repair?: boolean;
}

const NO_INPUT = Buffer.alloc(1);
const NO_SOURCE: Source = { start: { line: 1, column: 1 }, encoding: UTF8 };
export const MAX_COPIED_BYTES = 4 << 20;

/** A position in UTF-8 input. A zero byte follows the input, so that loops need not test for its end. */
export class Cursor {
  bytes: Buffer = NO_INPUT;
  position = 0;
  end = 0;
  source = NO_SOURCE;
  private kept: Buffer = NO_INPUT;

  /** Starts on a copy of the input, unless that is large and a zero follows it already. */
  load(input: Uint8Array, source: Source): void {
    this.bytes =
      (input.length > MAX_COPIED_BYTES ? withFollowingZero(input) : undefined) ?? this.copyOf(input);
    this.position = 0;
    this.end = input.length;
    this.source = source;
  }

  private copyOf(input: Uint8Array): Buffer {
    const { length } = input;
    const copy = length < this.kept.length ? this.kept : Buffer.allocUnsafe(length + (length >> 3) + 1024);
    if (length <= MAX_COPIED_BYTES) this.kept = copy;
    copyBytes(input, 0, length, copy, 0);
    copy[length] = 0;
    return copy;
  }

  /** Lets go of a large input. */
  unload(): void {
    this.bytes = NO_INPUT;
  }

  peek(): number {
    return this.bytes[this.position];
  }

  atEnd(): boolean {
    return this.position >= this.end;
  }

  /** Returns whether there was any. */
  skipSpace(): boolean {
    const { bytes, position: start } = this;
    let at = start;
    while (isXmlSpace(bytes[at])) at++;
    this.position = at;
    return at > start;
  }

  lookingAt(ascii: string): boolean {
    const { bytes, position } = this;
    for (let index = 0; index < ascii.length; index++) {
      if (bytes[position + index] !== ascii.charCodeAt(index)) return false;
    }
    return true;
  }

  /** Steps over the text if it comes next. */
  accept(ascii: string): boolean {
    const found = this.lookingAt(ascii);
    if (found) this.position += ascii.length;
    return found;
  }

  /**
   * Appends the bytes in `plain` that come next to the value of the table's last row, which must have
   * room for the rest of the input. Returns the byte that ends the run.
   */
  copyRun(plain: Uint8Array, table: NodeTable): number {
    const { bytes } = this;
    const { bytes: output, offsets, rowCount } = table;
    let from = this.position;
    let to = offsets[rowCount];
    let byte = bytes[from];
    while (plain[byte] === 1) {
      output[to++] = byte;
      byte = bytes[++from];
    }
    this.position = from;
    offsets[rowCount] = to;
    return byte;
  }

  /** Like `copyRun`, for one character of that many bytes. */
  copyCharacter(length: number, table: NodeTable): void {
    copyBytes(this.bytes, this.position, this.position + length, table.bytes, table.offsets[table.rowCount]);
    this.position += length;
    table.offsets[table.rowCount] += length;
  }

  /** The code point that comes next. */
  codePoint(): number {
    const codePoint = codePointAt(this.bytes, this.position);
    if (codePoint === INVALID) throw invalidBytes(this.source.encoding, this.location(this.position));
    return codePoint;
  }

  location(at: number): Location {
    return locate(this.bytes, at, this.source.start);
  }

  error(code: string, message: string, at: number = this.position): CoppiceError {
    return new CoppiceError(code, message, { location: this.location(at) });
  }

  /** An error that says what should have come next, and what did. */
  expected(code: string, what: string): CoppiceError {
    const found = this.atEnd() ? "the end of the input" : describeCharacter(this.codePoint());
    return this.error(code, `Expected ${what}, but found ${found}`);
  }

  tooDeep(): CoppiceError {
    return this.error("XDMP-DOCTOODEEP", `The document nests deeper than the limit of ${MAX_DEPTH} levels`);
  }
}

function withFollowingZero({ buffer, byteOffset, length }: Uint8Array): Buffer | undefined {
  const rest = Buffer.from(buffer, byteOffset);
  return rest[length] === 0 ? rest : undefined;
}
