import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll } from "vitest";
import type { Database, InputValue, ResultValue } from "../../src/index.ts";
import { library } from "../support/command.ts";

interface Shared {
  readonly db: Database;
  readonly root: string;
  readonly logs: string[];
  readonly script: (code: string, variables?: Record<string, InputValue>) => Promise<ResultValue[]>;
}

/** One database and one modules root for all the tests of a file. */
export async function sharedDatabase(modules: Record<string, string> = {}): Promise<Shared> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "coppice-test-")));
  for (const [name, text] of Object.entries(modules)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  const logs: string[] = [];
  const db = await library.open(join(root, "data"), { onLog: (line) => logs.push(line) });
  afterAll(async () => {
    await db.close();
    rmSync(root, { recursive: true, force: true });
  });
  return { db, root, logs, script: (code, variables) => db.javascript(code, variables, { root }) };
}
