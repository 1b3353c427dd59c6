// A data folder is one host. Its task server runs tasks, and its main server lists every other request as its own.
import { hostname } from "node:os";
import { appServersOf, MAIN_SERVER } from "../../database/config/app-server.ts";
import { databaseId, resourceId } from "../../database/config/configuration.ts";
import { HOST_ID } from "../../database/config/group.ts";
import { TASK_SERVER } from "../../database/config/task-server.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { RequestState, ServerState } from "../../xquery/task-services.ts";
import { configurationOf } from "../database-access.ts";

const SERVER_STATUS = "http://marklogic.com/xdmp/status/server";
const HOST_STATUS = "http://marklogic.com/xdmp/status/host";

export const serverId = (name: string): bigint => resourceId("server", name);
const serverOf = ({ isTask }: RequestState): string => (isTask ? TASK_SERVER : MAIN_SERVER);

export const serverFunctions = [
  builtin({
    signature: "xdmp:host($name as xs:string) as xs:unsignedLong",
    optional: 1,
    effects: [],
    doc: "Returns the id of the host. There is one.",
    run: (_, name?: string) => {
      if (name === undefined || name === hostname() || name === "localhost") return HOST_ID;
      throw noSuchHost(name);
    },
  }),
  builtin({
    signature: "xdmp:hosts() as xs:unsignedLong*",
    effects: [],
    doc: "Returns the ids of all hosts. There is one.",
    run: () => [HOST_ID],
  }),
  builtin({
    signature: "xdmp:host-name($host as xs:unsignedLong) as xs:string",
    optional: 1,
    effects: [],
    doc: "Returns the name of the machine.",
    run: (_, host: Integer = HOST_ID) => (checkHost(host), hostname()),
  }),
  builtin({
    signature: "xdmp:hostname() as xs:string",
    effects: [],
    doc: "Returns the name of the machine.",
    run: () => hostname(),
  }),
  builtin({
    signature: "xdmp:host-status($hosts as xs:unsignedLong*) as element()*",
    privilege: "status",
    effects: ["non-deterministic"],
    doc: "Returns a host-status element with host-id, host-name, current-time, task-server/task-server-id, and under transactions the caller's own.",
    run: (context, hosts: readonly Integer[]) =>
      hosts.map((host) => (checkHost(host), elementOf(hostStatus(context), HOST_STATUS))),
  }),
  builtin({
    signature: "xdmp:server($name as xs:string, $group as xs:unsignedLong) as xs:unsignedLong+",
    optional: 2,
    effects: ["reads-database"],
    doc: "Returns the id of the server with that name: by default, of the one that runs this request.",
    run: (context, name?: string) => {
      if (name !== undefined && !serverNames(context).includes(name)) throw noSuchServer(context, name);
      return [serverId(name ?? ownServer(context))];
    },
  }),
  builtin({
    signature: "xdmp:servers() as xs:unsignedLong*",
    effects: ["reads-database"],
    doc: "Returns the ids of TaskServer, App-Services and the configured servers.",
    run: (context) => serverNames(context).map(serverId),
  }),
  builtin({
    signature: "xdmp:server-name($server as xs:unsignedLong) as xs:string",
    effects: ["reads-database"],
    doc: "Returns the name of the server with that id.",
    run: (context, server: Integer) => serverName(context, server),
  }),
  builtin({
    signature: "xdmp:server-status($host as xs:unsignedLong, $servers as xs:unsignedLong*) as element()*",
    privilege: "status",
    effects: ["side-effect"],
    doc: "Returns a server-status element for each server, with its running requests, modules and root. That of TaskServer also has max-threads, queue-size, queue-limit and request-rate.",
    run: (context, host: Integer, servers: readonly Integer[]) => {
      checkHost(host);
      const state = context.services.tasks.serverState();
      return servers.map((server) =>
        elementOf(serverStatus(context, serverName(context, server), state), SERVER_STATUS),
      );
    },
  }),
  builtin({
    signature: "xdmp:request() as xs:unsignedLong",
    effects: [],
    doc: "Returns the id of this request. That of a task is the id that `coppice tasks` shows.",
    run: ({ services }) => services.tasks.ownRequest().id,
  }),
  builtin({
    signature:
      "xdmp:request-status($host as xs:unsignedLong, $server as xs:unsignedLong, $requests as xs:unsignedLong*) as element()*",
    privilege: "status",
    effects: ["side-effect"],
    doc: "Returns a request-status element for each of those requests that is running.",
    run: (context, host: Integer, server: Integer, ids: readonly Integer[]) =>
      running(context, host, server, ids).map((request) => elementOf(requestStatus(request), SERVER_STATUS)),
  }),
  builtin({
    signature:
      "xdmp:request-cancel($host as xs:unsignedLong, $server as xs:unsignedLong, $request as xs:unsignedLong) as empty-sequence()",
    privilege: "cancel-any-requests",
    effects: ["side-effect"],
    doc: "Stops a running request, whose updates are then not made. A task is removed from the queue. A request that has ended is left alone.",
    run: (context, host: Integer, server: Integer, request: Integer) => {
      for (const { id } of running(context, host, server, [request]))
        context.services.tasks.cancelRequest(id);
    },
  }),
];

