import { CoppiceError } from "../../model/errors.ts";
import type { Bucket } from "./bucket.ts";
import type { Patience } from "./patience.ts";
import type { Postgres } from "./postgres.ts";

/** An object goes only when all its blobs have, so it is kept small. */
const OBJECT_BYTES = 2 * 2 ** 20;
const UPLOADS_AT_ONCE = 4;
const OBJECTS_TO_A_SWEEP = 64;

// The upload of a host that has gone may still arrive. So its object is deleted again, ever less often, for a day.
const AFTER_SWEEP = `
  with again as (
    update loose_objects set due = now() + (now() - listed) / 2 + interval '1 s'
    where id = any ($1) and object = any ($2) and host is not null and listed > now() - interval '1 day' returning id)
  delete from loose_objects where id = any ($1) and id not in (select id from again)`;

interface Location {
  readonly object: string;
  readonly start: number;
}

/** The objects in which large stands are kept, if the database has a bucket. */
export class Objects {
  private readonly postgres: Postgres;
  private readonly patience: Patience;
  private readonly host: string;
  private readonly locations = new Map<Uint8Array, Location>();
  /** Those that this host has uploaded, and will put no more blobs in. */
  private readonly settled: string[] = [];
  private bucket: Bucket | undefined;
  private count = 0;

  constructor(postgres: Postgres, patience: Patience, host: string) {
    this.postgres = postgres;
    this.patience = patience;
    this.host = host;
  }

  get hasBucket(): boolean {
    return this.bucket !== undefined;
  }

  /** Takes the bucket that is recorded. One that is given is tried and recorded, if there is none yet. */
  async open(given?: string): Promise<void> {
    let recorded = await this.recorded();
    if (given !== undefined && recorded === null) {
      await (await this.bucketAt(given)).tryOut();
      await this.postgres.query({
        text: "update coppice_settings set blobs = $1 where blobs is null",
        values: [given],
      });
      recorded = await this.recorded();
    }
    if (given !== undefined && given !== recorded)
      throw new CoppiceError(
        "XDMP-OPTION",
        `${this.postgres.name} keeps its blobs at ${recorded}. Leave --blobs out`,
      );
    if (recorded !== null) this.bucket = await this.bucketAt(recorded);
  }

  locationOf(part: Uint8Array): Location | undefined {
    return this.locations.get(part);
  }

  /** Returns the function to call once the parts have been written as blobs, or never will be. */
  async upload(parts: readonly Uint8Array[]): Promise<() => void> {
    const packs = inRuns(parts, ({ length }) => length, OBJECT_BYTES).map((pack) => ({
      pack,
      object: `${this.host}-${++this.count}`,
    }));
    const objects = packs.map(({ object }) => object);
    const uploadSome = async (): Promise<void> => {
      for (let next; (next = packs.shift());) await this.put(next.object, next.pack);
    };
    await this.postgres.query({
      text: "insert into loose_objects (object, host) select unnest($1::text[]), $2",
      values: [objects, this.host],
    });
    await Promise.all(Array.from({ length: UPLOADS_AT_ONCE }, uploadSome));
    return () => {
      for (const part of parts) this.locations.delete(part);
      this.settled.push(...objects);
    };
  }

  async read(object: string, start: number, end: number): Promise<Buffer | undefined> {
    return (await this.requireBucket()).get(object, start, end);
  }

  /** Deletes the objects that no blob refers to, and that no host may yet use. */
  async sweep(): Promise<void> {
    const { postgres } = this;
    if (this.settled.length > 0)
      await postgres.query({
        text: "update loose_objects set host = null where object = any ($1)",
        values: [this.settled.splice(0)],
      });
    for (let count = OBJECTS_TO_A_SWEEP; count === OBJECTS_TO_A_SWEEP;) {
      const loose = await postgres.query<{ id: string; object: string; isUsed: boolean }>({
        text: `select id, object, exists (select from blobs where object = loose.object) as "isUsed"
          from loose_objects loose where due <= now() and not exists (select from hosts where id = loose.host) limit ${OBJECTS_TO_A_SWEEP}`,
      });
      if ((count = loose.length) === 0) return;
      const bucket = await this.requireBucket();
      const unused = new Set(loose.filter(({ isUsed }) => !isUsed).map(({ object }) => object));
      await Promise.all(Array.from(unused, (object) => bucket.delete(object)));
      await postgres.query({
        text: AFTER_SWEEP,
        values: [loose.map(({ id }) => id), [...unused]],
      });
    }
  }

  private async put(object: string, pack: readonly Uint8Array[]): Promise<void> {
    await (await this.requireBucket()).put(object, Buffer.concat(pack));
    let start = 0;
    for (const part of pack) {
      this.locations.set(part, { object, start });
      start += part.length;
    }
  }

  /** Another host may have recorded it since this one started. */
  private async requireBucket(): Promise<Bucket> {
    if (!this.bucket) await this.open();
    return this.bucket as Bucket;
  }

  private async recorded(): Promise<string | null> {
    const [{ blobs }] = await this.postgres.query<{ blobs: string | null }>({
      text: "select blobs from coppice_settings",
    });
    return blobs;
  }

  private async bucketAt(address: string): Promise<Bucket> {
    return new (await import("./bucket.ts")).Bucket(address, this.patience);
  }
}

/** Cuts a list into runs of at most that size. A larger item is a run by itself. */
export function inRuns<Item>(
  items: readonly Item[],
  sizeOf: (item: Item) => number,
  limit: number,
): Item[][] {
  const runs: Item[][] = [];
  let size = Infinity;
  for (const item of items) {
    if ((size += sizeOf(item)) > limit) {
      runs.push([]);
      size = sizeOf(item);
    }
    runs[runs.length - 1].push(item);
  }
  return runs;
}
