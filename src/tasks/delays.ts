import { MAX_TIMER_MILLISECONDS } from "../pool/evaluator-process.ts";
import type { QueueNews } from "./edit.ts";
import type { TaskQueue } from "./queue.ts";

const GROUPS_TO_A_COMMIT = 64;

/** Moves delayed tasks into the queue when they are due. */
export class Delays {
  private readonly queue: TaskQueue;
  private readonly onError: (error: Error) => void;
  private timer: NodeJS.Timeout | undefined;
  /** Nothing is due before this. */
  private due = Infinity;
  private stopped = false;

  constructor(queue: TaskQueue, onError: (error: Error) => void) {
    this.queue = queue;
    this.onError = onError;
    this.lookAhead();
  }

  /** Call it when an edit is durable. */
  notice({ added }: QueueNews): void {
    for (const { due } of added) this.wakeAt(due);
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private lookAhead(): void {
    this.due = Infinity;
    if (this.stopped) return;
    const [first] = this.queue.delayed();
    this.wakeAt(first?.header.due);
  }

  private wakeAt(due: number = Infinity): void {
    if (this.stopped || due >= this.due) return;
    this.due = due;
    clearTimeout(this.timer);
    const wait = Math.min(Math.max(due - Date.now(), 0), MAX_TIMER_MILLISECONDS);
    this.timer = setTimeout(() => void this.admitDue().catch(this.onError), wait).unref();
  }

  private async admitDue(): Promise<void> {
    this.due = -Infinity;
    await this.queue.commit((edit) => {
      for (const group of this.queue.delayed()) {
        if (edit.added.length >= GROUPS_TO_A_COMMIT || Number(group.header.due) > Date.now()) break;
        edit.admit(group);
      }
    });
    this.lookAhead();
  }
}
