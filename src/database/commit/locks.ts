import { shareElement } from "../../index/sorted.ts";

/** A hold on some documents: while it lasts, no other commit may write them. */
export interface Lock {
  readonly database: string;
  /** URI terms, ascending. */
  readonly keys: Float64Array;
  release(): void;
}

/** A lock's documents are granted all at once and in the order asked for, so locks never deadlock or starve. */
export class Locks {
  private readonly held = new Set<Lock>();
  private readonly waiting = new Map<Lock, () => void>();

  acquire(database: string, keys: Float64Array): Promise<Lock> {
    const lock: Lock = { database, keys, release: () => this.release(lock) };
    return new Promise((resolve) => {
      this.waiting.set(lock, () => resolve(lock));
      this.grant();
    });
  }

  /** Whether anyone but the holder of `own` has locked one of these documents. */
  blocks(database: string, keys: Float64Array, own: Lock | undefined): boolean {
    return [...this.held].some((lock) => lock !== own && covers(lock, database, keys));
  }

  private release(lock: Lock): void {
    if (this.held.delete(lock)) this.grant();
  }

  private grant(): void {
    const ahead = [...this.held];
    for (const [lock, wake] of this.waiting) {
      if (!ahead.some((other) => covers(other, lock.database, lock.keys))) {
        this.waiting.delete(lock);
        this.held.add(lock);
        wake();
      }
      ahead.push(lock);
    }
  }
}

function covers(lock: Lock, database: string, keys: Float64Array): boolean {
  return lock.database === database && shareElement(lock.keys, keys);
}
