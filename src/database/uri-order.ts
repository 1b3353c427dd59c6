import { type Bitmap, countBits, fullBitmap, hasBit, members } from "../index/bitmap.ts";
import type { ValueOrder } from "../index/columns/distinct.ts";
import { firstWhere } from "../index/sorted.ts";
import { compareCodepoints } from "../model/collation.ts";
import type { Snapshot } from "./snapshot.ts";
import type { Stand } from "./stand/stand.ts";

/** Below this share of a stand's documents, sorting just those costs less than going through them all. */
const FEW = 1 / 16;

/** Kept, so that paging through URIs sorts each stand once. */
const orders = new WeakMap<Stand, Int32Array>();

/** The URIs of some documents of each stand, in codepoint order from the interval's start, found as they are asked for. */
export function orderedUris(
  snapshot: Snapshot,
  documents: readonly (Bitmap | undefined)[],
  order: ValueOrder,
): Iterable<string> {
  const lists = documents.flatMap((chosen, index) =>
    chosen ? [urisOf(snapshot.view(index).stand, chosen, order)] : [],
  );
  return lists.length === 0 ? [] : merged(lists, order.descending ? -1 : 1);
}

function* urisOf(
  stand: Stand,
  chosen: Bitmap,
  { interval = {}, descending }: ValueOrder,
): Generator<string, undefined> {
  const numbers = countBits(chosen) < FEW * stand.documentCount ? sorted(stand, chosen) : wholeOrder(stand);
  const { low, high } = interval as { low?: string; high?: string };
  const orderAt = (at: number, bound: string): number => compareCodepoints(stand.uriOf(numbers[at]), bound);
  const start = low === undefined ? 0 : firstWhere(numbers.length, (at) => orderAt(at, low) >= 0);
  const end = high === undefined ? numbers.length : firstWhere(numbers.length, (at) => orderAt(at, high) > 0);
  for (let at = start; at < end; at++) {
    const number = numbers[descending ? start + end - 1 - at : at];
    if (hasBit(chosen, number)) yield stand.uriOf(number);
  }
}

function wholeOrder(stand: Stand): Int32Array {
  const numbers = orders.get(stand) ?? sorted(stand, fullBitmap(stand.documentCount));
  orders.set(stand, numbers);
  return numbers;
}

function sorted(stand: Stand, documents: Bitmap): Int32Array {
  const numbers = members(documents);
  const uris = Array.from(numbers, (number) => stand.uriOf(number));
  const places = Array.from(uris.keys()).sort((a, b) => compareCodepoints(uris[a], uris[b]));
  return Int32Array.from(places, (place) => numbers[place]);
}

function merged(
  lists: readonly Generator<string, undefined>[],
  direction: number,
): Generator<string, undefined> {
  if (lists.length === 1) return lists[0];
  const half = lists.length >> 1;
  return mergedPair(merged(lists.slice(0, half), direction), merged(lists.slice(half), direction), direction);
}

function* mergedPair(
  left: Generator<string, undefined>,
  right: Generator<string, undefined>,
  direction: number,
): Generator<string, undefined> {
  let other = right.next().value;
  for (const uri of left) {
    for (; other !== undefined && direction * compareCodepoints(other, uri) < 0; other = right.next().value)
      yield other;
    yield uri;
  }
  for (; other !== undefined; other = right.next().value) yield other;
}
