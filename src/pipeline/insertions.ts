import {
  Import,
  type ImportOutcome,
  importOutcome,
  type ImportPolicy,
  type Version,
} from "../database/import.ts";
import { checkUri } from "../database/metadata.ts";
import type { Snapshot } from "../database/snapshot.ts";
import type { PreparedUpdate } from "../database/update-builder.ts";

/** The documents that several runs of a pipeline insert, on their way to one commit. */
export class Insertions {
  private readonly snapshot: Snapshot;
  private readonly policy: ImportPolicy;
  /** Those of the runs that succeeded, and those of the current one. */
  private readonly kept = new Map<string, Version>();
  private readonly current = new Map<string, Version>();

  constructor(snapshot: Snapshot, policy: ImportPolicy) {
    this.snapshot = snapshot;
    this.policy = policy;
  }

  add(uri: string, version: Version): Exclude<ImportOutcome, "duplicate"> {
    checkUri(uri);
    const outcome = importOutcome(
      this.current.get(uri) ?? this.kept.get(uri) ?? this.snapshot.find(uri),
      version,
      this.policy,
    );
    if (outcome === "created" || outcome === "replaced") this.current.set(uri, version);
    return outcome;
  }

  /** A run that failed inserts nothing. */
  endRun(succeeded: boolean): void {
    if (succeeded) for (const [uri, version] of this.current) this.kept.set(uri, version);
    this.current.clear();
  }

  prepare(): PreparedUpdate | undefined {
    const batch = new Import(this.snapshot, this.policy);
    for (const [uri, version] of this.kept) {
      const { table, row } = version.node();
      batch.add(uri, version.metadata, (builder) => builder.copyRows(table, row, table.end(row)));
    }
    return batch.prepare();
  }
}
