import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, statSync, writeSync } from "node:fs";
import { expect, test } from "vitest";
import { lockOf, storeFile } from "../../src/store/folder.ts";
import { CLI, Workspace } from "../support/command.ts";

async function filled() {
  const workspace = new Workspace({ "task.xqy": "1" }, {});
  const db = await workspace.open({ runTasks: "none" });
  await db.xquery(
    'xdmp:document-insert("/a.xml", <a/>), xdmp:spawn("task.xqy")',
    {},
    { root: workspace.path },
  );
  return { workspace, db };
}

/** Changes the last byte of the text, wherever the store has it. */
function damage({ folder }: Workspace, text: string): void {
  const bytes = readFileSync(storeFile(folder));
  const file = openSync(storeFile(folder), "r+");
  expect(bytes.includes(text)).toBe(true);
  for (let at = bytes.indexOf(text); at >= 0; at = bytes.indexOf(text, at + 1))
    writeSync(file, Buffer.of(bytes[at + text.length - 1] ^ 1), 0, 1, at + text.length - 1);
  closeSync(file);
}

test.for([
  { keyOf: () => "database\0head", message: "the head of the commit log is missing" },
  { keyOf: (job: string) => `\0${job}`, message: "a key of the task queue does not match its tasks" },
])("a damaged key is reported: $message", async ({ keyOf, message }) => {
  const { workspace, db } = await filled();
  const [{ job }] = await db.listTasks();
  await db.close();
  damage(workspace, keyOf(job));
  expect(await workspace.coppice("tasks", "list")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`COPPICE-CORRUPT: The database is damaged: ${message}`) as unknown,
  });
});

test.skipIf(process.platform === "win32")(
  "a store that cannot be written as it is opened says so",
  async () => {
    const { workspace, db } = await filled();
    await db.close();
    const command = ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, CLI, "check"];
    const { stderr } = spawnSync("sh", command, { cwd: workspace.path, encoding: "utf8" });
    expect(stderr).toContain("COPPICE-WRITE: Could not write to");
  },
);

test.runIf(process.platform === "linux")(
  "the lock file has no holes, which a full disk could not fill",
  async () => {
    const workspace = new Workspace({}, {});
    await workspace.open();
    const { blocks, size } = statSync(lockOf(storeFile(workspace.folder)));
    expect(blocks * 512).toBeGreaterThanOrEqual(size);
  },
);
