const SLOTS = 4096;

interface Spelled {
  /** In UTF-8. */
  readonly spelling: Uint8Array;
}

/** Whether the spelling comes at `at`. It never reads past a byte that differs, such as the input's final zero. */
export function spelledAt(spelling: Uint8Array, bytes: Uint8Array, at: number): boolean {
  for (let index = 0; index < spelling.length; index++) {
    if (bytes[at + index] !== spelling[index]) return false;
  }
  return true;
}

/** Finds the one entry for a name from its bytes, usually without making a string. */
export class SpellingCache<Entry extends Spelled> {
  // A slot holds one entry and a collision falls back on the map, so no choice of names can make a chain.
  private readonly slots = new Array<Entry | undefined>(SLOTS).fill(undefined);
  private readonly entries = new Map<string, Entry>();
  private readonly create: (text: string) => Entry;

  constructor(create: (text: string) => Entry) {
    this.create = create;
  }

  /** The bytes must be valid UTF-8. */
  find(bytes: Buffer, start: number, end: number): Entry {
    let hash = 0;
    for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + bytes[at]) | 0;
    const slot = hash & (SLOTS - 1);
    const entry = this.slots[slot];
    if (entry?.spelling.length === end - start && spelledAt(entry.spelling, bytes, start)) return entry;
    return (this.slots[slot] = this.get(bytes.toString(undefined, start, end)));
  }

  get(text: string): Entry {
    let entry = this.entries.get(text);
    if (entry === undefined) this.entries.set(text, (entry = this.create(text)));
    return entry;
  }
}
