import type { Configuration } from "../../database/config/configuration.ts";
import { EMPTY_SNAPSHOT, type SnapshotRef } from "../../database/manifest.ts";
import { type Principal, principalOf } from "../../database/security/principal.ts";
import type { Snapshot } from "../../database/snapshot.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { RequestContext } from "../context.ts";
import { host } from "../host-calls.ts";
import { FolderNeeded } from "./interruptions.ts";

/** The snapshots that one request sees, and as whom. */
export class Snapshots {
  readonly context: RequestContext;
  /** Who the code runs as at the moment. */
  principal: Principal;
  /** The latest that it has heard of. */
  private newest: SnapshotRef;
  /** Since `newest`, the request itself has committed or waited. */
  private isBehind = false;

  constructor(context: RequestContext) {
    this.context = context;
    this.newest = context.pinned;
    this.principal = context.principal;
  }

  runAs<Result>(principal: Principal, action: () => Result): Result {
    const before = this.principal;
    this.principal = principal;
    try {
      return action();
    } finally {
      this.principal = before;
    }
  }

  principalOf(user: string | undefined, lent?: readonly string[]): Principal {
    return principalOf(this.configuration, user, lent);
  }

  /** For modules and configuration: it has all that the request has done, and seldom costs a call. */
  recent(database: string): Snapshot {
    return this.open(this.recentRef(), database);
  }

  get configuration(): Configuration {
    return this.context.reader.manifest(this.recentRef()).configuration;
  }

  open(at: SnapshotRef, database: string): Snapshot {
    return this.context.reader.snapshot(at, database);
  }

  latest(): SnapshotRef {
    this.isBehind = false;
    return (this.newest = (this.context.folderExists && host.snapshot(undefined)) || EMPTY_SNAPSHOT);
  }

  at(timestamp: number): SnapshotRef {
    const { position } = this.latest();
    if (timestamp > position) {
      throw new CoppiceError(
        "XDMP-NEWSTAMP",
        `The timestamp ${timestamp} is later than the last, ${position}`,
      );
    }
    const found = host.snapshot(timestamp);
    if (found) return found;
    throw new CoppiceError("XDMP-OLDSTAMP", `The timestamp ${timestamp} is no longer kept`);
  }

  private recentRef(): SnapshotRef {
    return this.isBehind ? this.latest() : this.newest;
  }

  fallBehind(): void {
    this.isBehind = true;
  }

  requireFolder(): void {
    if (!this.context.folderExists) throw new FolderNeeded();
  }
}
