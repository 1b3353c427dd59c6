import { serverProperties } from "./configuration.ts";
import { configurationError, oneOf } from "./property.ts";
import { anyOf, only, type ResourceKind } from "./resource.ts";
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
  save: (configuration, given) => ({
    ...configuration,
    server: { ...configuration.server, ...only(given, (key) => key !== NAME) },
  }),
  remove() {
    throw configurationError("The task server cannot be deleted");
  },
};
