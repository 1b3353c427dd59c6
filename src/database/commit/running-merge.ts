import { members } from "../../index/bitmap.ts";
import { hasStand, standsOf, type Change, type Deletion, type StandState } from "../manifest.ts";
import type { MergeJob, MergeResult } from "../merge.ts";
import type { CommitLog } from "./commit-log.ts";
import type { History } from "./history.ts";
import { weightOf } from "./merge-policy.ts";
import { StagedSegment } from "./staged-segment.ts";

/** The committer's side of a merge that an evaluator runs. It ends with `publish` or `abandon`. */
export class RunningMerge extends StagedSegment {
  readonly job: MergeJob;
  readonly weight: number;
  private readonly history: History;

  constructor(
    log: CommitLog,
    history: History,
    database: string,
    inputs: readonly StandState[],
    onEnd: () => void,
  ) {
    super(log, onEnd);
    this.history = history;
    this.job = { database, snapshot: this.pin.snapshot, stands: inputs.map((stand) => stand.id) };
    this.weight = weightOf(inputs);
  }

  async publish(result: MergeResult): Promise<void> {
    const { log, segment } = this;
    const { database, stands } = this.job;
    // The database was cleared or deleted meanwhile.
    if (!hasStand(log.manifest, database, stands[0])) return this.abandon();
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
    await this.commit(change, result.parts, result.unused);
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
}
