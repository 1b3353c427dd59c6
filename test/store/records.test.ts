import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src/store/lmdb-store.ts";

test("records are read by prefix, in key order", async () => {
  const folder = mkdtempSync(join(tmpdir(), "coppice-store-"));
  const store = openStore(folder);
  onTestFinished(() => store.close().then(() => rmSync(folder, { recursive: true })));
  store.claim(undefined, "test");
  const keys = [
    ["task", 10],
    ["task", 9],
    ["task", "é"],
    ["tasks", 1],
    ["tas", 1],
    ["task", 11],
  ];
  await store.write({
    records: [...keys.map((key) => ({ key, value: Buffer.from("x") })), { key: ["task", 11] }],
  });

  const found = (range) => store.readRecords(["task"], range).map(({ key }) => key[1]);
  expect(found({})).toEqual([9, 10, "é"]);
  expect(found({ after: ["task", 9], limit: 1 })).toEqual([10]);
});
