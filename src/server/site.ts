import type { Limits } from "../pool/limits.ts";
import type { Modules } from "../xquery/runnable.ts";

/** What one port serves. */
export interface Site {
  readonly name: string;
  readonly database: string;
  readonly modules: Modules;
  readonly limits: Limits;
  /** Both schemes are accepted. */
  readonly challenge: "basic" | "digest";
}
