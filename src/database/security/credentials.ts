import { timingSafeEqual } from "node:crypto";
import type { Configuration } from "../config/configuration.ts";
import { directoryOf } from "./directory.ts";
import { principalOf } from "./principal.ts";
import { passwordDigest } from "./records.ts";

const NO_DIGEST = "-".repeat(32);

/** HA1 of digest authentication, in hexadecimal. Undefined if there is no such user, or one without a password. */
export function storedDigest(configuration: Configuration, user: string): string | undefined {
  return directoryOf(configuration).users.get(user)?.digest;
}

/** Takes as long whether or not the user exists. */
export function isPassword(configuration: Configuration, user: string, password: string): boolean {
  const stored = storedDigest(configuration, user) ?? NO_DIGEST;
  return timingSafeEqual(Buffer.from(stored), Buffer.from(passwordDigest(user, password)));
}

/** One who has a password, and by preference the user `admin`. */
export function administratorOf(configuration: Configuration): string | undefined {
  return ["admin", ...directoryOf(configuration).users.keys()].find(
    (name) => storedDigest(configuration, name) !== undefined && principalOf(configuration, name).isAdmin,
  );
}
