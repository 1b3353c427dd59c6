// A merge keeps full blocks where they are. So those that small commits wrote would stay in PostgreSQL for good.
import type { Objects } from "./objects.ts";
import type { Postgres } from "./postgres.ts";
import type { Settings } from "./settings.ts";

const MAX_ROWS = 1024;
const MAX_BYTES = 8 * 2 ** 20;

interface Inline {
  readonly segment: string;
  readonly part: number;
  readonly bytes: Buffer;
}

const OLD_ROWS = `
  select segment, part, bytes from (
    select *, sum(size) over (order by segment, part) - size as before, sum(size) over () as total, count(*) over ()
    from (select * from blobs where object is null and written < now() - $1 * interval '1 ms'
      order by segment, part limit ${MAX_ROWS}) old) counted
  where before < ${MAX_BYTES} and (total >= $2::float8 or count = ${MAX_ROWS}) order by segment, part`;

// The objects of a host that has been evicted may be gone. Its row is locked, so that this cannot happen meanwhile.
const POINT_TO_OBJECTS = `
  with free as (
    select given.* from blobs join unnest($2::bigint[], $3::int[], $4::text[], $5::int[])
      as given (segment, part, object, start) using (segment, part)
    where blobs.object is null and exists (select from hosts where id = $1 for key share)
    for update of blobs skip locked)
  update blobs set bytes = null, object = free.object, start = free.start
  from free where (blobs.segment, blobs.part) = (free.segment, free.part)`;

/** Moves some blobs that have outlived a lease from rows into the bucket. Returns whether there were enough. */
export async function offload(
  postgres: Postgres,
  objects: Objects,
  host: string,
  settings: Settings,
): Promise<boolean> {
  const rows = await postgres.query<Inline>({
    text: OLD_ROWS,
    values: [settings.leaseMilliseconds, settings.uploadBytes],
  });
  if (rows.length === 0) return false;
  const settle = await objects.upload(rows.map(({ bytes }) => bytes));
  const locations = rows.map(({ bytes }) => objects.locationOf(bytes));
  await postgres.query({
    text: POINT_TO_OBJECTS,
    values: [
      host,
      rows.map(({ segment }) => segment),
      rows.map(({ part }) => part),
      locations.map((location) => location?.object),
      locations.map((location) => location?.start),
    ],
  });
  settle();
  return true;
}
