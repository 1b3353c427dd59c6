import { describe, expect, test } from "vitest";
import { createRandom } from "../../bench/generate/random.ts";
import { sealJoined, unseal } from "../../src/store/seal.ts";

const random = createRandom(1);
const noise = (length: number) => Buffer.alloc(length).map(() => random.int(0, 255));
const same = (length: number) => Buffer.alloc(length, "ab");
const MEGABYTE = 2 ** 20;

describe("a large value that is compressed in pieces", () => {
  test.each<[string, Uint8Array[]]>([
    ["repeats", [same(3 * MEGABYTE + 1)]],
    ["noise", [noise(2 * MEGABYTE + 7)]],
    ["noise between repeats", [same(MEGABYTE), noise(MEGABYTE), same(99), noise(3)]],
    ["empty and short arrays", [same(0), noise(1), same(MEGABYTE), same(0), same(12), same(13)]],
    ["literals of each length", [same(MEGABYTE), ...Array.from({ length: 600 }, (_, length) => [noise(length), same(length)]).flat()]],
  ])("reads back as one: %s", (_, arrays) => {
    const whole = Buffer.concat(arrays);
    expect(unseal(sealJoined(arrays, whole.length), "it").equals(whole)).toBe(true);
  });

  test("is small if it repeats", () => {
    expect(sealJoined([same(3 * MEGABYTE)], 3 * MEGABYTE).length).toBeLessThan(20_000);
  });
});
