// Runs the tests of transactions and tasks, which `npm test` runs on folders, on PostgreSQL and then with S3 too.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { S3_KEYS, startObjectStore } from "../test/support/object-store.ts";
import { startPostgres } from "../test/support/sql-servers.ts";

const TESTS = [
  "test/tasks",
  ...["transactions", "evals", "function-items", "library"].map((name) => `test/host/${name}`),
];

async function runTests(title: string, env: NodeJS.ProcessEnv): Promise<void> {
  console.log(title);
  // Tests that kill a host wait for its lease to run out.
  const options = { env: { ...process.env, ...env, COPPICE_LEASE_SECONDS: "4" }, stdio: "inherit" } as const;
  const [status] = await once(
    spawn("npx", ["vitest", "run", "--testTimeout=180000", ...TESTS], options),
    "close",
  );
  if (status !== 0) process.exitCode = 1;
}

const [postgres, objects] = await Promise.all([startPostgres(), startObjectStore()]);
try {
  await runTests("On PostgreSQL", { COPPICE_TEST_POSTGRES: postgres.url });
  await runTests("On PostgreSQL, with every stand in S3 and hardly any cache", {
    ...S3_KEYS,
    COPPICE_TEST_POSTGRES: postgres.url,
    COPPICE_TEST_BLOBS: objects.urlOf("tests"),
    COPPICE_UPLOAD_KILOBYTES: "0.001",
    COPPICE_CACHE_MEGABYTES: "0.01",
  });
} finally {
  await Promise.all([postgres.stop(), objects.stop()]);
}
