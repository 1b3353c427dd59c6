import { createRequire } from "node:module";
import { crc32 } from "node:zlib";
import type * as Lz4 from "lz4-napi";
import { CoppiceError } from "../model/errors.ts";
import { collectGarbageFor, GIANT_BYTES } from "../model/garbage.ts";
import { lz4Bound, Lz4Writer } from "./lz4-writer.ts";

// A sealed value is a CRC-32 of all that follows, one byte that names the encoding, and the payload.
const ENCODING_AT = 4;
const PAYLOAD_AT = 5;
const PLAIN = 0;
const LZ4 = 1;
const MIN_COMPRESSED_BYTES = 1024;
/** lz4-napi puts the uncompressed size before a block. */
const SIZE_BYTES = 4;

/** The most that LZ4 takes in one block. */
export const MAX_SEALED_BYTES = 0x7e000000;

// A native module: commands that store nothing start faster without it.
let loadedLz4: typeof Lz4 | undefined;
const lz4 = (): typeof Lz4 => (loadedLz4 ??= createRequire(import.meta.url)("lz4-napi") as typeof Lz4);

/** Compresses bytes for the store, and adds their checksum. */
export function seal(bytes: Buffer): Buffer {
  const compress = bytes.length >= MIN_COMPRESSED_BYTES;
  const payload = compress ? lz4().compressSync(bytes) : bytes;
  const sealed = Buffer.allocUnsafe(PAYLOAD_AT + payload.length);
  sealed.set(payload, PAYLOAD_AT);
  return stamped(sealed, compress ? LZ4 : PLAIN);
}

/** What lz4-napi has compressed in this turn of the event loop. It frees none of its output before the next. */
let bytesThisTurn = 0;

function fitsInTurn(size: number): boolean {
  if (bytesThisTurn + size >= GIANT_BYTES) return false;
  if (bytesThisTurn === 0) setImmediate(() => (bytesThisTurn = 0)).unref();
  bytesThisTurn += size;
  return true;
}

/** Seals the arrays as one value. A giant, and the later parts of a long merge, go to our own slower compressor. */
export function sealJoined(arrays: readonly Uint8Array[], size: number): Buffer {
  if (size < MIN_COMPRESSED_BYTES || fitsInTurn(size)) return seal(Buffer.concat(arrays, size));
  collectGarbageFor(size);
  // The pages that stay unused take no memory.
  const room = Buffer.allocUnsafe(PAYLOAD_AT + SIZE_BYTES + lz4Bound(size));
  const blockAt = room.writeUInt32LE(size, PAYLOAD_AT);
  const writer = new Lz4Writer(room.subarray(blockAt));
  for (const bytes of arrays) writer.add(bytes);
  return stamped(room.subarray(0, blockAt + writer.finish()), LZ4);
}

function stamped(sealed: Buffer, encoding: number): Buffer {
  sealed[ENCODING_AT] = encoding;
  sealed.writeUInt32LE(crc32(sealed.subarray(ENCODING_AT)));
  return sealed;
}

export function isSealed(bytes: Buffer): boolean {
  return bytes.length >= PAYLOAD_AT && bytes.readUInt32LE() === crc32(bytes.subarray(ENCODING_AT));
}

/** `what` names the value in the error that a missing or damaged one raises. */
export function checkSealed(sealed: Buffer | undefined, what: string): Buffer {
  if (sealed === undefined) throw corruption(`${what} is missing`);
  if (!isSealed(sealed)) throw corruption(`${what} fails its checksum`);
  return sealed;
}

export function unseal(value: Buffer | undefined, what: string): Buffer {
  const sealed = checkSealed(value, what);
  const payload = sealed.subarray(PAYLOAD_AT);
  collectGarbageFor(payload.length);
  return sealed[ENCODING_AT] === LZ4 ? lz4().uncompressSync(payload) : payload;
}

export function corruption(problem: string): CoppiceError {
  return new CoppiceError("COPPICE-CORRUPT", `The database is damaged: ${problem}`);
}
