import { signal } from "@preact/signals";
import type { Item } from "../api/query.ts";

/** Beyond this many characters, items are counted but not kept. */
const ROOM = 256 * 1024 * 1024;

/** The items of one run, kept as the lines that came. Only those in sight are ever parsed. */
export class ItemStore {
  /** How many have come. */
  readonly count = signal(0);
  /** How many can be read. */
  kept = 0;
  private readonly blocks: { readonly first: number; readonly end: number; readonly lines: string }[] = [];
  private size = 0;

  readonly add = (lines: string): void => {
    let count = 0;
    for (let at = lines.indexOf("\n"); at >= 0; at = lines.indexOf("\n", at + 1)) count++;
    if (count > 0 && this.size < ROOM) {
      this.blocks.push({ first: this.kept, end: (this.kept += count), lines });
      this.size += lines.length;
    }
    this.count.value += count;
  };

  *items(from = 0, to = this.kept): Generator<Item> {
    for (const { first, end, lines } of this.blocks) {
      if (end <= from || first >= to) continue;
      const wanted = lines.split("\n", Math.min(end, to) - first).slice(Math.max(0, from - first));
      for (const line of wanted) yield JSON.parse(line) as Item;
    }
  }
}
