import type { Hosts } from "../../store/hosts.ts";
import type { SnapshotRef } from "../manifest.ts";

/** Keeps the blobs of a snapshot from being deleted. */
export interface Pin {
  readonly snapshot: SnapshotRef;
  release(): void;
}

interface Report {
  readonly used: number;
  /** It never falls, so an old report errs on the safe side. */
  readonly kept: number;
}

/** The snapshots in use. A host also keeps those that others use, since a task may ask for its caller's timestamp. */
export class Pins {
  private readonly pins = new Set<Pin>();
  private readonly latest: () => number;
  private readonly others: () => (Report | undefined)[];
  private kept: number;

  constructor(hosts: Hosts, latest: () => number) {
    this.latest = latest;
    this.kept = latest();
    this.others = hosts.reports("pins", () => ({ used: this.oldestUsed, kept: this.oldestKept }));
  }

  /** No snapshot that an update on this host uses, or will, is older than this position. */
  get oldestUsed(): number {
    let oldest = this.latest();
    for (const pin of this.pins) oldest = Math.min(oldest, pin.snapshot.position);
    return oldest;
  }

  /** This host pins nothing older. */
  get oldestKept(): number {
    const used = this.others().map((report) => report?.used ?? Infinity);
    return (this.kept = Math.max(this.kept, Math.min(this.oldestUsed, ...used)));
  }

  /** A host that has not reported yet may need anything. */
  get oldestKeptAnywhere(): number {
    return Math.min(this.oldestKept, ...this.others().map((report) => report?.kept ?? 0));
  }

  add(snapshot: SnapshotRef): Pin {
    const pin: Pin = { snapshot, release: () => void this.pins.delete(pin) };
    this.pins.add(pin);
    return pin;
  }
}
