/** Ends a run whose program finds that its short cut will not do. It is no CoppiceError, so nothing can catch it. */
export class SeriesSpoilt extends Error {}

/**
 * Runs that one user makes in a row, and that can all be taken back. So a program may take a short cut
 * in them, and say only at the end whether that was right.
 */
export class Series {
  /** Undefined for the owner. */
  readonly user: string | undefined;
  private readonly conclusions: (() => boolean)[] = [];

  constructor(user: string | undefined) {
    this.user = user;
  }

  atEnd(conclusion: () => boolean): void {
    this.conclusions.push(conclusion);
  }

  /** False if none of the runs may take effect. */
  conclude(): boolean {
    return this.conclusions.map((conclusion) => conclusion()).every(Boolean);
  }
}
