// The same job through the library, in a temporary database.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { open } from "coppice";

const beside = (name) => join(import.meta.dirname, name);
const data = mkdtempSync(join(tmpdir(), "coppice-woodland-"));
const db = await open(data, { onLog: console.error });
try {
  await db.load(beside("rotations.xml"));
  await db.run(beside("survey.xqy"));
  await db.run(beside("plan-cuts.xqy"));
  await db.waitForTasks();
  console.log((await db.run(beside("summary.xqy"))).join("\n"));
} finally {
  await db.close();
  rmSync(data, { recursive: true, force: true });
}
