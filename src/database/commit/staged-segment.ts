import { inTurn, type Leases } from "../../store/hosts.ts";
import type { BlobKey } from "../../store/store.ts";
import { type Change, hasStand } from "../manifest.ts";
import { blobsOf } from "../stand/layout.ts";
import type { CommitLog } from "./commit-log.ts";
import type { Pin } from "./pins.ts";

/** While a host holds it, no other touches these stands, or collects what is staged in the segment. */
export interface SegmentLease {
  readonly segment: number;
  readonly stands: readonly number[];
}

export interface Staging {
  readonly log: CommitLog;
  readonly leases: Leases<SegmentLease>;
  readonly onEnd: () => void;
}

/** A segment that an evaluator writes bit by bit from a pinned snapshot. It is garbage unless it is published. */
export class StagedSegment {
  protected readonly log: CommitLog;
  protected readonly pin: Pin;
  protected readonly segment: number;
  private readonly staging: Staging;
  private readonly source: { readonly database: string; readonly stand: number };
  private partCount = 0;
  private staged: Promise<void> = Promise.resolve();

  /** Call it in a turn. `stands` are those that it is made from. */
  constructor(staging: Staging, database: string, stands: readonly number[]) {
    const { log, leases } = staging;
    const segment = log.newSegment();
    this.log = log;
    this.staging = staging;
    this.pin = log.pin();
    this.segment = segment;
    this.source = { database, stand: stands[0] };
    leases.hold(segment, () => ({ segment, stands }));
  }

  /** Its database has been cleared or deleted meanwhile. */
  protected get isObsolete(): boolean {
    return !hasStand(this.log.manifest, this.source.database, this.source.stand);
  }

  /** Stores the next parts, so that the evaluator need not hold them. */
  stage(parts: readonly Uint8Array[]): Promise<void> {
    const { log, segment } = this;
    const blobs = blobsOf(segment, parts, this.partCount);
    this.partCount += parts.length;
    const keys = blobs.map(({ key }) => key);
    return (this.staged = log.store.withParts(parts, () =>
      log.append({ blobs, records: [log.garbage.stage(segment, keys)] }),
    ));
  }

  abandon(): void {
    this.end();
    // Parts still on their way to the store must land before they are removed.
    const discard = (): void => {
      this.log.garbage.discard(this.segment);
      this.staging.leases.release(this.segment);
    };
    this.staged.then(discard, discard);
  }

  /** The change is made in a turn, so from the latest state. */
  protected async commit(
    makeChange: () => Change,
    lastParts: readonly Uint8Array[],
    unused?: readonly BlobKey[],
  ): Promise<void> {
    const { log, segment } = this;
    const blobs = blobsOf(segment, lastParts, this.partCount);
    const publish = (): Promise<void> | void => {
      if (this.isObsolete) return this.abandon();
      const change = makeChange();
      this.staging.leases.release(segment);
      return log.append({ change, blobs, records: log.garbage.keep(segment), unused });
    };
    try {
      await log.store.withParts(lastParts, () => inTurn(log.store.hosts, publish));
    } finally {
      this.end();
    }
  }

  private end(): void {
    this.pin.release();
    this.staging.onEnd();
  }
}
