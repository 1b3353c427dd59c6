import { serverProperties } from "../../database/config/configuration.ts";
import type { DatabaseStatus } from "../../database/status.ts";
import type { PriorityStatus } from "../../tasks/status.ts";
import { PRIORITIES } from "../../tasks/spawn.ts";
import type { Call } from "../call.ts";
import type { Route } from "../route.ts";
import { STRING } from "./schema.ts";

/** No label needs escaping: each is a number, a priority or the name of a database. */
type Sample = readonly [label: string, value: number];
/** One whose name ends in `_total` is a counter. */
type Metric = readonly [name: string, help: string, samples: number | readonly Sample[]];

export const metricsRoute: Route = {
  method: "GET",
  path: "/coppice/v1/metrics",
  privilege: "manage",
  isUrgent: true,
  doc: "Returns the figures of requests, tasks, databases and the process, for Prometheus.",
  api: { replies: { "text/plain": STRING } },
  handle: async (call) => ({
    headers: { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" },
    body: (await metricsOf(call)).map(textOf).join(""),
  }),
};

async function metricsOf({ session, shared, configuration }: Call): Promise<Metric[]> {
  const [tasks, databases] = await Promise.all([session.taskStatus(), session.databaseStatuses()]);
  const byPriority = (count: keyof PriorityStatus): Sample[] =>
    PRIORITIES.map((each) => [`priority="${each}"`, tasks[each][count]]);
  const byDatabase = (figure: (status: DatabaseStatus) => number): Sample[] =>
    databases.map((each) => [`database="${each.name}"`, figure(each)]);
  const { user, system } = process.cpuUsage();
  const { countsByStatus, active } = shared.traffic;
  return [
    [
      "coppice_http_requests_total",
      "Requests answered.",
      Array.from(countsByStatus, ([code, count]) => [`code="${code}"`, count]),
    ],
    ["coppice_http_requests_active", "Requests under way.", active],
    ["coppice_tasks_queued", "Tasks that wait, delayed ones too.", byPriority("queued")],
    ["coppice_tasks_running", "Slots in use.", byPriority("running")],
    ["coppice_tasks_done_total", "Tasks that have finished.", byPriority("done")],
    ["coppice_tasks_failed", "Failed tasks that are kept.", byPriority("failed")],
    ["coppice_task_slots", "Slots of each priority.", serverProperties(configuration).threads],
    ["coppice_tasks_paused", "1 while the queue is paused.", Number(tasks.paused)],
    ["coppice_database_documents", "Documents.", byDatabase(({ documents }) => documents)],
    [
      "coppice_database_deleted_documents",
      "Old versions that await a merge.",
      byDatabase(({ deletedDocuments }) => deletedDocuments),
    ],
    ["coppice_database_bytes", "Size of stands and indexes.", byDatabase(({ bytes }) => bytes)],
    ["coppice_database_stands", "Stands.", byDatabase(({ stands }) => stands.length)],
    ["coppice_database_merges", "Merges that are running.", byDatabase(({ merges }) => merges)],
    [
      "coppice_database_unbuilt_indexes",
      "Indexes being built.",
      byDatabase(({ indexes }) => indexes.filter(({ built }) => built < 1).length),
    ],
    [
      "process_cpu_seconds_total",
      "Processor time of the server, without its evaluators.",
      (user + system) / 1e6,
    ],
    [
      "process_resident_memory_bytes",
      "Memory of the server, without its evaluators.",
      process.memoryUsage.rss(),
    ],
    ["process_start_time_seconds", "When the server started, since 1970.", performance.timeOrigin / 1000],
  ];
}

function textOf([name, help, samples]: Metric): string {
  const lines =
    typeof samples === "number"
      ? [`${name} ${samples}\n`]
      : samples.map(([label, value]) => `${name}{${label}} ${value}\n`);
  return `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith("_total") ? "counter" : "gauge"}\n${lines.join("")}`;
}
