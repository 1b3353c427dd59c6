import type { StandState } from "../manifest.ts";

/** A merge makes a stand at least this many times its largest input, so a document is merged only log(n) times. */
export const MERGE_GROWTH = 6;

const MAX_INPUTS = 64;
/** A query works on one stand's bitmaps at a time, and this keeps them in the processor's cache. */
const MAX_DOCUMENTS = 2 ** 20;
const MAX_BYTES = 2 ** 31;
/** Smaller stands all cost about the same to merge and to search. */
const MIN_WEIGHT = 32 * 1024;

/** Deleted documents are worth a new index for their stand from this size, and this share of it. */
export const RECLAIM_BYTES = 32 * 2 ** 20;
const RECLAIM_SHARE = 1 / 32;

const liveCount = (stand: StandState): number => stand.documentCount - stand.deletedCount;

export function weightOf(stands: readonly StandState[]): number {
  return stands.reduce((sum, stand) => sum + standWeight(stand), 0);
}

function standWeight(stand: StandState): number {
  return Math.max(MIN_WEIGHT, (stand.bytes * liveCount(stand)) / stand.documentCount);
}

/** What to merge next, leaving out the stands that are `busy`. One that is `doomed` is rewritten in any case. */
export function chooseMerge(
  stands: readonly StandState[],
  busy: (stand: StandState) => boolean,
  doomed: (stand: StandState) => boolean = () => false,
): readonly StandState[] | undefined {
  // First, so that what is written meanwhile can take the space.
  const reclaimable = stands.find((stand) => !busy(stand) && isWorthReclaiming(stand));
  if (reclaimable) return [reclaimable];
  const run = cheapestRun(stands, MERGE_GROWTH, busy);
  if (run) return run;
  const wasteful = stands.find((stand) => !busy(stand) && (isWasteful(stand) || doomed(stand)));
  return wasteful && [wasteful];
}

/** Those born deleted do not count, since another merge would keep them too. */
export function isWorthReclaiming({
  deletedCount,
  bornDeleted = 0,
  documentCount,
  bytes,
}: StandState): boolean {
  const share = (deletedCount - bornDeleted) / documentCount;
  return share >= RECLAIM_SHARE && share * bytes >= RECLAIM_BYTES;
}

function isWasteful(stand: StandState): boolean {
  return liveCount(stand) === 0 || (stand.deletedCount > liveCount(stand) && stand.bytes > MIN_WEIGHT);
}

/**
 * The run that removes the most stands per byte, of those that grow by `growth`. Only neighbours
 * merge, so documents keep the order they were written in.
 */
export function cheapestRun(
  stands: readonly StandState[],
  growth: number,
  busy: (stand: StandState) => boolean = () => false,
): readonly StandState[] | undefined {
  let best = { start: 0, end: 0, cost: Infinity };
  for (let start = 0; start < stands.length; start++) {
    let weight = 0;
    let largest = 0;
    let documents = 0;
    for (let end = start + 1; end <= Math.min(stands.length, start + MAX_INPUTS); end++) {
      const stand = stands[end - 1];
      weight += standWeight(stand);
      largest = Math.max(largest, standWeight(stand));
      documents += liveCount(stand);
      if (busy(stand) || weight > MAX_BYTES || documents > MAX_DOCUMENTS) break;
      const cost = weight / (end - start - 1);
      if (weight >= growth * largest && cost < best.cost) best = { start, end, cost };
    }
  }
  return best.end > 0 ? stands.slice(best.start, best.end) : undefined;
}
