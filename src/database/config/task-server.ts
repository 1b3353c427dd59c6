import { CoppiceError } from "../../model/errors.ts";
import { type Configuration, resourceId, serverProperties } from "./configuration.ts";
import { anyOf, configurationError, oneOf, only, text } from "./property.ts";
import { isKept, type ResourceKind } from "./resource.ts";
import { SCHEDULED_TASK, type ScheduledTask, TASK_PROPERTIES } from "./scheduled-task.ts";
import { SERVER_PROPERTIES } from "./server-properties.ts";

export const TASK_SERVER = "TaskServer";

const NAME = "task-server-name";

export const TASK_SERVERS: ResourceKind = {
  name: "task-server",
  identity: [NAME],
  table: { [NAME]: oneOf([TASK_SERVER], TASK_SERVER), ...SERVER_PROPERTIES },
  kept: anyOf(
    "debug-threads (debug|profile)-allow log-errors (pre|post)-commit-trigger-(depth|limit) .*-inference-size",
  ),
  all: (configuration) => [{ [NAME]: TASK_SERVER, ...serverProperties(configuration) }],
  idOf: () => String(resourceId("server", TASK_SERVER)),
  save: (configuration, given) =>
    withServerProperties(
      configuration,
      only(given, (key) => key !== NAME),
    ),
  remove() {
    throw configurationError("The task server cannot be deleted");
  },
};

/** The members of the task server's `scheduled-task`, one by one. */
export const SCHEDULED_TASKS: ResourceKind = {
  name: "task",
  identity: ["task-id"],
  table: { "task-id": text(""), ...TASK_PROPERTIES },
  kept: anyOf("task-host task-timestamp"),
  all: (configuration) => tasksOf(configuration).map((task) => ({ "task-id": taskId(task), ...task })),
  idOf: (task) => String(task["task-id"]),
  save(configuration, { "task-id": id, ...given }) {
    const tasks = tasksOf(configuration);
    const index = tasks.findIndex((task) => taskId(task) === id);
    const heeded = only(given, (key) => !isKept(SCHEDULED_TASKS, key));
    const task = SCHEDULED_TASK.read({ ...tasks[index], ...heeded }, "A scheduled task");
    if (tasks.some((other, at) => at !== index && taskId(other) === taskId(task)))
      throw new CoppiceError("MANAGE-OBJEXISTS", `The task ${task["task-path"]} has that schedule already`);
    return withServerProperties(configuration, {
      "scheduled-task": index < 0 ? [...tasks, task] : tasks.with(index, task),
    });
  },
  remove: (configuration, { "task-id": id }) =>
    withServerProperties(configuration, {
      "scheduled-task": tasksOf(configuration).filter((task) => taskId(task) !== id),
    }),
};

export function withServerProperties(
  configuration: Configuration,
  given: Configuration["server"],
): Configuration {
  return { ...configuration, server: { ...configuration.server, ...given } };
}

function tasksOf(configuration: Configuration): readonly ScheduledTask[] {
  return serverProperties(configuration)["scheduled-task"];
}

/** It follows from what runs and when, so it stays when the task is switched off and on. */
function taskId(task: ScheduledTask): string {
  return String(
    resourceId(
      "task",
      JSON.stringify(SCHEDULED_TASK.read({ ...task, "task-enabled": true }, "A scheduled task")),
    ),
  );
}
