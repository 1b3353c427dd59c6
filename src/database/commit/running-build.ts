import { inTurn } from "../../store/hosts.ts";
import type { BuildJob, BuildResult, Refusal } from "../build.ts";
import { requireDatabase, withDatabase } from "../config/configuration.ts";
import { indexesOf, keepingIndexes } from "../config/indexes.ts";
import { StagedSegment, type Staging } from "./staged-segment.ts";

/** The committer's side of the build of one column. It ends with `publish` or `abandon`. */
export class RunningBuild extends StagedSegment {
  readonly job: BuildJob;

  constructor(staging: Staging, job: Omit<BuildJob, "snapshot">) {
    super(staging, job.database, job.stands);
    this.job = { ...job, snapshot: this.pin.snapshot };
  }

  async publish(result: BuildResult): Promise<void> {
    const { database, stands } = this.job;
    if ("refusal" in result)
      return inTurn(this.log.store.hosts, () => this.withdraw(result.refusal)).finally(() => this.abandon());
    const column = { ...result.column, segment: this.segment, firstPart: 0 };
    await this.commit(
      () => ({ database, built: { stand: stands[0], column }, remove: [], deletions: [] }),
      result.parts,
    );
  }

  /** Takes the index out of the configuration, and leaves the reason there for whoever waits for it. */
  private async withdraw(refusal: Refusal): Promise<void> {
    if (this.isObsolete) return;
    const { configuration } = this.log.manifest;
    const { index } = this.job;
    const database = requireDatabase(configuration, this.job.database);
    const current = indexesOf(database).find(({ id }) => id === index);
    // The index may have been dropped meanwhile, or told to ignore what it refused.
    if (!current || (refusal.code === "XDMP-RANGEINDEX" && !current.rejectsInvalid)) return;
    const changed = withDatabase(configuration, {
      ...keepingIndexes(database, ({ id }) => id !== index),
      withdrawn: { ...database.withdrawn, [index]: refusal },
    });
    await this.log.configure(changed);
  }
}
