import path from "node:path";
import type * as Library from "../../src/index.ts";
import type { Side } from "./side.ts";

const { open } = (await import(new URL("../../dist/index.js", import.meta.url).href)) as typeof Library;

const root = path.join(import.meta.dirname, "modules");

export async function coppiceSide(folder: string, module: string, runsTasks: boolean): Promise<Side> {
  const db = await open(folder, { runTasks: runsTasks ? "own" : "none" });
  const status = async () => (await db.taskStatus()).normal;
  return {
    async runInBulk(count) {
      const before = (await status()).done;
      await db.xquery(
        `declare variable $count external; for $id in 1 to $count return xdmp:spawn("${module}", (xs:QName("id"), $id))`,
        { count },
        { root },
      );
      await db.waitForTasks();
      return (await status()).done - before;
    },
    addOne: () => db.xquery(`xdmp:spawn("${module}")`, {}, { root }),
    queued: async () => (await status()).queued,
    close: () => db.close(),
  };
}
