import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openStore } from "../../src/store/lmdb-store.ts";

const OPEN_AGAIN_AND_AGAIN = `
  import { openStoreReader } from ${JSON.stringify(new URL("../../src/store/lmdb-store.ts", import.meta.url))};
  console.log("ready");
  for (;;) await openStoreReader(process.argv[1]).close();`;

test("no commit is lost while other processes open the store", async () => {
  const folder = mkdtempSync(join(tmpdir(), "coppice-store-"));
  const store = openStore(folder);
  store.claim(undefined, "test");
  const openers = [1, 2, 3].map(() =>
    spawn(process.execPath, ["--import=tsx", "--input-type=module", "-e", OPEN_AGAIN_AND_AGAIN, folder]),
  );
  onTestFinished(async () => {
    await Promise.all(openers.map((opener) => opener.kill("SIGKILL") && once(opener, "exit")));
    await store.close();
    rmSync(folder, { recursive: true });
  });
  await Promise.all(openers.map((opener) => once(opener.stdout, "data")));

  const commits = 1000;
  for (let number = 0; number < commits; number++) {
    await store.write({ records: [{ key: ["number", number], value: Buffer.from("x") }] });
  }
  expect(openers.map((opener) => opener.exitCode)).toEqual([null, null, null]);
  expect(store.readRecords(["number"]).length).toBe(commits);
});
