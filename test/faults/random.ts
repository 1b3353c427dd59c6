import { createHash } from "node:crypto";

/** Choices that follow from a seed. Each part of a run has its own, so that timing elsewhere does not shift them. */
export class Random {
  private readonly seed: string;
  private drawn = 0;

  constructor(seed: string | number) {
    this.seed = String(seed);
  }

  for(part: string | number): Random {
    return new Random(`${this.seed}/${part}`);
  }

  /** Letters and digits that do not compress. */
  text(length: number): string {
    return this.bytes(Math.ceil(length / 2)).toString("hex");
  }

  below(bound: number): number {
    return this.bytes(6).readUIntLE(0, 6) % bound;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** A key, as often as its weight says. */
  weighted<Key extends string>(weights: Record<Key, number>): Key {
    return this.pick((Object.keys(weights) as Key[]).flatMap((key) => Array<Key>(weights[key]).fill(key)));
  }

  private bytes(outputLength: number): Buffer {
    return createHash("shake256", { outputLength }).update(`${this.seed}#${this.drawn++}`).digest();
  }
}
