// A statement that releases spawns before it commits keeps a ledger of them, so that a rerun finds
// them instead of queueing them again. The results of those that it may wait for are kept beside it.
import type { PortableSequence } from "../model/portable.ts";
import type { ErrorReport } from "../pool/error-report.ts";
import { seal, unseal } from "../store/seal.ts";
import type { RecordChange, RecordKey, StoredRecord, StoreReader } from "../store/store.ts";
import { jsonRecord, removalsUnder, scanRecords } from "../store/records.ts";
import { spawnHash, type SpawnLine, specOf } from "./spawn.ts";
import type { TaskGroup } from "./task.ts";

const LEDGER = "spawned";
const RESULT = "task-result";

/** It has neither while the task is unfinished. */
export interface Result {
  readonly items?: PortableSequence;
  readonly error?: ErrorReport;
}

/** Enough to find a task in the queue. */
export interface Ticket {
  readonly id: number;
  /** That of the group that it was spawned in. */
  readonly firstId: number;
}

export function resultKey(parent: string, id: number): RecordKey {
  return [RESULT, parent, id];
}

export function idsWithResults({ header: { firstId }, lines }: TaskGroup): number[] {
  const ids: number[] = [];
  for (const [index, line] of lines.entries()) if (specOf(line).result) ids.push(firstId + index);
  return ids;
}

/** A hash of each spawn's arguments, and a place for each result that is wanted. */
export function ledgerEntries(parent: string, group: TaskGroup): RecordChange[] {
  const hashes = new Float64Array(group.lines.map(spawnHash));
  const places = idsWithResults(group).map((id) => jsonRecord(resultKey(parent, id), {}));
  return [
    { key: [LEDGER, parent, group.header.firstId], value: seal(Buffer.from(hashes.buffer)) },
    ...places,
  ];
}

export function ledgerRemovals(store: StoreReader, parent: string): RecordChange[] {
  return [...removalsUnder(store, [LEDGER, parent]), ...removalsUnder(store, [RESULT, parent])];
}

/** The statements, of those whose names start with a digit, that have a ledger. */
export function requestsWithLedgers(store: StoreReader): Set<string> {
  const names = new Set<string>();
  for (const { key } of scanRecords(store, [LEDGER])) {
    if (!/^\d/.test(String(key[1]))) break;
    names.add(String(key[1]));
  }
  return names;
}

/** The spawns of a statement's earlier runs. A rerun that makes them in the same order needs little memory. */
export class EarlierSpawns {
  private readonly entries: Iterator<StoredRecord>;
  private readonly lastId: number;
  /** By hash. Equal spawns are in a list, of which `used` have been claimed. */
  private readonly unclaimed = new Map<number, { tickets: Ticket[]; used: number }>();

  /** Tasks after `lastId` are those of this run. */
  constructor(store: StoreReader, parent: string, lastId: number) {
    this.entries = scanRecords(store, [LEDGER, parent]);
    this.lastId = lastId;
  }

  /** The task that an earlier run queued for this spawn. Each is given out once. */
  claim(line: SpawnLine): Ticket | undefined {
    const hash = spawnHash(line);
    while (!this.unclaimed.has(hash) && this.readMore());
    const equal = this.unclaimed.get(hash);
    if (!equal) return undefined;
    if (equal.used === equal.tickets.length - 1) this.unclaimed.delete(hash);
    return equal.tickets[equal.used++];
  }

  private readMore(): boolean {
    const next = this.entries.next();
    if (next.done) return false;
    const firstId = Number(next.value.key[2]);
    if (firstId > this.lastId) return false;
    const hashes = new Float64Array(new Uint8Array(unseal(next.value.value, "a ledger of spawns")).buffer);
    hashes.forEach((hash, index) => {
      const equal = this.unclaimed.get(hash) ?? { tickets: [], used: 0 };
      equal.tickets.push({ id: firstId + index, firstId });
      this.unclaimed.set(hash, equal);
    });
    return true;
  }
}
