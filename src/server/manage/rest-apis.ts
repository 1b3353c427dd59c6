// A REST instance is a server with MarkLogic's REST rewriter. These endpoints make one together with its databases.
import {
  type AppServer,
  appServersOf,
  GROUP,
  isRestInstance,
  REST_MODULES,
  REWRITER_WITHOUT_XDBC,
  SERVERS,
  servesXdbc,
} from "../../database/config/app-server.ts";
import { DATABASES } from "../../database/config/database.ts";
import {
  flag,
  isObject,
  oneOf,
  plainName,
  type Properties,
  record,
  text,
  whole,
} from "../../database/config/property.ts";
import { findResource, noSuchResource } from "../../database/config/resources.ts";
import type { Call } from "../call.ts";
import type { Reply, Route } from "../route.ts";
import { commitEdits, editOf } from "./editing.ts";
import { propertiesReply, readPayload, wantsJson } from "./messages.ts";
import { forestDeletions } from "./resource-routes.ts";

const PATH = "/v1/rest-apis";
const NAMESPACE = "http://marklogic.com/rest-api";
const FIRST_PORT = 8003;

const REST_API = {
  name: plainName(),
  group: oneOf([GROUP], GROUP),
  database: text(""),
  "modules-database": text(""),
  port: whole(0, 0, 65_535),
  "xdbc-enabled": flag(true),
  "forests-per-host": whole(1),
  "error-format": oneOf(["json", "xml"], "json"),
};

/** What `include` can name. */
const INCLUDED = { content: "content-database", modules: "modules-database" } as const;

export const restApiRoutes: readonly Route[] = [
  {
    method: "GET",
    path: PATH,
    privilege: "manage",
    parameters: ["format", "database"],
    doc: "Lists the REST instances, or those of one database.",
    handle(call: Call): Reply {
      const listed = instancesOf(call).filter(
        (server) => !call.query.has("database") || server["content-database"] === call.database,
      );
      return propertiesReply(
        call,
        "rest-apis",
        { [wantsJson(call) ? "rest-apis" : "rest-api"]: listed.map(describe) },
        NAMESPACE,
      );
    },
  },
  {
    method: "POST",
    path: PATH,
    privilege: "manage-admin",
    parameters: ["format"],
    doc: "Creates a REST instance, with its content and modules databases unless they exist.",
    handle: create,
  },
  {
    method: "GET",
    path: `${PATH}/:name`,
    privilege: "manage",
    parameters: ["format", "group"],
    doc: "Describes a REST instance.",
    handle: (call) => propertiesReply(call, "rest-api", describe(instanceNamed(call)), NAMESPACE),
  },
  {
    method: "DELETE",
    path: `${PATH}/:name`,
    privilege: "manage-admin",
    parameters: ["format", "group", "include"],
    doc: "Deletes a REST instance; with include=content or include=modules, that database too.",
    handle: remove,
  },
];

async function create(call: Call): Promise<Reply> {
  const payload = await readPayload(call, { table: REST_API });
  const given = record(REST_API).read(
    isObject(payload["rest-api"]) ? payload["rest-api"] : payload,
    "rest-api",
  );
  const server: Partial<AppServer> = {
    "server-name": given.name,
    port: given.port || freePort(call),
    "content-database": given.database || `${given.name}-content`,
    "modules-database": given["modules-database"] || `${given.name}-modules`,
    "url-rewriter": given["xdbc-enabled"] === false ? REWRITER_WITHOUT_XDBC : `${REST_MODULES}rewriter.xml`,
    "default-error-format": given["error-format"],
  };
  const databases = Object.values(INCLUDED).map((key) =>
    editOf("save", DATABASES, { "database-name": server[key] }),
  );
  await commitEdits(call, [...databases, editOf("create", SERVERS, server)]);
  return { status: 201, headers: { Location: `${PATH}/${encodeURIComponent(given.name)}` } };
}

async function remove(call: Call): Promise<Reply> {
  const server = instanceNamed(call);
  const databases = call.query.getAll("include").flatMap((included) => {
    const key = {
      "database-name": server[INCLUDED[oneOf(["content", "modules"]).read(included, "include")]],
    };
    const database = findResource(call.configuration, DATABASES, key);
    return database ? [...forestDeletions(database), editOf("delete", DATABASES, key)] : [];
  });
  await commitEdits(call, [
    editOf("delete", SERVERS, { "server-name": server["server-name"] }),
    ...databases,
  ]);
  return { status: 202 };
}

function instancesOf(call: Call): AppServer[] {
  return appServersOf(call.configuration).filter(isRestInstance);
}

function instanceNamed(call: Call): AppServer {
  const name = call.segments.name as string;
  const server = instancesOf(call).find((each) => each["server-name"] === name);
  if (server) return server;
  throw noSuchResource(SERVERS, name);
}

function describe(server: AppServer): Properties {
  return {
    name: server["server-name"],
    group: GROUP,
    database: server["content-database"],
    "modules-database": server["modules-database"],
    port: server.port,
    "xdbc-enabled": servesXdbc(server),
    "error-format": server["default-error-format"],
  };
}

function freePort(call: Call): number {
  const taken = appServersOf(call.configuration).map(({ port }) => port);
  let port = FIRST_PORT;
  while (taken.includes(port)) port++;
  return port;
}
