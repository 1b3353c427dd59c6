import { CoppiceError } from "../../model/errors.ts";
import { isSealed } from "../../store/seal.ts";
import type { BlobReader, StoredRecord } from "../../store/store.ts";
import { checkStand } from "./stand.ts";
import type { StandState } from "../manifest.ts";
import type { Snapshot } from "../snapshot.ts";
import { allBlobs, sealedPart } from "../stand/layout.ts";
import { sizeOf } from "../status.ts";

interface DatabaseCheck {
  readonly documents: number;
  readonly stands: number;
  readonly bytes: number;
  readonly problems: string[];
}

interface RecordsCheck {
  readonly count: number;
  readonly problems: string[];
}

export interface CheckReport {
  /** There is no problem anywhere. */
  readonly ok: boolean;
  readonly databases: Record<string, DatabaseCheck>;
  /** The task queue, and all else that is kept beside the databases. */
  readonly records: RecordsCheck;
}

/** For each stand, and for the records. */
const MAX_PROBLEMS = 100;

/** Reads every part against its checksum, and compares the indexes of the intact stands with their documents. */
export function checkDatabase(snapshot: Snapshot, store: BlobReader): DatabaseCheck {
  const { states } = snapshot;
  const damage = states.map((state) => problemsOf(state, damagedParts(store, state)));
  const intact = snapshot.withStands(states.filter((_, index) => damage[index].length === 0));
  const mismatches = intact.states.flatMap((state, index) => problemsOf(state, checkStand(intact, index)));
  const { documents, bytes } = sizeOf(states);
  return { documents, stands: states.length, bytes, problems: [...damage.flat(), ...mismatches] };
}

export function checkRecords(records: Iterable<StoredRecord>): RecordsCheck {
  const problems: string[] = [];
  let count = 0;
  for (const { key, value } of records) {
    count++;
    if (!isSealed(value) && problems.length < MAX_PROBLEMS)
      problems.push(`the record ${key.join(" ")} fails its checksum`);
  }
  return { count, problems };
}

function* damagedParts(store: BlobReader, state: StandState): Generator<string> {
  for (const key of allBlobs(store, state)) {
    try {
      sealedPart(store, key);
    } catch (error) {
      yield describe(error);
    }
  }
}

function problemsOf({ id }: StandState, found: Iterable<string>): string[] {
  const problems: string[] = [];
  try {
    for (const problem of found) if (problems.push(problem) === MAX_PROBLEMS) break;
  } catch (error) {
    problems.push(describe(error));
  }
  return problems.map((problem) => `stand ${id}: ${problem}`);
}

function describe(error: unknown): string {
  if (error instanceof CoppiceError) return error.message;
  throw error;
}
