import { configurationError, flag, list, oneOf, type Property, record, text, whole } from "./property.ts";

/** In the order of `Date.getDay`. */
export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];

const TIME = /^([01]\d|2[0-3]):[0-5]\d:[0-5]\d(Z|[+-](0\d|1[0-4]):[0-5]\d)?$/;

export const TASK_PROPERTIES = {
  "task-path": text(),
  "task-root": text(),
  "task-type": oneOf(["once", "minutely", "hourly", "daily", "weekly", "monthly"]),
  "task-period": whole(1, 1, 10_000),
  "task-start-date": text(""),
  "task-start-time": text("00:00:00"),
  "task-day": list(oneOf(WEEKDAYS)),
  "task-month-day": whole(1, 1, 31),
  "task-database": text("Documents"),
  "task-modules": text(""),
  /** Empty for the folder's owner. */
  "task-user": text(""),
  "task-priority": oneOf(["normal", "higher"], "normal"),
  "task-enabled": flag(true),
};

const FIELDS = record(TASK_PROPERTIES);

export type ScheduledTask = ReturnType<typeof FIELDS.read>;

export const SCHEDULED_TASK: Property<ScheduledTask> = {
  schema: FIELDS.schema,
  read(given, place) {
    const task = FIELDS.read(given, place);
    const problem = problemWith(task);
    if (problem) throw configurationError(`${place} needs ${problem}`);
    return task;
  },
};

function problemWith(task: ScheduledTask): string | undefined {
  const { "task-type": type, "task-start-date": date } = task;
  if (!TIME.test(task["task-start-time"])) return "a task-start-time such as 23:30:00 or 23:30:00-05:00";
  if (type === "once" && new Date(date).toJSON()?.slice(0, 10) !== date)
    return "a task-start-date such as 2030-12-31";
  if (type === "weekly" && task["task-day"].length === 0) return "a task-day";
  if (task["task-modules"] === "" && !/^([a-z]:)?[\\/]/i.test(task["task-root"]))
    return "an absolute folder as its task-root, or task-modules";
  return undefined;
}
