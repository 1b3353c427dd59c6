import type { BlobKey, StoreWrite } from "../store.ts";
import { inRuns, type Objects } from "./objects.ts";
import { packed, type Postgres, type Statement } from "./postgres.ts";

export type Blob = NonNullable<StoreWrite["blobs"]>[number];

/** A row comes back in hexadecimal, and must fit in a string. */
export const MAX_ROW_BYTES = 200 * 2 ** 20;
/** Parts are mostly read in order, so a miss brings the others of its window, unless they are large. */
export const WINDOW_PARTS = 16;
const MAX_NEIGHBOUR_BYTES = 256 * 1024;
const STATEMENT_BYTES = 16 * 2 ** 20;

interface BlobRow {
  readonly part: number;
  readonly size: number;
  readonly bytes: Buffer | null;
  readonly object: string | null;
  readonly start: number;
}

export function blobStatements({ blobs = [], removeBlobs = [] }: StoreWrite, objects: Objects): Statement[] {
  const sizeOf = ({ bytes }: Blob): number => (objects.locationOf(bytes) ? 0 : bytes.length);
  return [
    ...(removeBlobs.length > 0 ? [removal(removeBlobs)] : []),
    ...inRuns(blobs, sizeOf, STATEMENT_BYTES).map((run) => insertion(run, objects)),
  ];
}

/** The blob and some of its neighbours. None if it does not exist, or its object is lost. */
export async function readWindow(
  postgres: Postgres,
  objects: Objects,
  [segment, part]: BlobKey,
): Promise<Blob[]> {
  const rows = await postgres.query<BlobRow>({
    name: "read blobs",
    text: `select part, size, bytes, object, start from blobs
      where segment = $1 and part >= $3 and part < $3 + ${WINDOW_PARTS} and (part = $2 or size <= ${MAX_NEIGHBOUR_BYTES})`,
    values: [segment, part, part - (part % WINDOW_PARTS)],
  });
  const wanted = rows.find((row) => row.part === part);
  if (!wanted) return [];
  const together = rows.filter(({ object }) => object === wanted.object);
  const first = Math.min(...together.map(({ start }) => start));
  const end = Math.max(...together.map(({ start, size }) => start + size));
  const range = wanted.object === null ? Buffer.alloc(0) : await objects.read(wanted.object, first, end);
  if (!range) return [];
  return together.map((row) => ({
    key: [segment, row.part],
    bytes: row.bytes ?? range.subarray(row.start - first, row.start - first + row.size),
  }));
}

function removal(keys: readonly BlobKey[]): Statement {
  return {
    name: "remove blobs",
    text: `with removed as (
        delete from blobs using unnest($1::bigint[], $2::int[]) as given (segment, part)
        where (blobs.segment, blobs.part) = (given.segment, given.part) returning object)
      insert into loose_objects (object) select distinct object from removed where object is not null`,
    values: [keys.map(([segment]) => segment), keys.map(([, part]) => part)],
  };
}

function insertion(blobs: readonly Blob[], objects: Objects): Statement {
  const locations = blobs.map(({ bytes }) => objects.locationOf(bytes));
  const [joined, offsets] = packed(
    blobs.map(({ bytes }, index) => (locations[index] ? Buffer.alloc(0) : bytes)),
  );
  return {
    name: "insert blobs",
    text: `insert into blobs
      select segment, part, size, case when object is null then substring($1::bytea from at for size) end, object, start
      from unnest($2::int[], $3::bigint[], $4::int[], $5::int[], $6::text[], $7::int[])
        as given (at, segment, part, size, object, start)`,
    values: [
      ...[joined, offsets],
      blobs.map(({ key }) => key[0]),
      blobs.map(({ key }) => key[1]),
      blobs.map(({ bytes }) => bytes.length),
      locations.map((location) => location?.object),
      locations.map((location) => location?.start),
    ],
  };
}
