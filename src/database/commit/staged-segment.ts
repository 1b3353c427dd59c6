import type { BlobKey } from "../../store/store.ts";
import type { Change } from "../manifest.ts";
import { blobsOf } from "../stand/layout.ts";
import type { CommitLog, Pin } from "./commit-log.ts";

/** A segment that an evaluator writes bit by bit from a pinned snapshot. It is garbage unless it is published. */
export class StagedSegment {
  protected readonly log: CommitLog;
  protected readonly pin: Pin;
  protected readonly segment: number;
  private readonly onEnd: () => void;
  private partCount = 0;

  constructor(log: CommitLog, onEnd: () => void) {
    this.log = log;
    this.onEnd = onEnd;
    this.pin = log.pin();
    this.segment = log.newSegment();
  }

  /** Stores the next parts, so that the evaluator need not hold them. */
  stage(parts: readonly Uint8Array[]): Promise<void> {
    const blobs = blobsOf(this.segment, parts, this.partCount);
    this.partCount += parts.length;
    const keys = blobs.map(({ key }) => key);
    return this.log.append({ blobs, records: [this.log.garbage.stage(this.segment, keys)] });
  }

  abandon(): void {
    this.end();
    // Parts still on their way to the store must land before they are removed.
    const discard = (): void => this.log.garbage.discard(this.segment);
    this.log.flushed().then(discard, discard);
  }

  protected async commit(
    change: Change,
    lastParts: readonly Uint8Array[],
    unused?: readonly BlobKey[],
  ): Promise<void> {
    const blobs = blobsOf(this.segment, lastParts, this.partCount);
    try {
      await this.log.append({ change, blobs, records: this.log.garbage.keep(this.segment), unused });
    } finally {
      this.end();
    }
  }

  private end(): void {
    this.pin.release();
    this.onEnd();
  }
}
