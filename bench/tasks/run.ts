// Times one side in a process of its own, and prints its rate: run.ts bulk|single COUNT PLACE [MODULE]
import { CALLERS, type Side } from "./side.ts";

const WARM_UP_SHARE = 0.2;

async function addSingly(side: Side, count: number): Promise<number> {
  const before = await side.queued();
  let left = count;
  const caller = async () => {
    while (left-- > 0) await side.addOne();
  };
  await Promise.all(Array.from({ length: CALLERS }, caller));
  return (await side.queued()) - before;
}

const [mode, count, place, module] = process.argv.slice(2);
const isBulk = mode === "bulk";
const side = module
  ? await (await import("./coppice.ts")).coppiceSide(place, module, isBulk)
  : await (await import("./graphile.ts")).graphileSide(place, isBulk);
const work = (tasks: number) => (isBulk ? side.runInBulk(tasks) : addSingly(side, tasks));
await work(Math.ceil(Number(count) * WARM_UP_SHARE));
const start = performance.now();
const counted = await work(Number(count));
const seconds = (performance.now() - start) / 1000;
await side.close();
if (counted !== Number(count)) throw new Error(`${counted} tasks were counted, not ${count}`);
console.log(counted / seconds);
