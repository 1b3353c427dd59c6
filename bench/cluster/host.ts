// A host that runs any task, until its input ends: host.ts DATA
import { once } from "node:events";
import { open } from "./places.ts";

const db = await open(process.argv[2], { runTasks: "all" });
console.log("ready");
await once(process.stdin.resume(), "end");
await db.close();
