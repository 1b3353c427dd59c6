import { randomBytes } from "node:crypto";

/** It fits a signed 64-bit integer, as clients expect. */
export function newTransactionId(): string {
  return String(randomBytes(8).readBigUInt64BE() >> 1n);
}
