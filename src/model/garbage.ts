/** A document this large is a fair share of an evaluator's memory. */
export const GIANT_BYTES = 128 * 2 ** 20;

let collect: (() => void) | undefined;

/**
 * Call it before taking that much memory. V8 lets dead arrays pile up to half of the heap's limit,
 * and they count against the evaluator's.
 */
export function collectGarbageFor(bytes: number): void {
  if (bytes >= GIANT_BYTES) (collect ??= collector())();
}

/** The flag is on for this one context only, so no script sees the function. */
function collector(): () => void {
  const { setFlagsFromString } = process.getBuiltinModule("node:v8");
  setFlagsFromString("--expose-gc");
  const gc = process.getBuiltinModule("node:vm").runInNewContext("gc") as () => void;
  setFlagsFromString("--no-expose-gc");
  return gc;
}
