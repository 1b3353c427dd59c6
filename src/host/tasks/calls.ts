import type { PortableSequence } from "../../model/portable.ts";
import type { ErrorReport } from "../../pool/error-report.ts";
import type { SpawnLine } from "../../tasks/spawn.ts";
import type { RequestState, ServerState } from "../../xquery/task-services.ts";

/** In an outbox, a line of this and a number takes back that many of the spawns since the last flush. */
export const TAKE_BACK = "-";

/** What an evaluator asks about spawns and tasks. */
export interface TaskCalls {
  /** The lines of its outbox. */
  posted(lines: readonly SpawnLine[]): void;
  /** Has the spawns so far held or queued. Answers how many more it may make before it must ask again. */
  flushSpawns(how: "hold" | "release"): Promise<number>;
  /** Waits for the task of the run's nth spawn, from 0. */
  awaitResult(ordinal: number): Promise<{ items?: PortableSequence; error?: ErrorReport }>;
  ownRequest(): RequestState;
  serverState(): Promise<ServerState>;
  cancelRequest(id: number): Promise<void>;
  /** The batch's first task is compiled, and its time starts now. */
  batchStarted(): void;
}

/** Applies the lines of an outbox to a list of spawns. */
export function receivePosts(spawns: SpawnLine[], lines: readonly string[]): void {
  for (const line of lines) {
    if (line.startsWith(TAKE_BACK)) spawns.length -= Number(line.slice(TAKE_BACK.length));
    else spawns.push(line);
  }
}
