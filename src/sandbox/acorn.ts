import { createRequire } from "node:module";
import type * as Acorn from "acorn";
import type * as AcornWalk from "acorn-walk";

/** The parser. Most scripts run without it. */
export function loadAcorn(): typeof Acorn {
  return createRequire(import.meta.url)("acorn") as typeof Acorn;
}

export function loadAcornWalk(): typeof AcornWalk {
  return createRequire(import.meta.url)("acorn-walk") as typeof AcornWalk;
}
