import { setTimeout as delay } from "node:timers/promises";
import { Logger, makeWorkerUtils, run } from "graphile-worker";
import { CALLERS, type Side } from "./side.ts";

const JOBS_TO_A_CALL = 1000;
/** The quickest of the settings tried. */
const BATCHING = {
  concurrentJobs: 24,
  maxPoolSize: 25,
  localQueue: { size: 2000 },
  completeJobBatchDelay: 10,
  failJobBatchDelay: 0,
};

export async function graphileSide(connectionString: string, runsTasks: boolean): Promise<Side> {
  const schema = `bench_${process.pid}`;
  const options = { connectionString, schema, logger: new Logger(() => () => {}), noHandleSignals: true };
  const utils = await makeWorkerUtils({ ...options, maxPoolSize: CALLERS });
  await utils.migrate();
  let ran = 0;
  const taskList = { empty: () => void ran++ };
  const runner = runsTasks
    ? await run({ ...options, taskList, parsedCronItems: [], preset: { worker: BATCHING } })
    : undefined;
  const ask = (sql: string) => utils.withPgClient((client) => client.query<{ count: string }>(sql));
  const queued = async () =>
    Number((await ask(`select count(*) from ${schema}._private_jobs`)).rows[0].count);
  return {
    async runInBulk(count) {
      ran = 0;
      for (let first = 0; first < count; first += JOBS_TO_A_CALL) {
        const length = Math.min(JOBS_TO_A_CALL, count - first);
        await utils.addJobs(
          Array.from({ length }, (_, index) => ({ identifier: "empty", payload: { id: first + index } })),
        );
      }
      while (ran < count || (await queued()) > 0) await delay(2);
      return ran;
    },
    addOne: () => utils.addJob("empty", {}),
    queued,
    async close() {
      await runner?.stop();
      await ask(`drop schema ${schema} cascade`);
      await utils.release();
    },
  };
}
