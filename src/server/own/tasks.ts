import { serverProperties } from "../../database/config/configuration.ts";
import { configurationError, flag, list, readGiven, text, whole } from "../../database/config/property.ts";
import type { TaskFilter } from "../../host/tasks/page.ts";
import { TASK_STATES } from "../../host/tasks/task-info.ts";
import { PRIORITIES, type Priority } from "../../tasks/spawn.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { json, type Reply, type Route } from "../route.ts";
import { limitOf, limitSchema } from "./input.ts";
import { arrayOf, BOOLEAN, choice, COUNT, described, NUMBER, object, returning, STRING } from "./schema.ts";

const PATH = "/coppice/v1/tasks";
const PAGE = 100;

const TASK = object(
  {
    id: COUNT,
    state: choice(TASK_STATES),
    priority: choice(PRIORITIES),
    job: STRING,
    module: STRING,
    database: STRING,
    variables: { type: "object", additionalProperties: { type: "array" } },
  },
  { user: STRING, due: STRING, error: { type: "object", properties: { code: STRING, message: STRING } } },
);

const RUN = object({
  id: COUNT,
  module: STRING,
  job: STRING,
  database: STRING,
  tasks: described(COUNT, "More than one for a batch"),
  startedAt: STRING,
});

const LANE = object({
  ...{ queued: COUNT, running: COUNT, done: COUNT, failed: COUNT },
  rate: described(NUMBER, "Tasks finished per second"),
  slots: COUNT,
  active: arrayOf(RUN),
});

const CHOICE = { ids: list(whole()), job: text(), module: text(), all: flag() };

/** A task's variables and errors can hold any user's data, so reading them takes more than `manage`. */
export const taskRoutes: readonly Route[] = [
  {
    method: "GET",
    path: `${PATH}/status`,
    privilege: "manage",
    isUrgent: true,
    doc: "Counts the tasks of each priority, and tells what runs in its slots.",
    api: {
      replies: returning(
        object(
          { paused: BOOLEAN, queueLimit: COUNT, higher: LANE, normal: LANE },
          { hosts: arrayOf({ type: "object" }) },
        ),
      ),
    },
    handle: status,
  },
  {
    method: "GET",
    path: PATH,
    privilege: "manage-admin",
    parameters: ["state", "priority", "job", "module", "limit", "after"],
    doc: "Returns a page of the tasks that are unfinished or have failed. While there is a `next`, give it as `after`: with a filter, a page can be short or empty before the end.",
    api: {
      parameters: { state: choice(TASK_STATES), priority: choice(PRIORITIES), limit: limitSchema(PAGE) },
      replies: returning(object({ tasks: arrayOf(TASK) }, { next: STRING })),
    },
    handle: async (call) =>
      json(
        await call.session.manageTasks("page", {
          state: call.choice("state", TASK_STATES),
          priority: call.choice("priority", PRIORITIES),
          job: call.parameter("job"),
          module: call.parameter("module"),
          limit: limitOf(call.parameter("limit"), PAGE),
          after: call.parameter("after"),
        }),
      ),
  },
  {
    method: "GET",
    path: `${PATH}/:id`,
    privilege: "manage-admin",
    doc: "Describes a task that is unfinished or has failed.",
    api: { replies: returning(TASK) },
    handle: inspect,
  },
  changing("cancel", "Takes unfinished tasks out of the queue, and stops those that run."),
  changing("retry", "Queues failed tasks again."),
  changing("purge", "Forgets failed tasks."),
  pausing("pause", true, "Starts no more tasks. Those that run go on."),
  pausing("resume", false, "Starts tasks again."),
];

async function status(call: Call): Promise<Reply> {
  const [counts, runs] = await Promise.all([
    call.session.taskStatus(),
    call.session.manageTasks("runs", undefined),
  ]);
  const properties = serverProperties(call.configuration);
  const lane = (wanted: Priority): object => ({
    ...counts[wanted],
    slots: properties.threads,
    active: runs.flatMap(({ priority, ...run }) => (priority === wanted ? run : [])),
  });
  return json({
    ...counts,
    queueLimit: properties["queue-size"],
    higher: lane("higher"),
    normal: lane("normal"),
  });
}

async function inspect(call: Call): Promise<Reply> {
  const id = whole().read(call.segments.id, "A task's id");
  const task = (await call.session.manageTasks("list", { ids: [id], limit: 1 })).at(0);
  if (task) return json(task);
  throw new HttpError(404, "MANAGE-OBJNOTFOUND", `There is no task ${id}. One that is done is not kept`);
}

function changing(command: "cancel" | "retry" | "purge", doc: string): Route {
  return {
    method: "POST",
    path: `${PATH}/${command}`,
    privilege: "manage-admin",
    isUrgent: true,
    doc: `${doc} A task must match all that is given.`,
    api: {
      body: object(
        {},
        {
          ids: arrayOf(COUNT),
          job: STRING,
          module: STRING,
          all: described(BOOLEAN, "Needed if nothing else is given"),
        },
      ),
      replies: returning(object({ count: COUNT })),
    },
    handle: async (call) =>
      json({ count: await call.session.manageTasks(command, filterOf(await call.json())) }),
  };
}

function filterOf(body: unknown): TaskFilter {
  const { all, ...filter } = readGiven(CHOICE, body, "body");
  if (all || Object.keys(filter).length > 0) return filter;
  throw configurationError('Choose tasks by "ids", "job" or "module", or say "all": true');
}

function pausing(name: string, paused: boolean, doc: string): Route {
  return {
    method: "POST",
    path: `${PATH}/${name}`,
    privilege: "manage-admin",
    isUrgent: true,
    doc,
    api: { replies: returning(object({ paused: BOOLEAN })) },
    async handle(call) {
      await call.session.manageTasks("setPaused", paused);
      return json({ paused });
    },
  };
}
