import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  CODEPOINT_COLLATION,
  findCollation,
  type MatchPlace,
  requireCollation,
  ROOT_COLLATION,
} from "../../src/model/collation.ts";

const UCA = "http://www.w3.org/2013/collation/UCA?";
const MARKLOGIC = "http://marklogic.com/collation/";
const HTML = "http://www.w3.org/2005/xpath-functions/collation/html-ascii-case-insensitive";

const intl = new Intl.Collator("en");
const ascii = Array.from({ length: 128 }, (_, code) => String.fromCharCode(code));
// Few characters, so that strings often tie; with accents, ignorables, and a Kelvin sign that equals K.
const tricky = fc.string({ unit: fc.constantFrom(..."aAeEkKl -1é·ß\u0301\u0001\u00ad\u212a"), maxLength: 4 });

describe("the root collation", () => {
  test("orders every pair of ASCII characters as Intl does", () => {
    const orders = (collator: { compare(a: string, b: string): number }) =>
      ascii.flatMap((a) => ascii.map((b) => Math.sign(collator.compare(a, b))));
    expect(orders(ROOT_COLLATION)).toEqual(orders(intl));
  });

  test("orders strings as Intl does", () => {
    const text = fc.oneof(tricky, fc.string({ unit: "binary-ascii" }));
    const property = fc.property(tricky, text, text, (prefix, a, b) => {
      const order = intl.compare(prefix + a, prefix + b);
      return Math.sign(ROOT_COLLATION.compare(prefix + a, prefix + b)) === order;
    });
    fc.assert(property, { seed: 1, numRuns: 5000 });
  });
});

test.each([MARKLOGIC, `${MARKLOGIC}/S1`, `${UCA}alternate=blanked`, HTML])(
  "keys under %s agree with equality",
  (uri) => {
    const collation = requireCollation(uri);
    const property = fc.property(fc.array(tricky, { minLength: 40 }), (texts) => {
      const keys = texts.map(collation.newKeyMaker());
      return texts.every((a, i) => texts.every((b, j) => collation.equals(a, b) === (keys[i] === keys[j])));
    });
    fc.assert(property, { seed: 2, numRuns: 40 });
  },
);

test("codepoint order is that of UTF-8 bytes", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "é", "\ue000", "\uffee", "😀", "😁", "𐀀") });
  const property = fc.property(text, text, (a, b) => {
    return Math.sign(CODEPOINT_COLLATION.compare(a, b)) === Buffer.compare(Buffer.from(a), Buffer.from(b));
  });
  fc.assert(property, { seed: 3, numRuns: 500 });
});

test.each([
  [MARKLOGIC, "a", "B", -1],
  [`${MARKLOGIC}codepoint`, "a", "B", 1],
  [`${MARKLOGIC}/S1`, "Växjö", "vaxjo", 0],
  [`${MARKLOGIC}en/S2`, "Växjö", "vaxjo", 1],
  [`${MARKLOGIC}sv_SE`, "ä", "z", 1],
  [`${MARKLOGIC}en/MO`, "file10", "file9", 1],
  [`${UCA}caseFirst=upper`, "a", "A", 1],
  [`${UCA}alternate=shifted`, "e-mail", "email", 0],
  [`${UCA}alternate=shifted;strength=4`, "e-mail", "email", -1],
  [`${UCA}strength=primary;caseLevel=yes`, "É", "e", 1],
  [`${UCA}strength=identical`, "a\u0001", "a", 1],
  [`${UCA}reorder=Grek`, "a", "B", -1],
  [HTML, "Hello", "hELLO", 0],
])("under %s, %j and %j compare as %i", (uri, a, b, order) => {
  expect(Math.sign(requireCollation(uri).compare(a, b))).toBe(order);
});

test.each([`${UCA}fallback=no;reorder=Grek`, `${MARKLOGIC}en/S9`, `${MARKLOGIC}not a locale`, "urn:other"])(
  "%s is not supported",
  (uri) => {
    expect(findCollation(uri)).toBeUndefined();
    expect(() => requireCollation(uri)).toThrow(expect.objectContaining({ code: "FOCH0002" }));
  },
);

test.each<[string, string, string, MatchPlace, [number, number] | undefined]>([
  [MARKLOGIC, "banana", "an", "first", [1, 3]],
  [MARKLOGIC, "cafe\u0301s", "cafe", "start", undefined],
  [MARKLOGIC, "un cafe\u0301", "café", "end", [3, 8]],
  [`${MARKLOGIC}/S1`, "Hauptstraße 1", "STRASSE", "first", [5, 11]],
  [`${UCA}alternate=blanked`, "--a-b--", "ab", "start", [2, 5]],
  [`${UCA}alternate=blanked`, "--a-b--", "ab", "end", [2, 5]],
  [HTML, "aBc", "BC", "end", [1, 3]],
])("under %s, %j holds %j (%s) at %j", (uri, text, part, where, offsets) => {
  expect(requireCollation(uri).find(text, part, where)).toEqual(offsets);
});
