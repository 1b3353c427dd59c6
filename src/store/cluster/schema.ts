import { CoppiceError } from "../../model/errors.ts";
import { FORMAT_VERSION, formatError } from "../store.ts";
import { type Postgres, runAll } from "./postgres.ts";

// Values are compressed already, so their storage is external: PostgreSQL does not try again.
const TABLES = `
  create table coppice_settings (format int not null, blobs text);
  insert into coppice_settings values (${FORMAT_VERSION}, null);

  -- Records, log entries and leases as they are now, under keys in JSON.
  create table state (key text collate "C" primary key, value bytea not null);
  alter table state alter value set storage external;

  -- The latest writes, until every host has heard of them.
  create table writes (version bigint primary key, host text not null, body bytea not null);
  alter table writes alter body set storage external;
  insert into writes values (0, '', '');

  -- A blob has its bytes, or is a range of an object in the bucket.
  create table blobs (
    segment bigint, part int, size int not null, bytes bytea, object text, start int,
    written timestamptz not null default now(), primary key (segment, part));
  alter table blobs alter bytes set storage external;
  create index on blobs (object) where object is not null;
  create index on blobs (segment, part) where object is null;

  -- Objects that no blob may refer to. While one has a host, that host may yet use it.
  create table loose_objects (
    id bigint generated always as identity primary key, object text not null, host text,
    listed timestamptz not null default now(), due timestamptz not null default now());

  create table hosts (id text primary key, expires timestamptz not null, heard bigint not null, reports jsonb not null)`;

const CREATION_LOCK = 0x636f7070696365n;
const EXISTS = "select to_regclass('coppice_settings') is not null as exists";

/** Checks the format, and creates the tables if that is wanted and needed. */
export async function prepareSchema(postgres: Postgres, schema: string, create: boolean): Promise<void> {
  const [{ exists }] = await postgres.query<{ exists: boolean }>({ text: EXISTS });
  if (!exists && !create)
    throw new CoppiceError(
      "COPPICE-NODATA",
      `There is no data at ${postgres.name}. Create it by loading documents`,
    );
  if (!exists) await postgres.persist(() => createTables(postgres, schema));
  const [{ format }] = await postgres.query<{ format: number }>({
    text: "select format from coppice_settings",
  });
  if (format !== FORMAT_VERSION) throw formatError(postgres.name, format);
}

function createTables(postgres: Postgres, schema: string): Promise<void> {
  return postgres.using(async (client) => {
    // Creating a schema takes a privilege even if it exists.
    const [{ hasSchema, exists }] = await runAll<{ hasSchema: boolean; exists: boolean }>(
      client,
      `begin; select pg_advisory_xact_lock(${CREATION_LOCK});
       select exists (select from pg_namespace where nspname = '${schema}') as "hasSchema",
         exists (select from pg_tables where schemaname = '${schema}' and tablename = 'coppice_settings')`,
    );
    if (!hasSchema) await client.query(`create schema "${schema}"`);
    await client.query(exists ? "commit" : `${TABLES}; commit`);
  });
}
