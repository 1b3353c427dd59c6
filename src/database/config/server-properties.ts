import { list, oneOf, record, text, whole, type ValuesOf } from "./property.ts";
import { SCHEDULED_TASK } from "./scheduled-task.ts";

/** The most severe is first. */
export const LOG_LEVELS = [
  ...["emergency", "alert", "critical", "error", "warning", "notice"],
  ...["info", "config", "debug", "fine", "finer", "finest"],
];

export const MIMETYPE_PROPERTIES = {
  name: text(),
  extension: list(text()),
  format: oneOf(["xml", "json", "text", "binary"]),
};

/** What holds for every database: the task server's properties, and mimetypes. */
export const SERVER_PROPERTIES = {
  threads: whole(16, 1, 256),
  "queue-size": whole(10_000_000, 1),
  "default-time-limit": whole(600, 1),
  "max-time-limit": whole(3600, 1),
  "scheduled-task": list(SCHEDULED_TASK),
  "file-log-level": oneOf(LOG_LEVELS, "info"),
  "rotate-log-files": oneOf(["never", "daily", "monday", "friday", "saturday", "sunday", "monthly"], "daily"),
  "keep-log-files": whole(7, 0, 1000),
  mimetype: list(record(MIMETYPE_PROPERTIES)),
};

export type ServerProperties = ValuesOf<typeof SERVER_PROPERTIES>;
