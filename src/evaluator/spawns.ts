import { EMPTY, type Sequence } from "../model/item.ts";
import type { Spawn } from "../tasks/task.ts";
import type { Invocation } from "../xquery/runnable.ts";
import { choose } from "../xquery/transaction-mode.ts";
import { host } from "./host-calls.ts";
import { type Caller, runnableOf } from "./invocations.ts";

const MAX_SPAWN_BATCH = 1000;
/** Spawns that wait here are lost if the evaluator is killed, so at most this share of them do. */
const WAITING_SHARE = 1 / 64;

/** The tasks that one request spawns, also from within its evals. */
export class Spawns {
  private waiting: Spawn[] = [];
  private count = 0;

  add(invocation: Invocation, options: ReadonlyMap<string, string>, caller: Caller): Sequence {
    const priority = choose(options, "priority", { normal: "normal", higher: "higher" } as const) ?? "normal";
    this.waiting.push({ ...runnableOf(invocation, caller), priority });
    if (this.waiting.length >= Math.min(++this.count * WAITING_SHARE, MAX_SPAWN_BATCH)) this.flush();
    return EMPTY;
  }

  /** Returns a function that takes back the spawns made from now on, for code that is about to run again. */
  savepoint(): () => void {
    const { count } = this;
    return () => {
      this.flush();
      host.keepSpawns((this.count = count));
    };
  }

  /** Hands the spawns to the host, which queues them with the statement's outcome. */
  flush(): void {
    if (this.waiting.length > 0) host.spawn(this.waiting);
    this.waiting = [];
  }
}
