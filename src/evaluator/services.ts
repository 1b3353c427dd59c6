import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { CoppiceError } from "../model/errors.ts";
import { EMPTY, type Sequence } from "../model/item.ts";
import { sleep } from "../pool/channel.ts";
import { PRIORITIES, type Priority, type Spawn } from "../tasks/task.ts";
import type { Services, SpawnRequest } from "../xquery/context.ts";
import { host } from "./host-calls.ts";
import { checkIsXQuery, findModule, isWithin, statFile } from "./module-paths.ts";
import { toPortableVariables } from "./portable.ts";

const MAX_SPAWN_BATCH = 1000;
/** Spawns that wait here are lost if the evaluator is killed, so at most this share of them do. */
const WAITING_SHARE = 1 / 64;

/** What one run of a statement can ask of the world. */
export class StatementServices implements Services {
  private readonly root: string;
  private waiting: Spawn[] = [];
  private spawnCount = 0;

  constructor(root: string) {
    this.root = root;
  }

  log(level: string, message: string): void {
    host.log({ level, message });
  }

  sleep(milliseconds: number): void {
    this.flush();
    sleep(milliseconds);
  }

  spawn({ path, caller, variables, options }: SpawnRequest): Sequence {
    const { root } = this;
    const priority = priorityIn(options);
    const module = findModule(path, caller, root);
    if (module === undefined)
      throw new CoppiceError("XDMP-MODNOTFOUND", `There is no module ${path} under ${root}`);
    checkIsXQuery(module);
    this.waiting.push({ module, root, priority, variables: toPortableVariables(variables) });
    if (this.waiting.length >= Math.min(++this.spawnCount * WAITING_SHARE, MAX_SPAWN_BATCH)) this.flush();
    return EMPTY;
  }

  /** Only files under the modules root can be read. */
  readResource(uri: string): Uint8Array | undefined {
    if (!uri.startsWith("file:///")) return undefined;
    const file = fileURLToPath(uri);
    return isWithin(this.root, file) && statFile(file) ? readFileSync(file) : undefined;
  }

  /** Hands the spawns to the host, which queues them with the statement's outcome. */
  flush(): void {
    if (this.waiting.length > 0) host.spawn(this.waiting);
    this.waiting = [];
  }
}

function priorityIn(options: SpawnRequest["options"]): Priority {
  for (const name of options.keys()) {
    if (name === "priority") continue;
    throw new CoppiceError(
      "XDMP-INVOPTNAM",
      `xdmp:spawn does not support the option "${name}", only "priority"`,
    );
  }
  const given = options.get("priority") ?? "normal";
  const priority = PRIORITIES.find((known) => known === given);
  if (priority) return priority;
  throw new CoppiceError("XDMP-INVOPTVAL", `A priority is "normal" or "higher", not "${given}"`);
}
