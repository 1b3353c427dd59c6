import { CoppiceError } from "../model/errors.ts";
import type { SnapshotRef } from "./manifest.ts";
import { PartStager } from "./part-stager.ts";
import type { DatabaseReader } from "./reader.ts";
import { addDocuments } from "./stand/build-column.ts";
import { ColumnWriter } from "./stand/column-writer.ts";
import type { ColumnShape } from "./stand/layout.ts";

/** To add a new index's column to a stand that was written before it. */
export interface BuildJob {
  readonly database: string;
  readonly snapshot: SnapshotRef;
  readonly stands: readonly [id: number];
  readonly index: string;
}

export type BuildResult =
  | { readonly column: ColumnShape; readonly parts: readonly Uint8Array[] }
  /** Why the index cannot be built over these documents. */
  | { readonly refusal: Refusal };

export interface Refusal {
  readonly code: string;
  readonly message: string;
}

export function runBuild(
  reader: DatabaseReader,
  job: BuildJob,
  stage: (parts: Uint8Array[]) => void,
): BuildResult {
  const snapshot = reader.snapshot(job.snapshot, job.database);
  const [state] = snapshot.states.filter(({ id }) => id === job.stands[0]);
  const [index] = snapshot.indexes.filter(({ id }) => id === job.index);
  const stager = new PartStager(stage);
  const writer = new ColumnWriter(index, stager.add);
  try {
    const options = { deleted: state.deleted, refuseInvalid: index.rejectsInvalid };
    addDocuments(writer.builder, reader.passOver(state), snapshot.extractor(index), options);
  } catch (error) {
    if (!(error instanceof CoppiceError) || error.code === "COPPICE-WRITE") throw error;
    return { refusal: { code: error.code, message: error.message } };
  }
  return { column: writer.finish(), parts: stager.parts };
}
