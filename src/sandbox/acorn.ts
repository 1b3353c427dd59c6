import { createRequire } from "node:module";
import type * as Acorn from "acorn";

/** The parser. Most scripts run without it. */
export function loadAcorn(): typeof Acorn {
  return createRequire(import.meta.url)("acorn") as typeof Acorn;
}
