import { isDeepStrictEqual } from "node:util";
import { uriTerm } from "../index/terms.ts";
import type { TreeBuilder } from "../model/nodes/builder.ts";
import { identicalTrees } from "../model/nodes/identical.ts";
import { XNode } from "../model/nodes/node.ts";
import { checkUri, keepingProperties, type Metadata, NO_METADATA } from "./metadata.ts";
import type { Snapshot } from "./snapshot.ts";
import type { StoredDocument } from "./stored-block.ts";
import { UpdateBuilder, type PreparedUpdate } from "./update-builder.ts";

/** What to do when a URI already holds different content. */
export type ImportPolicy = "refuse" | "replace" | "skip";

export type ImportOutcome = "created" | "unchanged" | "replaced" | "skipped" | "refused" | "duplicate";

export type Version = Pick<StoredDocument, "node" | "metadata">;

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
    const node = (): XNode => new XNode(builder.table, root);
    let outcome: ImportOutcome | undefined;
    try {
      build(builder);
      outcome = importOutcome(old, { node, metadata }, this.policy);
    } finally {
      if (!isWritten(outcome)) builder.truncate(root);
    }
    this.uris.add(uri);
    if (isWritten(outcome)) {
      this.update.write(
        uri,
        key,
        old && metadata.properties === undefined ? keepingProperties(metadata, old.metadata) : metadata,
        node(),
        old,
      );
    }
    return outcome;
  }

  prepare(): PreparedUpdate | undefined {
    return this.update.hasChanges ? this.update.finish([]) : undefined;
  }
}

/** What importing a document would do, given the one that has its URI. */
export function importOutcome(
  old: Version | undefined,
  version: Version,
  policy: ImportPolicy,
): Exclude<ImportOutcome, "duplicate"> {
  if (old === undefined) return "created";
  const [stored, imported] = [old.node(), version.node()];
  if (!identicalTrees(stored.table, stored.row, imported.table, imported.row)) return OUTCOMES[policy];
  const relabelled = policy === "replace" && !hasLabels(old.metadata, version.metadata);
  return relabelled ? "replaced" : "unchanged";
}

/** A quality, values and properties count only where the import has any, as a plain file has none to give. */
function hasLabels(stored: Metadata, given: Metadata): boolean {
  return (Object.keys(given) as (keyof Metadata)[]).every(
    (facet) =>
      isDeepStrictEqual(given[facet], stored[facet]) ||
      (facet !== "collections" &&
        facet !== "permissions" &&
        isDeepStrictEqual(given[facet], NO_METADATA[facet])),
  );
}

export function isWritten(outcome: ImportOutcome | undefined): boolean {
  return outcome === "created" || outcome === "replaced";
}
