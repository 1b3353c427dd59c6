/** The list for small integers has at most about this many places for each key. */
const MAX_SPREAD = 8;
const FIRST_PLACES = 32;

/** Numbers keys from 0 in order of arrival. Small integers, which are common, are not hashed but index a list. */
export class Numbering<Key> {
  size = 0;
  /** -1 for an integer that is absent, or that came before the list was long enough. */
  private readonly listed: number[] = [];
  private readonly hashed = new Map<Key | number, number>();

  find(key: Key): number | undefined {
    const number = isIndex(key) && key < this.listed.length ? this.listed[key] : -1;
    return number >= 0 ? number : this.hashed.get(key);
  }

  /** A new key gets the next number. */
  numberOf(key: Key): number {
    const known = this.find(key);
    if (known !== undefined) return known;
    if (isIndex(key) && key < this.size * MAX_SPREAD + FIRST_PLACES) {
      while (this.listed.length <= key) this.listed.push(-1);
      this.listed[key] = this.size;
    } else this.hashed.set(key, this.size);
    return this.size++;
  }

  forEach(visit: (number: number, key: Key | number) => void): void {
    this.listed.forEach((number, key) => number >= 0 && visit(number, key));
    this.hashed.forEach(visit);
  }
}

function isIndex(key: unknown): key is number {
  return typeof key === "number" && key >= 0 && (key | 0) === key;
}
