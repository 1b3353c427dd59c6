import { deserialize, serialize } from "node:v8";
import { CoppiceError } from "../../model/errors.ts";
import { seal, unseal } from "../seal.ts";
import type { BlobKey, RecordKey, StoreWrite } from "../store.ts";
import { type Client, packed, type Postgres, runAll, type Statement } from "./postgres.ts";

const ROWS_TO_A_PAGE = 256;

/** A change to the table `state`. The first element of its key says whose it is. With no value, it is a removal. */
export type Row = readonly [key: RecordKey, value?: Uint8Array];

/** One write, as the other hosts hear it. */
export interface Body {
  readonly rows: readonly Row[];
  readonly removeBlobs?: readonly BlobKey[];
  readonly notes?: ReadonlyMap<string, unknown[]>;
}

interface Written {
  readonly version: string;
  readonly host: string;
  /** Null for the one that was asked from. */
  readonly body: Buffer | null;
}

export function rowsOf({ entry, records = [], removeEntries = [] }: StoreWrite): Row[] {
  return [
    ...removeEntries.map((position): Row => [["log", position]]),
    ...records.map(({ key, value }): Row => [["record", ...key], value]),
    ...(entry ? [[["log", entry.position], entry.bytes] as const] : []),
  ];
}

/** The reverse of `rowsOf`, but rows may hold many entries. */
export function writesOf(rows: readonly Row[]): StoreWrite[] {
  const log = rows.filter(([key]) => key[0] === "log");
  return [
    {
      records: rows
        .filter(([key]) => key[0] === "record")
        .map(([key, value]) => ({ key: key.slice(1), value })),
      removeEntries: log.filter(([, value]) => !value).map(([key]) => Number(key[1])),
    },
    ...log.flatMap(([key, bytes]) => (bytes ? { entry: { position: Number(key[1]), bytes } } : [])),
  ];
}

export function evictedError(place: string): CoppiceError {
  return new CoppiceError("COPPICE-NOTOWNER", `This host has lost its lease or its turn on ${place}`);
}

const writesFrom = (version: string | number): string =>
  `select version, host, case when version > ${version} then body end as body
   from writes where version >= ${version} order by version`;

/** The numbered writes of all hosts, and how far this one has heard them. */
export class Journal {
  heard = 0;
  private readonly postgres: Postgres;
  private readonly host: string;
  private readonly hear: (body: Body) => void;
  private lastWriter = "";

  constructor(postgres: Postgres, host: string, hear: (body: Body) => void) {
    this.postgres = postgres;
    this.host = host;
    this.hear = hear;
  }

  /** Hears the whole state, a page at a time, as if it had just been written. */
  async load(client: Client): Promise<void> {
    const [last] = await runAll<Written>(
      client,
      `begin isolation level repeatable read read only; declare pages cursor for select key, value from state;
       select version, host from writes order by version desc limit 1`,
    );
    for (let count = ROWS_TO_A_PAGE; count === ROWS_TO_A_PAGE;) {
      const page = await runAll<{ key: string; value: Buffer }>(client, `fetch ${ROWS_TO_A_PAGE} from pages`);
      this.hear({ rows: page.map(({ key, value }) => [JSON.parse(key) as RecordKey, value]) });
      count = page.length;
    }
    await client.query("commit");
    this.pass(last);
  }

  poll(): Promise<Written[]> {
    return this.postgres.query({ name: "poll", text: writesFrom("$1"), values: [this.heard] });
  }

  /** Begins a transaction in which no other host can write. */
  lock(client: Client): Promise<Written[]> {
    return runAll(
      client,
      `begin; select pg_advisory_xact_lock('writes'::regclass::oid::bigint); ${writesFrom(this.heard)}`,
    );
  }

  /** Those that it has not heard. Raises an error unless they follow on from what it has. */
  newIn(writes: readonly Written[]): Written[] {
    const rest = writes.filter(({ version }) => Number(version) >= this.heard);
    const isUnbroken =
      rest.length === 0 || (Number(rest[0].version) === this.heard && rest[0].host === this.lastWriter);
    if (writes.length === 0 || !isUnbroken) throw evictedError(this.postgres.name);
    return rest.slice(1);
  }

  absorb(writes: readonly Written[]): void {
    for (const written of this.newIn(writes)) {
      const body = deserialize(unseal(written.body ?? undefined, `write ${written.version}`)) as Body;
      this.pass(written);
      this.hear(body);
    }
  }

  /** The primary key refuses it unless it comes right after the last write that was heard. */
  append(body: Body): Statement {
    const latest = [...new Map(body.rows.map(([key, value]) => [JSON.stringify(key), value]))];
    const kept = latest.filter((row): row is [string, Uint8Array] => row[1] !== undefined);
    return {
      name: "append",
      text: `with
        appended as (insert into writes values ($1, $2, $3)),
        removed as (delete from state where key = any ($4)),
        kept as (
          insert into state select key, substring($6::bytea from start for size)
          from unnest($5::text[], $7::int[], $8::int[]) as given (key, start, size)
          on conflict (key) do update set value = excluded.value)
        select pg_notify($9, $2)`,
      values: [
        ...[this.heard + 1, this.host, seal(serialize(body))],
        latest.filter(([, value]) => !value).map(([key]) => key),
        kept.map(([key]) => key),
        ...packed(kept.map(([, value]) => value)),
        this.postgres.channel,
      ],
    };
  }

  /** Call it when that statement has committed. */
  passOwn(): void {
    this.pass({ version: String(this.heard + 1), host: this.host });
  }

  /** The last write always stays, so a host that has missed some can tell. */
  async prune(): Promise<void> {
    await this.postgres.query({ text: "delete from writes where version < (select min(heard) from hosts)" });
  }

  private pass({ version, host }: Omit<Written, "body">): void {
    this.heard = Number(version);
    this.lastWriter = host;
  }
}
