// There is one group, with one host.
import { hostname } from "node:os";
import { GROUP } from "./app-server.ts";
import { type Configuration, resourceId, serverProperties } from "./configuration.ts";
import { NAMESPACES } from "./database-properties.ts";
import { anyOf, configurationError, oneOf, only, text } from "./property.ts";
import type { ResourceKind } from "./resource.ts";
import { SERVER_PROPERTIES } from "./server-properties.ts";

export const HOST_ID = resourceId("host", "");

const GROUP_NAME = oneOf([GROUP], GROUP);

/** MarkLogic has these on the group. Here they are stored with the task server's. */
const isOfLog = (key: string): boolean => /^(file-log-level|(rotate|keep)-log-files)$/.test(key);

export const GROUPS: ResourceKind = {
  name: "group",
  identity: ["group-name"],
  table: {
    "group-name": GROUP_NAME,
    namespace: NAMESPACES,
    ...(only(SERVER_PROPERTIES, isOfLog) as ResourceKind["table"]),
  },
  kept: anyOf(`
    .*-cache-(size|partitions|timeout|sizing) cache-sizing compressed-tree-read-size (smtp|xdqp|telemetry|s3|performance-metering)-.*
    (http|host|host-initial|retry)-timeout http-user-agent system-log-level background-io-limit metering-enabled
    (meters|security)-database failover-enable events-activated event`),
  all: (configuration) => [
    {
      "group-name": GROUP,
      namespace: [],
      ...only(serverProperties(configuration), isOfLog),
      ...configuration.group,
    },
  ],
  save: (configuration, given) => ({
    ...configuration,
    server: { ...configuration.server, ...only(given, isOfLog) },
    group: { ...configuration.group, ...only(given, (key) => key !== "group-name" && !isOfLog(key)) },
  }),
  remove() {
    throw configurationError(`The group ${GROUP} cannot be deleted`);
  },
};

export function isTraced({ group }: Configuration, event: string): boolean {
  return String(group?.["events-activated"]) === "true" && [group?.event].flat().includes(event);
}

/** The prefixes that code need not declare, each with its URI. */
export function groupNamespaces({ group }: Configuration): [string, string][] {
  const namespaces = (group?.namespace ?? []) as ReturnType<typeof NAMESPACES.read>;
  return namespaces.map((each) => [each.prefix, each["namespace-uri"]]);
}

export const HOSTS: ResourceKind = {
  name: "host",
  identity: ["host-name"],
  table: { "host-name": text(), group: GROUP_NAME },
  all: () => [{ "host-name": hostname(), group: GROUP }],
  idOf: () => String(HOST_ID),
  save(configuration, given) {
    if (given["host-name"] === hostname()) return configuration;
    throw configurationError("A host cannot be added or renamed");
  },
  remove() {
    throw configurationError("The host cannot be deleted");
  },
};
