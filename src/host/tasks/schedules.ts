import { hash } from "node:crypto";
import { join } from "node:path";
import type { ScheduledTask } from "../../database/config/scheduled-task.ts";
import { DEFAULT_LIMITS } from "../../pool/limits.ts";
import { startsWith } from "../../store/store.ts";
import { jsonRecord, readJsonRecord } from "../../store/records.ts";
import { type SpawnLine, spawnLine } from "../../tasks/spawn.ts";
import { nextTime } from "../../tasks/timetable.ts";
import type { TaskServer } from "./task-server.ts";

/** When each schedule last queued its task, or else was first seen. */
const LAST_TIMES = ["schedules"];
/** The clock can be set, and a machine can be suspended. */
const MAX_WAIT_MILLISECONDS = 60_000;

/** Queues scheduled tasks while some process runs every job's. Times that were missed are made up for by one run. */
export class Schedules {
  private readonly server: TaskServer;
  private readonly report: (message: string) => void;
  private lastTimes: Readonly<Record<string, number>>;
  private timer: NodeJS.Timeout | undefined;
  private stopped = false;
  private wasPaused: boolean | undefined;

  constructor(server: TaskServer, report: (message: string) => void) {
    this.server = server;
    this.report = report;
    const { store, hosts } = server.queue;
    const read = (): Record<string, number> => readJsonRecord(store, LAST_TIMES) ?? {};
    this.lastTimes = read();
    this.wasPaused = server.queue.totals.paused;
    hosts.onWrite((records) => {
      if (records.some(({ key }) => startsWith(key, LAST_TIMES))) this.lastTimes = read();
    });
  }

  /** Queues what is due. Call it when the configuration or the demand for tasks has changed. */
  readonly check = (): void => {
    const { properties, queue, scheduler } = this.server;
    const tasks = properties["scheduled-task"].filter((task) => task["task-enabled"]);
    if (this.stopped || tasks.length + Object.keys(this.lastTimes).length === 0) return;
    const now = Date.now();
    const isServed = !queue.totals.paused && [...scheduler.demands].some(({ jobPrefix }) => jobPrefix === "");
    const lastOf = (task: ScheduledTask): number => this.lastTimes[keyOf(task)] ?? now;
    const due = isServed ? tasks.filter((task) => nextTime(task, lastOf(task)) <= now) : [];
    const times = Object.fromEntries(
      tasks.map((task) => [keyOf(task), due.includes(task) ? now : lastOf(task)]),
    );
    if (JSON.stringify(times) !== JSON.stringify(this.lastTimes)) {
      if (queue.hosts.hasTurn) this.commit(due, times, now);
      else queue.hosts.onTurn(this.check);
    }
    const next = Math.min(now + MAX_WAIT_MILLISECONDS, ...tasks.map((task) => nextTime(task, now)));
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.check(), next - now).unref();
  };

  /** Call it when the queue has changed, since any host may have resumed it. */
  notice(): void {
    const { paused } = this.server.queue.totals;
    if (paused === this.wasPaused) return;
    this.wasPaused = paused;
    this.check();
  }

  stop(): void {
    this.stopped = true;
    clearTimeout(this.timer);
  }

  private commit(due: readonly ScheduledTask[], times: Record<string, number>, now: number): void {
    this.lastTimes = times;
    this.server.queue
      .commit((edit) => {
        for (const task of due)
          edit.add([lineOf(task)], { job: `scheduled-${keyOf(task)}.${now}`, limits: DEFAULT_LIMITS });
        edit.write([jsonRecord(LAST_TIMES, times)]);
      })
      .catch((error: Error) => this.report(`Scheduled tasks could not be queued: ${error.message}`));
  }
}

function keyOf(task: ScheduledTask): string {
  return hash("sha256", JSON.stringify(task)).slice(0, 10);
}

function lineOf(task: ScheduledTask): SpawnLine {
  const { "task-root": root, "task-path": below, "task-modules": database } = task;
  const module =
    database === ""
      ? { modules: { root: join(root, ".") }, path: join(root, below) }
      : { modules: { root, database }, path: `${root.replace(/\/$/, "")}/${below.replace(/^\//, "")}` };
  return spawnLine(
    {
      module,
      database: task["task-database"],
      priority: task["task-priority"],
      user: task["task-user"] || undefined,
    },
    [],
  );
}
