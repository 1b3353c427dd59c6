// Where things lie in a store's file.
import { headAmong } from "../../src/database/commit/commit-log.ts";
import { openStoreReader } from "../../src/store/lmdb-store.ts";

const PAGE = 4096;
/** With the first pointers to its entries. */
const PAGE_HEAD = 32;
/** About the length of an entry's own header and key, which lie before its value. */
const ENTRY_HEAD = 32;
const META_PAGE = 160;
/** More than a small store has. */
const [SEGMENTS, PARTS] = [300, 40];

/** LMDB leaves old copies of a page behind, so a span may be in several places, of which one counts. */
interface Span {
  readonly starts: readonly number[];
  readonly length: number;
}

export interface Places {
  readonly stand: Span[];
  readonly log: Span[];
  /** The queue, and the head of the log. */
  readonly record: Span[];
  /** LMDB's own: keys, the headers of entries and pages, and the two pages that name the root. */
  readonly structure: Span[];
}

export async function placesIn(data: string, file: Buffer): Promise<Places> {
  const store = openStoreReader(data);
  const spansOf = (values: (Buffer | undefined)[]) =>
    values.flatMap((value) => (value ? { starts: occurrences(file, value), length: value.length } : []));
  const records = store.readRecords([]);
  const { checkpoint, position } = headAmong(records);
  const values = {
    stand: spansOf(
      upTo(SEGMENTS).flatMap((segment) => upTo(PARTS).map((part) => store.readBlob([segment, part]))),
    ),
    log: spansOf(upTo(position - checkpoint + 1).map((index) => store.readEntry(checkpoint + index))),
    record: spansOf(records.map(({ value }) => value)),
  };
  await store.close();
  const structure = Object.values(values)
    .flat()
    .flatMap(({ starts }, index) => [
      { starts: starts.map((start) => start - ENTRY_HEAD), length: ENTRY_HEAD },
      index % 4 === 0
        ? { starts: [PAGE * ((index / 4) % 2)], length: META_PAGE }
        : { starts: [...new Set(starts.map((start) => start - (start % PAGE)))], length: PAGE_HEAD },
    ]);
  return { ...values, structure };
}

function upTo(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

function occurrences(file: Buffer, value: Buffer): number[] {
  const starts = [];
  for (let at = file.indexOf(value); at >= 0; at = file.indexOf(value, at + 1)) starts.push(at);
  return starts;
}
