/**
 * Runs that follow one another for one user, and that can all be taken back. So a program may take a short cut
 * in them, and say only at the end whether that was right.
 */
export class Batch {
  /** Undefined for the owner. */
  readonly user: string | undefined;
  private readonly assumptions: (() => boolean)[] = [];

  constructor(user: string | undefined) {
    this.user = user;
  }

  assume(assumption: () => boolean): void {
    this.assumptions.push(assumption);
  }

  /** If not, none of the runs may take effect. */
  isSound(): boolean {
    return this.assumptions.every((holds) => holds());
  }
}
