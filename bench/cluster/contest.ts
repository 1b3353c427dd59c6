import path from "node:path";
import { S3_KEYS, startObjectStore } from "../../test/support/object-store.ts";
import { startPostgres } from "../../test/support/sql-servers.ts";
import { compareEmptyTasks, compareHosts } from "./tasks.ts";
import { compareCommands } from "./commands.ts";
import { compareWarmQueries, printCommitCosts } from "./costs.ts";
import { Places } from "./places.ts";
import { printScaleCosts } from "./scale.ts";

/** Compares data in PostgreSQL and S3 with a folder, one host with three, and the queue with graphile-worker. */
export async function clusterContest(
  scratch: string,
  runs: number,
  scaled: (size: number) => number,
): Promise<void> {
  Object.assign(process.env, S3_KEYS, { COPPICE_HOST_FOLDER: path.join(scratch, "host") });
  const [postgres, objects] = await Promise.all([startPostgres(), startObjectStore()]);
  const places = new Places(scratch, postgres.url, objects);
  try {
    const [folder, cluster] = await compareCommands(places, scaled(100_000), runs);
    await compareCommands(places, scaled(1_000_000), 1);
    await compareWarmQueries(folder, cluster);
    await printCommitCosts(places, scaled(2000));
    printScaleCosts();
    await compareHosts(places, scaled(288), runs);
    await compareEmptyTasks(places, scaled(100_000), runs);
  } finally {
    await Promise.all([postgres.stop(), objects.stop()]);
  }
}
