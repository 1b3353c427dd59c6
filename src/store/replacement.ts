// LMDB never shrinks its file, so a smaller copy takes its place. All of this needs the opening lock.
import { chmodSync, chownSync, realpathSync, renameSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { lockOf, storeFile, syncPath } from "./folder.ts";

export class Replacement {
  /** Where the copy is to be written. */
  readonly path: string;
  private readonly original: string;
  private readonly lockFile: string;

  constructor(folder: string) {
    // It may be a link to another disk.
    this.original = realpathSync(storeFile(folder));
    this.path = `${this.original}.new`;
    this.lockFile = lockOf(storeFile(folder));
  }

  discard(): void {
    for (const file of [this.path, lockOf(this.path)]) rmSync(file, { force: true });
  }

  /** Call it once the copy is written. */
  finish(): void {
    rmSync(lockOf(this.path));
    this.matchOriginal(this.path);
    syncPath(this.path);
  }

  /** Processes that have the original open keep its lock file too, which must never serve both. */
  install(reopen: () => void): void {
    rmSync(this.lockFile);
    renameSync(this.path, this.original);
    syncPath(dirname(this.original));
    reopen();
    this.matchOriginal(this.lockFile);
  }

  /** An administrator may compact the folder of a service's user. */
  private matchOriginal(file: string): void {
    const { mode, uid, gid } = statSync(this.original);
    chmodSync(file, mode);
    if (process.getuid?.() === 0) chownSync(file, uid, gid);
  }
}
