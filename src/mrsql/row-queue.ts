import { EventEmitter, once } from "node:events";
import type { Chunk } from "./protocol.ts";

/** The source waits while this much is unread. */
const FULL_BYTES = 2 ** 20;
/** Each handover has a cost, so the reader waits a moment for this much. */
const WORTHWHILE_BYTES = 2 ** 17;
const PATIENCE_MILLISECONDS = 20;

/** Lets a source run ahead of `map`, but not far. Waiting ends in an error when the signal aborts. */
export class RowQueue {
  private readonly events = new EventEmitter().setMaxListeners(0);
  private readonly signal: AbortSignal;
  private chunks: Chunk[] = [];
  private bytes = 0;
  private hasEnded = false;
  private isOverdue = false;
  private patience: NodeJS.Timeout | undefined;

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  async send(chunk: Chunk): Promise<void> {
    this.signal.throwIfAborted();
    this.chunks.push(chunk);
    this.bytes += chunk.data.length;
    this.patience ??= setTimeout(() => {
      this.isOverdue = true;
      this.events.emit("ready");
    }, PATIENCE_MILLISECONDS);
    if (this.isReady) this.events.emit("ready");
    if (this.bytes >= FULL_BYTES) await once(this.events, "taken", { signal: this.signal });
  }

  end(): void {
    this.hasEnded = true;
    this.events.emit("ready");
  }

  /** Resolves to no chunks at the end. */
  async take(): Promise<Chunk[]> {
    if (!this.isReady) await once(this.events, "ready", { signal: this.signal });
    const { chunks } = this;
    clearTimeout(this.patience);
    this.chunks = [];
    this.bytes = 0;
    this.isOverdue = false;
    this.patience = undefined;
    this.events.emit("taken");
    return chunks;
  }

  private get isReady(): boolean {
    return this.hasEnded || this.isOverdue || this.bytes >= WORTHWHILE_BYTES;
  }
}
