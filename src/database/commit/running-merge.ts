import { members } from "../../index/bitmap.ts";
import { standsOf, type Change, type Deletion, type StandState } from "../manifest.ts";
import type { MergeJob, MergeResult } from "../merge.ts";
import { blobsOf } from "../stand/layout.ts";
import type { CommitLog, Pin } from "./commit-log.ts";
import type { History } from "./history.ts";
import { weightOf } from "./merge-policy.ts";

/** The committer's side of a merge that an evaluator runs. It ends with `publish` or `abandon`. */
export class RunningMerge {
  readonly job: MergeJob;
  readonly weight: number;
  private readonly log: CommitLog;
  private readonly history: History;
  private readonly onEnd: () => void;
  private readonly pin: Pin;
  private readonly segment: number;
  private partCount = 0;

  constructor(
    log: CommitLog,
    history: History,
    database: string,
    inputs: readonly StandState[],
    onEnd: () => void,
  ) {
    this.log = log;
    this.history = history;
    this.onEnd = onEnd;
    this.pin = log.pin();
    this.segment = log.newSegment();
    this.job = { database, snapshot: this.pin.snapshot, stands: inputs.map((stand) => stand.id) };
    this.weight = weightOf(inputs);
  }

  /** Stores the next parts of the new stand, so that the evaluator need not hold them. */
  stage(parts: readonly Uint8Array[]): Promise<void> {
    const blobs = blobsOf(this.segment, parts, this.partCount);
    this.partCount += parts.length;
    const keys = blobs.map(({ key }) => key);
    return this.log.append({ blobs, records: [this.log.garbage.stage(this.segment, keys)] });
  }

  async publish(result: MergeResult): Promise<void> {
    const { log, segment } = this;
    const { database, stands } = this.job;
    stands.forEach((from, index) => {
      this.history.recordMove(from, {
        position: log.nextPosition,
        stand: segment,
        numbers: result.numbers[index],
      });
    });
    const add = result.shape && { ...result.shape, id: segment };
    const change: Change = {
      database,
      add,
      before: stands[0],
      remove: stands,
      deletions: this.deletionsToCarry(),
    };
    const blobs = blobsOf(segment, result.parts, this.partCount);
    try {
      await log.append({ change, blobs, records: log.garbage.keep(segment), unused: result.unused });
    } finally {
      this.end();
    }
  }

  abandon(): void {
    this.end();
    // Parts still on their way to the store must land before they are removed.
    const discard = (): void => this.log.garbage.discard(this.segment);
    this.log.flushed().then(discard, discard);
  }

  /** Those made while the merge ran, and those in the blocks that it kept. */
  private deletionsToCarry(): Deletion[] {
    const { database, stands } = this.job;
    return standsOf(this.log.manifest, database)
      .flatMap(({ id, deleted }) =>
        deleted && stands.includes(id) ? { stand: id, documents: members(deleted) } : [],
      )
      .map((deletion) => this.history.follow(deletion))
      .filter((deletion) => deletion.documents.length > 0);
  }

  private end(): void {
    this.pin.release();
    this.onEnd();
  }
}
