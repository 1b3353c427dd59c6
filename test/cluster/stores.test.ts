import { randomBytes, randomUUID } from "node:crypto";
import pg from "pg";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { placeOf } from "../../src/store/place.ts";
import type { BlobKey, Store } from "../../src/store/store.ts";
import { useServer } from "../support/cluster.ts";
import { until, Workspace } from "../support/command.ts";
import { S3_KEYS, startObjectStore } from "../support/object-store.ts";
import type { Servers } from "../support/places.ts";
import { startPostgres } from "../support/sql-servers.ts";

const x = Buffer.from("x");
const largeParts = () => Array.from({ length: 20 }, () => randomBytes(150_000));
const keysOf = (parts: unknown[]) => parts.map((_, part): BlobKey => [7, part]);

/** Returns the function that opens one new store. */
function opener(servers: Servers, env: Record<string, string> = {}): () => Promise<Store> {
  const { data, folder } = new Workspace({}, servers);
  for (const [name, value] of Object.entries({ ...S3_KEYS, ...env, COPPICE_HOST_FOLDER: folder }))
    vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return async () => {
    const store = await placeOf(data).open({ session: randomUUID(), create: true, blobs: servers.blobs });
    onTestFinished(() => store.close());
    store.claim(store.owner(), "test");
    return store;
  };
}

function writeParts(store: Store, parts: Buffer[]): Promise<void> {
  const blobs = keysOf(parts).map((key, index) => ({ key, bytes: parts[index] }));
  return store.withParts(parts, () => store.write({ blobs }));
}

function testStore(servers: () => Servers): void {
  test("records are read by prefix, in key order", async () => {
    const open = opener(servers());
    const first = await open();
    const keys = [
      ["task", 10],
      ["task", 9],
      ["task", "é"],
      ["tasks", 1],
      ["tas", 1],
      ["task", 11],
    ];
    await first.write({ records: [...keys.map((key) => ({ key, value: x })), { key: ["task", 11] }] });
    await first.close();
    const store = await open();
    const found = (range: object) => store.readRecords(["task"], range).map(({ key }) => key[1]);
    expect(found({})).toEqual([9, 10, "é"]);
    expect(found({ after: ["task", 9], limit: 1 })).toEqual([10]);
  });

  test("blobs and log entries last until they are removed", async () => {
    const open = opener(servers());
    const [first, parts] = [await open(), largeParts()];
    await writeParts(first, parts);
    await first.write({ entry: { position: 1, bytes: x }, blobs: [{ key: [8, 0], bytes: x }] });
    await first.write({ entry: { position: 2, bytes: x }, removeEntries: [1], removeBlobs: [[7, 3]] });
    await first.close();
    const store = await open();
    const read = await Promise.all(keysOf(parts).map((key) => store.fetchBlob(key)));
    expect(read.map((bytes, index) => bytes?.equals(parts[index]))).toEqual(
      parts.map((_, n) => n !== 3 || undefined),
    );
    expect([store.readEntry(1), store.readEntry(2), await store.fetchBlob([8, 0])]).toEqual([
      undefined,
      x,
      x,
    ]);
  });

  test("a closed store takes no write", async () => {
    const store = await opener(servers())();
    await store.close();
    await expect(store.write({ records: [{ key: ["a"], value: x }] })).rejects.toThrow("closed");
  });
}

describe("a folder", () => testStore(() => ({})));

describe("PostgreSQL", () => {
  const postgres = useServer("postgres", startPostgres);
  testStore(() => ({ postgres: postgres().url }));

  test("a host's cache keeps to its size", async () => {
    const store = await opener({ postgres: postgres().url }, { COPPICE_CACHE_MEGABYTES: "1" })();
    const parts = largeParts();
    await writeParts(store, parts);
    for (const key of keysOf(parts)) expect((await store.fetchBlob(key))?.equals(parts[key[1]])).toBe(true);
    expect(keysOf(parts).filter((key) => store.readBlob(key))).toHaveLength(6);
  });

  describe("with S3", () => {
    const objects = useServer("weed", startObjectStore);
    const servers = (prefix: string = randomUUID()) => ({
      postgres: postgres().url,
      blobs: objects().urlOf(prefix),
    });
    testStore(servers);

    test("an object goes with its last blob, or if it never gets one", async () => {
      const store = await opener(servers("swept"))();
      const parts = largeParts();
      await writeParts(store, parts);
      await store.withParts(largeParts(), async () => expect(await objects().list("swept")).toHaveLength(4));
      await store.write({ removeBlobs: keysOf(parts).slice(1) });
      await store.close();
      expect(await objects().list("swept")).toEqual([13 * 150_000]);
    });

    test("small blobs that last move to the bucket together", async () => {
      const open = opener(servers("moved"), { COPPICE_LEASE_SECONDS: "1" });
      const [first, parts] = [await open(), largeParts().slice(0, 3)];
      for (const [part, bytes] of parts.entries()) await first.write({ blobs: [{ key: [7, part], bytes }] });
      const client = new pg.Client(postgres().url);
      onTestFinished(() => client.end());
      await client.connect();
      const schema = await client.query("select nspname from pg_namespace order by oid desc limit 1");
      const inRows = `select from ${schema.rows[0].nspname}.blobs where bytes is not null`;
      await until(async () => expect((await client.query(inRows)).rowCount).toBeLessThan(2));
      const store = await open();
      for (const key of keysOf(parts)) expect((await store.fetchBlob(key))?.equals(parts[key[1]])).toBe(true);
    });

    test("the objects of a host that has stopped before its commit are collected", async () => {
      const open = opener(servers("orphans"), { COPPICE_LEASE_SECONDS: "0.5" });
      const doomed = await open();
      await doomed.withParts(largeParts(), async () =>
        (doomed as Store & { fail(e: Error): void }).fail(new Error()),
      );
      expect(await objects().list("orphans")).toHaveLength(2);
      vi.stubEnv("COPPICE_LEASE_SECONDS", "");
      await open();
      await until(async () => expect(await objects().list("orphans")).toEqual([]));
    });

    test("a lost object is damage, which fails its task and stops no host", async () => {
      const space = new Workspace({}, servers("lost"));
      Object.assign(space.env, S3_KEYS, { COPPICE_UPLOAD_KILOBYTES: "0.01" });
      await space.query('xdmp:document-insert("/a.xml", <a/>)');
      await objects().lose("lost");
      const { status, stderr } = await space.coppice(
        "run",
        "-e",
        "xdmp:spawn-function(function() { xdmp:log(doc()) })",
      );
      expect([status, stderr]).toEqual([1, expect.stringMatching(/COPPICE-CORRUPT.*1 task failed/s)]);
      expect(stderr).not.toContain("joins again");
    });

    test("the bucket is tried, and recorded once", async () => {
      const space = new Workspace({}, { postgres: postgres().url });
      const run = (blobs: string, env: object = S3_KEYS) => {
        Object.assign(space.env, { AWS_ACCESS_KEY_ID: "" }, env);
        return space
          .coppice("run", "-e", 'xdmp:document-insert("/a.xml", <a/>)', "--blobs", blobs)
          .then(({ stderr }) => stderr);
      };
      const { blobs } = servers();
      expect(await run(blobs, {})).toContain("Set AWS_ACCESS_KEY_ID");
      expect(await run(blobs, { ...S3_KEYS, AWS_SECRET_ACCESS_KEY: "wrong" })).toContain(
        "403 SignatureDoesNotMatch",
      );
      expect(await run(blobs)).toBe("");
      expect(await run(servers().blobs)).toContain(`keeps its blobs at ${blobs}`);
    });
  });
});
