// What unwinds a statement without being an error. None is a CoppiceError, so no query can catch it.

/** The transaction at this depth has read what is no longer so, or must give way in a deadlock. */
export class Restart extends Error {
  readonly depth: number;
  readonly isDeadlock: boolean;

  constructor(depth: number, isDeadlock: boolean) {
    super();
    this.depth = depth;
    this.isDeadlock = isDeadlock;
  }
}

/** Thrown by xdmp:rollback. */
export class Rollback extends Error {}

/** A run that must stay undoable was about to commit an eval, or to let its tasks start. */
export class LastingEffect extends Error {}

/** The request began without a data folder, and now needs the host that comes with one. */
export class FolderNeeded extends Error {}

/** A script has declared a multi-statement transaction, which its client can keep open. */
export class KeepingNeeded extends Error {}
