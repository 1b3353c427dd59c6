// A data folder is one host with two servers: one runs tasks, and the other every other request.
import { hostname } from "node:os";
import { databaseId } from "../../database/config/configuration.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { RequestState, ServerState } from "../../xquery/task-services.ts";

const SERVER_STATUS = "http://marklogic.com/xdmp/status/server";
const HOST_STATUS = "http://marklogic.com/xdmp/status/host";
const TASK_SERVER = "TaskServer";
const APP_SERVER = "App-Services";
const SERVERS = [TASK_SERVER, APP_SERVER];

const hostId = (): bigint => databaseId("host:");
const serverId = (name: string): bigint => databaseId(`server:${name}`);
const serverOf = ({ isTask }: RequestState): string => (isTask ? TASK_SERVER : APP_SERVER);

export const serverFunctions = [
  builtin({
    signature: "xdmp:host($name as xs:string) as xs:unsignedLong",
    optional: 1,
    effects: [],
    doc: "Returns the id of the host. There is one.",
    run: (_, name?: string) => {
      if (name === undefined || name === hostname() || name === "localhost") return hostId();
      throw noSuchHost(name);
    },
  }),
  builtin({
    signature: "xdmp:hosts() as xs:unsignedLong*",
    effects: [],
    doc: "Returns the ids of all hosts. There is one.",
    run: () => [hostId()],
  }),
  builtin({
    signature: "xdmp:host-name($host as xs:unsignedLong) as xs:string",
    optional: 1,
    effects: [],
    doc: "Returns the name of the machine.",
    run: (_, host: Integer = hostId()) => (checkHost(host), hostname()),
  }),
  builtin({
    signature: "xdmp:host-status($hosts as xs:unsignedLong*) as element()*",
    privilege: "status",
    effects: ["non-deterministic"],
    doc: "Returns a host-status element with host-id, host-name, current-time and task-server/task-server-id.",
    run: (_, hosts: readonly Integer[]) =>
      hosts.map((host) => (checkHost(host), elementOf(hostStatus(), HOST_STATUS))),
  }),
  builtin({
    signature: "xdmp:server($name as xs:string) as xs:unsignedLong+",
    optional: 1,
    effects: [],
    doc: "Returns the id of TaskServer or App-Services: by default, of the one that runs this request.",
    run: ({ services }, name?: string) => {
      if (name !== undefined && !SERVERS.includes(name)) throw noSuchServer(name);
      return [serverId(name ?? serverOf(services.tasks.ownRequest()))];
    },
  }),
  builtin({
    signature: "xdmp:servers() as xs:unsignedLong*",
    effects: [],
    doc: "Returns the ids of TaskServer and App-Services.",
    run: () => SERVERS.map(serverId),
  }),
  builtin({
    signature: "xdmp:server-name($server as xs:unsignedLong) as xs:string",
    effects: [],
    doc: "Returns the name of the server with that id.",
    run: (_, server: Integer) => serverName(server),
  }),
  builtin({
    signature: "xdmp:server-status($host as xs:unsignedLong, $servers as xs:unsignedLong*) as element()*",
    privilege: "status",
    effects: ["side-effect"],
    doc: "Returns a server-status element for each server, with its running requests. That of TaskServer also has max-threads, queue-size, queue-limit and request-rate.",
    run: ({ services }, host: Integer, servers: readonly Integer[]) => {
      checkHost(host);
      const state = services.tasks.serverState();
      return servers.map((server) => elementOf(serverStatus(serverName(server), state), SERVER_STATUS));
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

function running(
  { services }: CallContext,
  host: Integer,
  server: Integer,
  ids: readonly Integer[],
): RequestState[] {
  checkHost(host);
  const name = serverName(server);
  return services.tasks
    .serverState()
    .requests.filter((each) => serverOf(each) === name && ids.includes(each.id));
}

function hostStatus(): Outline {
  const taskServer = leaves({ "task-server-id": serverId(TASK_SERVER) });
  const host = leaves({
    "host-id": hostId(),
    "host-name": hostname(),
    "current-time": new Date().toISOString(),
  });
  return ["host-status", [...host, ["task-server", taskServer]]];
}

function serverStatus(name: string, state: ServerState): Outline {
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
    "server-kind": name === TASK_SERVER ? "task" : "http",
    "host-id": hostId(),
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
    "host-id": hostId(),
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

function checkHost(id: Integer): void {
  if (id !== hostId()) throw noSuchHost(id);
}

function serverName(id: Integer): string {
  const name = SERVERS.find((each) => serverId(each) === id);
  if (name === undefined) throw noSuchServer(id);
  return name;
}

function noSuchHost(which: string | Integer): CoppiceError {
  return new CoppiceError("XDMP-NOSUCHHOST", `There is no host ${which}. xdmp:host() is the only one`);
}

function noSuchServer(which: string | Integer): CoppiceError {
  return new CoppiceError("XDMP-NOSUCHSERVER", `There is no server ${which}, only ${SERVERS.join(" and ")}`);
}
