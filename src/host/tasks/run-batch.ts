// A batch is speculative: nothing that its tasks do, not even a log entry, exists until the host accepts
// it, task by task and in queue order. So the host can take a batch back at any time, and lose only time.
import type { Commit, Pin } from "../../database/committer.ts";
import type { PreparedUpdate } from "../../database/update-builder.ts";
import type { Notice } from "../../pool/channel.ts";
import { POSTED } from "../../pool/protocol.ts";
import type { QueueEdit } from "../../tasks/edit.ts";
import type { SpawnLine } from "../../tasks/spawn.ts";
import type { Origin, Task } from "../../tasks/task.ts";
import { attempt } from "../attempt.ts";
import type { Host } from "../host.ts";
import type { LogEntry } from "../requests.ts";
import { receivePosts } from "./calls.ts";

/** When a batch that has not answered is taken back. It is well after the deadline, because that costs an evaluator. */
const OVERDUE_MILLISECONDS = 300;
/** How many short runs alone a module must make, after one of its tasks needed that, or held a batch up. */
const RUNS_AFTER_CUT = 32;
const RUNS_AFTER_OVERRUN = 1024;

export interface BatchResult {
  /** How many tasks ran to their end. */
  readonly finished: number;
  /** The next one must run alone. */
  readonly isStuck: boolean;
  readonly milliseconds: number;
  /** Of the tasks that have any, by index. */
  readonly effects: ReadonlyMap<
    number,
    { readonly update?: PreparedUpdate; readonly notices: readonly Notice[] }
  >;
}

interface Turn {
  readonly turn: Promise<boolean>;
  readonly pass: (whole: boolean) => void;
  readonly signal: AbortSignal;
}

/** Runs short tasks one after another in one evaluator, and commits as many as it can. */
export async function runBatch(
  host: Host,
  tasks: readonly Task[],
  { turn, pass, signal }: Turn,
): Promise<void> {
  const commits: Promise<unknown>[] = [];
  let pin: Pin | undefined;
  let accepted = 0;
  try {
    const result = await evaluate(host, tasks, signal, () => (pin ??= host.committer.pin()));
    if ((await turn) && result) accepted = await accept(host, tasks, result, signal, commits);
  } finally {
    pass(accepted === tasks.length);
    await Promise.all(commits).finally(() => pin?.release());
  }
}

async function evaluate(
  host: Host,
  tasks: readonly Task[],
  signal: AbortSignal,
  pin: () => Pin,
): Promise<BatchResult | undefined> {
  const { pace } = host.tasks.scheduler;
  const { database, priority } = tasks[0].spec;
  const input = tasks.map((task) => task.line).join("\n");
  const request = { kind: "tasks", input, database, limits: host.tasks.limitsOf(tasks[0]) } as const;
  const takingBack = new AbortController();
  const takeBack = (): void => takingBack.abort(signal.reason);
  let overdue: NodeJS.Timeout | undefined;
  // The answer may be waiting in the pipe, if it is the host that was held up.
  const batchStarted = (): void =>
    void (overdue = setTimeout(() => setImmediate(takeBack), OVERDUE_MILLISECONDS));
  const urgency = priority === "higher" ? "urgent" : "normal";
  signal.addEventListener("abort", takeBack);
  const context = host.attemptContext(urgency, takingBack.signal, { batchStarted });
  const made = await attempt(request, context, () => pin().snapshot).catch(() => undefined);
  clearTimeout(overdue);
  signal.throwIfAborted();
  if (!made?.result) return void pace.distrust(tasks, RUNS_AFTER_OVERRUN);
  const { finished, isStuck, milliseconds } = made.result;
  if (isStuck) pace.distrust([tasks[finished]], RUNS_AFTER_CUT);
  else pace.ranTogether(tasks.slice(0, finished), milliseconds);
  return made.result;
}

/** Starts the commits of the finished tasks, up to the first that conflicts. Returns how many those are. */
async function accept(
  host: Host,
  tasks: readonly Task[],
  { finished, effects }: BatchResult,
  signal: AbortSignal,
  commits: Promise<unknown>[],
): Promise<number> {
  const withoutUpdate = new Completions();
  const entries: [LogEntry, job: string][] = [];
  let index = 0;
  for (; index < finished && !signal.aborted; index++) {
    const task = tasks[index];
    const { update, notices = [] } = effects.get(index) ?? {};
    const completions = update ? new Completions() : withoutUpdate;
    completions.add(task, notices);
    if (update && !(await isAccepted(host, { update, signal }, completions, commits))) {
      host.tasks.scheduler.pace.distrust([task], RUNS_AFTER_CUT);
      break;
    }
    for (const [name, entry] of notices)
      if (name === "log") entries.push([entry as LogEntry, task.header.job]);
  }
  commits.push(host.commit((edit) => withoutUpdate.writeTo(edit)));
  for (const [entry, job] of entries) host.logSafely(entry, job);
  return index;
}

/** Resolves as soon as the committer has decided, so that the next update can share the same sync. */
function isAccepted(
  host: Host,
  alongside: Commit,
  completions: Completions,
  commits: Promise<unknown>[],
): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const change = (edit: QueueEdit): void => {
      completions.writeTo(edit);
      resolve(true);
    };
    const commit = host.commit(change, alongside);
    commit.then(resolve, reject);
    commits.push(commit);
  });
}

/** Tasks that end in one commit, and what they have spawned. */
class Completions {
  private readonly tasks: Task[] = [];
  private readonly spawns: { readonly origin: Origin; readonly lines: SpawnLine[] }[] = [];

  add(task: Task, notices: readonly Notice[]): void {
    this.tasks.push(task);
    for (const [name, lines] of notices) {
      if (name !== POSTED) continue;
      const { job, limits } = task.header;
      if (this.spawns.at(-1)?.origin.job !== job) this.spawns.push({ origin: { job, limits }, lines: [] });
      receivePosts(this.spawns[this.spawns.length - 1].lines, lines as string[]);
    }
  }

  writeTo(edit: QueueEdit): void {
    for (const task of this.tasks) edit.finish(task);
    for (const { lines, origin } of this.spawns) edit.add(lines, origin);
  }
}
