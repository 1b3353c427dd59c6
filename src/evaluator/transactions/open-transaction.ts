import { type Claim, claimOf } from "../../database/commit/locks.ts";
import type { SnapshotRef } from "../../database/manifest.ts";
import { PrivateStands } from "../../database/private-stands.ts";
import type { Snapshot } from "../../database/snapshot.ts";
import { Transaction, type TransactionKind } from "../../database/transaction.ts";
import type { PreparedUpdate } from "../../database/update-builder.ts";
import { noFolderError } from "../../host/data-folder.ts";
import type { EvalCommit } from "../../host/party.ts";
import { uriTerm } from "../../index/terms.ts";
import { CoppiceError } from "../../model/errors.ts";
import { host } from "../host-calls.ts";
import { Restart } from "./interruptions.ts";
import type { Snapshots } from "./snapshots.ts";

interface Placement {
  readonly database: string;
  /** The transaction of the statement that called the eval. */
  readonly outer: OpenTransaction | undefined;
  /** By default, the latest snapshot at the first read. */
  readonly at: SnapshotRef | undefined;
}

/** One run of a transaction, from its first statement until it is ready to commit. */
export class OpenTransaction {
  readonly database: string;
  readonly outer: OpenTransaction | undefined;
  readonly depth: number;
  /** The statement that is running. */
  statement: Transaction;
  /** Absent until something asks for it. */
  id: string | undefined;
  isExplicit: boolean;
  commitsAfterStatement = false;
  /** How many of its evals have committed, and how many HTTP requests it has made. */
  effects = 0;
  holdsLocks = false;
  /** The error of a pre-commit trigger. What fired it has been kept, so the transaction can only roll back. */
  veto: { readonly error: unknown } | undefined;
  private readonly snapshots: Snapshots;
  private readonly written = new PrivateStands();
  private readonly locked = new Set<string>();
  private at: SnapshotRef | undefined;

  constructor(
    snapshots: Snapshots,
    { database, outer, at }: Placement,
    mode: TransactionKind & { readonly explicitCommit?: boolean },
  ) {
    this.snapshots = snapshots;
    this.database = database;
    this.outer = outer;
    this.depth = outer ? outer.depth + 1 : 0;
    this.at = at;
    this.isExplicit = mode.explicitCommit ?? false;
    this.statement = new Transaction(() => this.openSnapshot(), mode, snapshots);
  }

  get isUpdate(): boolean {
    return this.statement.isUpdate;
  }

  get hasChanges(): boolean {
    return !this.written.isEmpty || this.statement.hasChanges;
  }

  /** What the running statement has read, and all that is written or locked. */
  get claim(): Claim {
    return claimOf(this.database, this.statement.reads.keys(), this.ownUris().map(uriTerm));
  }

  /** Drops what the running statement has done, unless `keepStatement` has kept it. */
  beginStatement(): void {
    const { isUpdate } = this;
    if (isUpdate) this.at = undefined;
    this.statement = new Transaction(() => this.openSnapshot(), { update: isUpdate }, this.snapshots);
  }

  /** Locks what the statement read and wrote, and shows its updates to the statements after it. */
  keepStatement(): void {
    if (!this.isUpdate) return;
    const { statement } = this;
    const uris = statement.changedUris();
    this.lock(claimOf(this.database, statement.reads.keys(), uris.map(uriTerm)));
    const update = statement.prepare();
    if (update) this.written.add(update, uris, this.snapshots.recent(this.database));
  }

  lockForUpdate(uri: string): void {
    this.statement.requireUpdate(uri);
    if (this.locked.has(uri)) return;
    this.checkOuterLets([uri]);
    this.locked.add(uri);
    this.lock(claimOf(this.database, [], [uriTerm(uri)]));
  }

  /** A query must not see what it waits for, so it can no longer put off taking its snapshot. */
  beforeWaiting(): void {
    if (!this.isUpdate) this.at ??= this.snapshots.latest();
    this.outer?.beforeWaiting();
  }

  /**
   * After a wait, an update reads on from the latest snapshot, or restarts if what it has read has changed.
   * A restart would repeat its evals' commits, so after one of those it is put off until there is something to write.
   */
  catchUp(): void {
    if (!this.isUpdate) return;
    const { statement, database, at } = this;
    if (!at || !statement.hasRead) return void (this.at = undefined);
    const { snapshot, written } = host.changes({ database, position: at.position });
    if (snapshot.position === at.position) return;
    this.at = snapshot;
    statement.moveTo(this.openSnapshot(), written);
    if (this.effects === 0) this.requireCurrent();
  }

  /** Nothing if it has written nothing. */
  prepare(): PreparedUpdate | undefined {
    if (this.veto) throw this.veto.error;
    if (!this.hasChanges) return undefined;
    this.requireCurrent();
    const { keepUpdate } = this.snapshots.context;
    if (this.written.isEmpty)
      return keepUpdate && !this.outer ? void keepUpdate(this.statement) : this.statement.prepare();
    this.keepStatement();
    return this.written.prepare(this.snapshots.open(this.snapshots.latest(), this.database));
  }

  /** Commits an eval's update. The transactions around it read on as if they had written it themselves. */
  commitWithin(request: EvalCommit): boolean {
    const uris = [...this.written.uris, ...this.statement.changedUris()];
    this.snapshots.requireFolder();
    this.checkOuterLets(uris);
    this.outer?.beforeWaiting();
    // This is the last moment at which they can restart without repeating anything.
    for (const outer of this.outers()) if (outer.effects === 0) outer.catchUp();
    if (!host.commit(request)) return false;
    this.snapshots.fallBehind();
    for (const outer of this.outers()) {
      outer.effects++;
      if (outer.statement.keepsReads && outer.database === this.database)
        outer.statement.reads.supersede(uris);
    }
    return true;
  }

  /** Before something that no restart undoes. This is the last moment at which to restart without repeating it. */
  countEffect(): void {
    const affected = [this, ...this.outers()];
    for (const transaction of affected) if (transaction.effects === 0) transaction.catchUp();
    for (const transaction of affected) transaction.effects++;
  }

  *outers(): Generator<OpenTransaction> {
    for (let { outer } = this; outer; outer = outer.outer) yield outer;
  }

  private lock(claim: Claim): void {
    this.snapshots.requireFolder();
    this.holdsLocks = true;
    host.lock({ claim, depth: this.depth });
    this.catchUp();
    this.requireCurrent();
  }

  private requireCurrent(): void {
    if (this.statement.reads.isOutdated) throw new Restart(this.depth, false);
  }

  private ownUris(): string[] {
    return [...this.written.uris, ...this.locked, ...this.statement.changedUris()];
  }

  private checkOuterLets(uris: readonly string[]): void {
    for (const { database, written, locked, statement } of this.outers()) {
      if (database !== this.database) continue;
      const taken = uris.find((uri) => written.uris.has(uri) || locked.has(uri) || statement.changes(uri));
      if (taken === undefined) continue;
      throw new CoppiceError(
        "XDMP-DEADLOCK",
        `An eval cannot update ${JSON.stringify(taken)}, which its caller has locked or changed. Use the isolation same-statement`,
      );
    }
  }

  private openSnapshot(): Snapshot {
    const { folder, folderExists } = this.snapshots.context;
    if (!folderExists && !this.isUpdate) throw noFolderError(folder);
    this.at ??= this.snapshots.latest();
    return this.written.layOver(this.snapshots.open(this.at, this.database));
  }
}
