// LMDB 3.5 has a race. Opening a store resets the shared id of its last transaction to the one read
// a moment before, with no lock. If another process commits in that moment, its next commit starts
// from the older state, and the one between is lost. So opening and writing exclude each other.
// The lock is the writer's lock of a second, empty store, because that is freed when its holder dies.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { ABORT, open, type RootDatabase } from "lmdb";

/** One for each folder, since a process that took the lock twice would wait for itself. */
const locks = new Map<string, OpeningLock>();

export class OpeningLock {
  private readonly file: string;
  private readonly empty: RootDatabase;
  private users = 0;
  private isHeld = false;
  private lastWrite: Promise<unknown> = Promise.resolve();

  /** Call `close` when done with it. */
  static of(folder: string): OpeningLock {
    const file = join(realpathSync(folder), "opening.mdb");
    const lock = locks.get(file) ?? new OpeningLock(file);
    lock.users++;
    return lock;
  }

  private constructor(file: string) {
    this.file = file;
    this.empty = open({ path: file, noSubdir: true, maxReaders: 1024, overlappingSync: false });
    locks.set(file, this);
  }

  during<Result>(work: () => Result): Result {
    if (this.isHeld) return work();
    let result!: Result;
    this.empty.transactionSync(() => ((result = work()), ABORT));
    return result;
  }

  /** Holds the lock until the write has settled. */
  duringWrite<Result>(write: () => Promise<Result>): Promise<Result> {
    const written = this.lastWrite.then(async () => {
      let result!: Result;
      this.isHeld = true;
      try {
        await this.empty.transactionSync(async () => ((result = await write()), ABORT));
      } finally {
        this.isHeld = false;
      }
      return result;
    });
    this.lastWrite = written.catch(() => {});
    return written;
  }

  async close(): Promise<void> {
    await this.lastWrite;
    if (--this.users > 0) return;
    locks.delete(this.file);
    await this.empty.close();
  }
}