function ownServer({ services }: CallContext): string {
  return services.web.exchange?.request.server ?? serverOf(services.tasks.ownRequest());
}

function running(
  context: CallContext,
  host: Integer,
  server: Integer,
  ids: readonly Integer[],
): RequestState[] {
  checkHost(host);
  const name = serverName(context, server);
  return context.services.tasks
    .serverState()
    .requests.filter((each) => each.isTask === (name === TASK_SERVER) && ids.includes(each.id));
}

function hostStatus({ services }: CallContext): Outline {
  const [id, { timeLimit }] = [services.surroundings.transactionId, services.tasks.ownRequest()];
  const transaction: Outline = ["transaction", leaves({ "transaction-id": id, "time-limit": timeLimit })];
  const taskServer = leaves({ "task-server-id": serverId(TASK_SERVER) });
  const host = leaves({
    "host-id": HOST_ID,
    "host-name": hostname(),
    "current-time": new Date().toISOString(),
  });
  return ["host-status", [...host, ["task-server", taskServer], ["transactions", [transaction]]]];
}

function serverStatus(context: CallContext, name: string, state: ServerState): Outline {
  const properties = appServersOf(configurationOf(context)).find((server) => server["server-name"] === name);
  // The command line can give the running server another root than the configured one.
  const { root, database } =
    properties && name !== ownServer(context)
      ? { root: properties.root, database: properties["modules-database"] }
      : context.services.surroundings.modules;
  const requests = state.requests.filter((request) => serverOf(request) === name);
  const queue = name === TASK_SERVER && {
    "max-threads": state.threads,
    "queue-size": state.queued,
    "queue-limit": state.queueLimit,
    "request-rate": state.rate,
  };
  const server = leaves({
    "server-id": serverId(name),
    "server-name": name,
    "server-kind": properties?.["server-type"] ?? "task",
    modules: database ? databaseId(database) : 0,
    root,
    "host-id": HOST_ID,
    "current-time": new Date().toISOString(),
    threads: requests.length,
    ...queue,
  });
  return ["server-status", [...server, ["request-statuses", requests.map(requestStatus)]]];
}

function requestStatus(request: RequestState): Outline {
  const status = leaves({
    "request-id": request.id,
    "server-id": serverId(serverOf(request)),
    "host-id": HOST_ID,
    database: databaseId(request.database),
    "request-text": request.module,
    "start-time": new Date(request.startedAt).toISOString(),
    "time-limit": request.timeLimit,
    job: request.job,
  });
  return ["request-status", status];
}

function leaves(values: Readonly<Record<string, string | number | bigint>>): Outline[] {
  return Object.entries(values).map(([name, value]) => [name, String(value)]);
}

export function checkHost(id: Integer): void {
  if (id !== HOST_ID) throw noSuchHost(id);
}

export function serverNames(context: CallContext): string[] {
  return [TASK_SERVER, ...appServersOf(configurationOf(context)).map((server) => server["server-name"])];
}

export function serverName(context: CallContext, id: Integer): string {
  const name = serverNames(context).find((each) => serverId(each) === id);
  if (name === undefined) throw noSuchServer(context, id);
  return name;
}

function noSuchHost(which: string | Integer): CoppiceError {
  return new CoppiceError("XDMP-NOSUCHHOST", `There is no host ${which}. xdmp:host() is the only one`);
}

function noSuchServer(context: CallContext, which: string | Integer): CoppiceError {
  return new CoppiceError(
    "XDMP-NOSUCHSERVER",
    `There is no server ${which}, only ${serverNames(context).join(", ")}`,
  );
}
