import { uncompressSync } from "lz4-napi";
import { describe, expect, test } from "vitest";
import { createRandom } from "../../bench/generate/random.ts";
import { GIANT_BYTES } from "../../src/model/garbage.ts";
import { lz4Bound, Lz4Writer } from "../../src/store/lz4-writer.ts";
import { sealJoined, unseal } from "../../src/store/seal.ts";

const random = createRandom(1);
const noise = (length: number) => Buffer.alloc(length).map(() => random.int(0, 255));
const same = (length: number) => Buffer.alloc(length, "ab");
const words = (count: number) =>
  Buffer.from(Array.from({ length: count }, () => random.int(0, 999).toString(3)).join(" "));
const LONG = 100_000;

describe("arrays that are compressed one after another", () => {
  test.each<[string, Uint8Array[]]>([
    ["repeats", [same(3 * LONG + 1)]],
    ["words", [words(LONG), words(9)]],
    [
      "a repeat that is too far back",
      [Buffer.concat([Buffer.from("-unique"), same(65_530), Buffer.from("unique"), same(20)])],
    ],
    ["noise", [noise(2 * LONG + 7)]],
    ["noise between repeats", [same(LONG), noise(LONG), same(99), noise(3)]],
    ["empty and short arrays", [same(0), noise(1), same(LONG), same(0), same(12), same(13)]],
    [
      "literals of each length",
      [same(LONG), ...Array.from({ length: 600 }, (_, length) => [noise(length), same(length)]).flat()],
    ],
  ])("read back as one: %s", (_, arrays) => {
    const whole = Buffer.concat(arrays);
    const room = Buffer.alloc(4 + lz4Bound(whole.length));
    const writer = new Lz4Writer(room.subarray(room.writeUInt32LE(whole.length)));
    for (const bytes of arrays) writer.add(bytes);
    expect(uncompressSync(room.subarray(0, 4 + writer.finish())).equals(whole)).toBe(true);
  });

  test("are sealed small if they repeat, and unsealed whole", () => {
    const half = same(GIANT_BYTES / 2);
    const sealed = sealJoined([half, half], GIANT_BYTES);
    expect(sealed.length).toBeLessThan(GIANT_BYTES / 100);
    expect(unseal(sealed, "it").equals(Buffer.concat([half, half]))).toBe(true);
  });

  test("read back when one turn seals more than lz4-napi may hold", () => {
    const arrays = [words(999), same(2 ** 20), noise(5)];
    const whole = Buffer.concat(arrays);
    const sealed = Array.from({ length: GIANT_BYTES / 2 ** 20 + 1 }, () => sealJoined(arrays, whole.length));
    expect(unseal(sealed[sealed.length - 1], "it").equals(whole)).toBe(true);
  });
});
