import { members } from "../../index/bitmap.ts";
import { standsOf, type Change, type Deletion, type StandState } from "../manifest.ts";
import type { MergeJob, MergeResult } from "../merge.ts";
import type { History } from "./history.ts";
import { weightOf } from "./merge-policy.ts";
import { StagedSegment, type Staging } from "./staged-segment.ts";

/** The committer's side of a merge that an evaluator runs. It ends with `publish` or `abandon`. */
export class RunningMerge extends StagedSegment {
  readonly job: MergeJob;
  readonly weight: number;
  private readonly history: History;

  constructor(
    staging: Staging,
    history: History,
    database: string,
    inputs: readonly StandState[],
    purges: boolean,
  ) {
    const stands = inputs.map((stand) => stand.id);
    super(staging, database, stands);
    this.history = history;
    this.job = { database, snapshot: this.pin.snapshot, stands, purges };
    this.weight = weightOf(inputs);
  }

  publish(result: MergeResult): Promise<void> {
    return this.commit(() => this.replaceInputs(result), result.parts, result.unused);
  }

  private replaceInputs(result: MergeResult): Change {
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
    return {
      database,
      add,
      before: stands[0],
      remove: stands,
      deletions: this.deletionsToCarry(),
    };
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
