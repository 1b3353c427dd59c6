import path from "node:path";
import pg from "pg";
import type * as Library from "../../src/index.ts";
import type { ObjectStore } from "../../test/support/object-store.ts";

export const { open } = (await import(
  new URL("../../dist/index.js", import.meta.url).href
)) as typeof Library;

export const KINDS = ["folder", "PostgreSQL", "with S3"] as const;

export interface Place {
  readonly name: string;
  readonly data: string;
  readonly blobs?: string;
}

/** Makes empty places for data, and asks the servers what they hold. */
export class Places {
  readonly postgres: string;
  readonly objects: ObjectStore;
  private readonly scratch: string;
  private count = 0;

  constructor(scratch: string, postgres: string, objects: ObjectStore) {
    this.scratch = scratch;
    this.postgres = postgres;
    this.objects = objects;
  }

  create(kind: (typeof KINDS)[number]): Place {
    const name = `place_${++this.count}`;
    if (kind === "folder") return { name, data: path.join(this.scratch, name) };
    const blobs = kind === "with S3" ? this.objects.urlOf(name) : undefined;
    return { name, data: `${this.postgres}?schema=${name}`, blobs };
  }

  /** The numbers in the query's one row. */
  async ask(sql: string): Promise<number[]> {
    const client = new pg.Client(this.postgres);
    await client.connect();
    const { rows } = await client.query({ text: sql, rowMode: "array" }).finally(() => client.end());
    return rows[0].map(Number);
  }

  async walBytes(): Promise<number> {
    return (await this.ask("select pg_current_wal_lsn() - '0/0'"))[0];
  }
}
