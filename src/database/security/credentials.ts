import { timingSafeEqual } from "node:crypto";
import type { Configuration } from "../config/configuration.ts";
import { directoryOf } from "./directory.ts";
import { passwordDigest } from "./records.ts";

const NOBODY = "-".repeat(32);

/** HA1 of digest authentication, in hexadecimal. Undefined if there is no such user. */
export function storedDigest(configuration: Configuration, user: string): string | undefined {
  return directoryOf(configuration).users.get(user)?.digest;
}

/** Takes as long whether or not the user exists. */
export function isPassword(configuration: Configuration, user: string, password: string): boolean {
  const stored = storedDigest(configuration, user) ?? NOBODY;
  return timingSafeEqual(Buffer.from(stored), Buffer.from(passwordDigest(user, password)));
}
