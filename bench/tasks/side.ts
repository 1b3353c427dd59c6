/** One product's queue, open in this process. */
export interface Side {
  /** Adds empty tasks in bulk, and resolves to how many were run once all are done and recorded as such. */
  runInBulk(count: number): Promise<number>;
  /** Adds one task durably, while nothing runs tasks. */
  addOne(): Promise<unknown>;
  queued(): Promise<number>;
  close(): Promise<void>;
}

export const CALLERS = 16;
