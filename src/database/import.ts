import { isDeepStrictEqual } from "node:util";
import { uriTerm } from "../index/terms.ts";
import type { TreeBuilder } from "../model/nodes/builder.ts";
import { identicalTrees } from "../model/nodes/identical.ts";
import { checkUri, keepingProperties, type Metadata } from "./metadata.ts";
import type { Snapshot } from "./snapshot.ts";
import type { StoredDocument } from "./stored-block.ts";
import { UpdateBuilder, type PreparedUpdate } from "./update-builder.ts";

/** What to do when a URI already holds different content. */
export type ImportPolicy = "refuse" | "replace" | "skip";

export type ImportOutcome = "created" | "unchanged" | "replaced" | "skipped" | "refused" | "duplicate";

const OUTCOMES = { refuse: "refused", replace: "replaced", skip: "skipped" } as const;

/** One commit of a bulk load. Documents are parsed straight into the blocks of its stand. */
export class Import {
  private readonly snapshot: Snapshot;
  private readonly policy: ImportPolicy;
  private readonly update: UpdateBuilder;
  private readonly uris = new Set<string>();

  constructor(snapshot: Snapshot, policy: ImportPolicy) {
    this.snapshot = snapshot;
    this.policy = policy;
    this.update = new UpdateBuilder(snapshot);
  }

  /** `build` appends one document. If this throws, nothing is added, and the batch can go on. */
  add(uri: string, metadata: Metadata, build: (builder: TreeBuilder) => void): ImportOutcome {
    checkUri(uri);
    const key = uriTerm(uri);
    if (this.uris.has(uri)) return "duplicate";
    const old = this.snapshot.find(uri, key);
    const { builder } = this.update;
    const root = builder.table.rowCount;
    let outcome: ImportOutcome | undefined;
    try {
      build(builder);
      outcome = old === undefined ? "created" : this.outcomeOver(old, metadata, root);
    } finally {
      if (!isWritten(outcome)) builder.truncate(root);
    }
    this.uris.add(uri);
    if (isWritten(outcome)) {
      this.update.write(uri, key, old ? keepingProperties(metadata, old.metadata) : metadata, root, old);
    }
    return outcome;
  }

  prepare(): PreparedUpdate | undefined {
    return this.update.hasChanges ? this.update.finish([]) : undefined;
  }

  private outcomeOver(old: StoredDocument, metadata: Metadata, root: number): ImportOutcome {
    const stored = old.node();
    if (!identicalTrees(stored.table, stored.row, this.update.builder.table, root))
      return OUTCOMES[this.policy];
    const relabelled =
      this.policy === "replace" && !isDeepStrictEqual(labelsOf(metadata), labelsOf(old.metadata));
    return relabelled ? "replaced" : "unchanged";
  }
}

function labelsOf({ collections, permissions }: Metadata): unknown {
  return { collections, permissions };
}

function isWritten(outcome: ImportOutcome | undefined): boolean {
  return outcome === "created" || outcome === "replaced";
}
