import { hostname } from "node:os";
import { serverProperties } from "../../database/config/configuration.ts";
import { FORESTS } from "../../database/config/forest.ts";
import { HOST_ID } from "../../database/config/group.ts";
import type { Properties } from "../../database/config/property.ts";
import { idOf } from "../../database/config/resources.ts";
import type { DatabaseStatus } from "../../database/status.ts";
import { MEGABYTE } from "../body.ts";
import type { Call } from "../call.ts";
import { statusOfDatabase } from "../own/databases.ts";
import { measure } from "./messages.ts";

export type View = (call: Call, resource: Properties) => Properties | Promise<Properties>;

/** By kind and by the parameter `view`. */
export const STATUS_VIEWS: Readonly<Partial<Record<string, Readonly<Record<string, View>>>>> = {
  database: {
    status: async (call, database) =>
      databaseStatus(await statusOfDatabase(call, String(database["database-name"])), database),
    counts: async (call, database) =>
      databaseCounts(await statusOfDatabase(call, String(database["database-name"]))),
  },
  forest: {
    status: (_, forest) => ({
      "status-properties": {
        state: measure("open", "enum"),
        "master-forest": idOf(FORESTS, forest),
        enabled: measure(forest.enabled, "bool"),
      },
    }),
  },
  host: { status: () => ({ "status-properties": { online: measure(true, "bool") } }) },
  server: {
    status: async (call, server) => ({
      "server-kind": server["server-type"],
      "status-properties":
        server["server-type"] === "task"
          ? await taskServerStatus(call)
          : { enabled: measure(server.enabled, "bool") },
    }),
  },
};

function databaseStatus({ bytes, merges, indexes }: DatabaseStatus, database: Properties): Properties {
  const unbuilt = indexes.filter(({ built }) => built < 1).length;
  return {
    "status-properties": {
      state: measure("available", "enum"),
      "forests-count": measure((database.forest as string[]).length),
      "data-size": measure(Math.ceil(bytes / MEGABYTE), "MB"),
      "merge-count": measure(merges),
      "reindex-count": measure(unbuilt),
      "indexing-state": measure(unbuilt > 0 ? "reindexing" : "not-indexing", "enum"),
    },
  };
}

function databaseCounts({ documents, deletedDocuments }: DatabaseStatus): Properties {
  return {
    "count-properties": {
      documents: measure(documents),
      "active-fragments": measure(documents),
      "deleted-fragments": measure(deletedDocuments),
    },
  };
}

async function taskServerStatus(call: Call): Promise<Properties> {
  const { higher, normal } = await call.session.taskStatus();
  const properties = serverProperties(call.configuration);
  const running = measure(higher.running + normal.running);
  const rate = measure(higher.rate + normal.rate, "1/sec");
  const detail = {
    "relation-id": String(HOST_ID),
    "host-name": hostname(),
    "requests-count": running,
    "request-rate": rate,
    "queue-size": measure(higher.queued + normal.queued),
    "queue-limit": measure(properties["queue-size"]),
  };
  return {
    threads: running,
    "max-threads": measure(properties.threads),
    "total-requests": running,
    "total-request-rate": rate,
    "host-detail": [detail],
  };
}
