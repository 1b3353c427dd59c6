import fc from "fast-check";

export const oneOf = fc.constantFrom;

/** A template whose holes are filled from the arbitraries. */
export function fill(strings, ...holes) {
  return fc.tuple(...holes).map((values) => String.raw({ raw: strings }, ...values));
}

export function some(part, maxLength, separator = "") {
  return fc.array(part, { maxLength }).map((parts) => parts.join(separator));
}
