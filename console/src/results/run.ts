import { signal } from "@preact/signals";
import type { Ending, QueryError } from "../api/query.ts";
import { ItemStore } from "./item-store.ts";

type Source = (onLines: (lines: string) => void, signal: AbortSignal) => Promise<Partial<Ending> | void>;

/** One run of a query or a job. It carries on while the user is on another page. */
export class Run {
  readonly store = new ItemStore();
  readonly startedAt = performance.now();
  readonly ending = signal<(Ending & { readonly isCancelled?: boolean }) | undefined>(undefined);
  /** Where the stored documents among its items are. */
  readonly database: string | undefined;
  private readonly controller = new AbortController();

  constructor(source: Source, database?: string) {
    const cancelling = this.controller.signal;
    this.database = database;
    void source(this.store.add, cancelling)
      .catch((error: QueryError) => (cancelling.aborted ? { isCancelled: true } : { error }))
      .then(
        (ending) => (this.ending.value = { milliseconds: performance.now() - this.startedAt, ...ending }),
      );
  }

  get isRunning(): boolean {
    return this.ending.value === undefined;
  }

  /** The server stops the work when its request is closed. */
  cancel(): void {
    this.controller.abort();
  }
}
