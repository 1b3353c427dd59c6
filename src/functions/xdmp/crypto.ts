import type * as Crypto from "node:crypto";

/** Loaded on first use: it takes milliseconds, and most queries never need it. */
export function nodeCrypto(): typeof Crypto {
  return process.getBuiltinModule("node:crypto");
}
