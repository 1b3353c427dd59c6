import { type Configuration, databaseNames } from "./configuration.ts";
import {
  anyOf,
  configurationError,
  defaultsOf,
  flag,
  list,
  oneOf,
  plainName,
  record,
  text,
  type ValuesOf,
  whole,
} from "./property.ts";
import { merged, type ResourceKind } from "./resource.ts";
import { TASK_SERVER } from "./task-server.ts";

/** It is always there, and its port is the one given to `coppice serve`. */
export const MAIN_SERVER = "App-Services";
/** The only group. */
export const GROUP = "Default";
/** As in MarkLogic, a rewriter in this folder is what makes a server a REST instance. */
export const REST_MODULES = "/MarkLogic/rest-api/";
export const REWRITER_WITHOUT_XDBC = `${REST_MODULES}rewriter-noxdbc.xml`;

export const REST_PROPERTIES = {
  /** The older way to ask for versions. */
  "content-versions": oneOf(["none", "optional", "required"], "none"),
  debug: flag(false),
  "document-transform-all": flag(true),
  "document-transform-out": text(""),
  "update-policy": oneOf(
    ["merge-metadata", "version-required", "version-optional", "overwrite-metadata"],
    "merge-metadata",
  ),
  "validate-options": flag(true),
  "validate-queries": flag(false),
};

export type RestProperties = ValuesOf<typeof REST_PROPERTIES>;

const APP_SERVER_PROPERTIES = {
  "server-name": plainName(),
  "server-type": oneOf(["http", "xdbc"], "http"),
  "group-name": oneOf([GROUP], GROUP),
  enabled: flag(true),
  port: whole(0, 0, 65_535),
  root: text("/"),
  "modules-database": text(""),
  "content-database": text("Documents"),
  "url-rewriter": text(""),
  "error-handler": text(""),
  "default-error-format": oneOf(["html", "xml", "json", "compatible"], "html"),
  authentication: oneOf(["digest", "basic", "digestbasic", "application-level"], "digest"),
  "default-user": text("nobody"),
  privilege: text(""),
  "default-time-limit": whole(600, 1),
  "max-time-limit": whole(3600, 1),
  "session-timeout": whole(3600, 1),
  "rest-properties": { ...record(REST_PROPERTIES), fallback: defaultsOf(REST_PROPERTIES) },
  // To keep these unheeded would leave a server less protected than it was meant to be.
  "ssl-certificate-template": oneOf([""], ""),
  "external-security": list(oneOf([])),
};

export type AppServer = ValuesOf<typeof APP_SERVER_PROPERTIES>;

const MAIN_DEFAULTS: Partial<AppServer> = {
  "server-name": MAIN_SERVER,
  "modules-database": "Modules",
  "url-rewriter": `${REST_MODULES}rewriter.xml`,
  "default-error-format": "json",
  authentication: "digestbasic",
};

const derived = new WeakMap<Configuration, readonly AppServer[]>();

/** The main server is first. */
export function appServersOf(configuration: Configuration): readonly AppServer[] {
  let servers = derived.get(configuration);
  if (!servers) {
    servers = (configuration.appServers ?? [MAIN_DEFAULTS]).map((server) => ({
      ...defaultsOf(APP_SERVER_PROPERTIES),
      ...server,
    }));
    derived.set(configuration, servers);
  }
  return servers;
}

export function isRestInstance(server: AppServer): boolean {
  return server["url-rewriter"].startsWith(REST_MODULES);
}

export function servesXdbc(server: AppServer): boolean {
  const isRest = server["server-name"] === MAIN_SERVER || isRestInstance(server);
  return server["server-type"] === "xdbc" || (isRest && server["url-rewriter"] !== REWRITER_WITHOUT_XDBC);
}

export const SERVERS: ResourceKind = {
  name: "server",
  identity: ["server-name"],
  table: APP_SERVER_PROPERTIES,
  kept: anyOf(`
    address backlog threads (request|keep-alive)-timeout static-expires .*-inference-size collation coordinate-system
    (pre-commit-trigger|concurrent-request)-(depth|limit) (debug|profile)-allow log-errors file-log-level execute
    display-last-login compute-content-length default-xquery-version multi-version-concurrency-control
    distribute-timestamps output-.* ssl-(allow|disable)-.* ssl-(ciphers|hostname) ssl-require-client-certificate webDAV
    internal-security last-login-database namespace rewrite-resolves-globally`),
  all: appServersOf,
  save: (configuration, given) => ({
    ...configuration,
    appServers: merged(configuration.appServers ?? [MAIN_DEFAULTS], "server-name", given),
  }),
  remove(configuration, { "server-name": name }) {
    if (name === MAIN_SERVER) throw configurationError(`The server ${MAIN_SERVER} cannot be deleted`);
    return {
      ...configuration,
      appServers: configuration.appServers?.filter((each) => each["server-name"] !== name),
    };
  },
  check(configuration) {
    for (const server of appServersOf(configuration)) {
      const problem = problemWith(server, configuration);
      if (problem) throw configurationError(`The server ${server["server-name"]} ${problem}`);
    }
  },
};

function problemWith(server: AppServer, configuration: Configuration): string | undefined {
  const { "server-name": name, port, root, "modules-database": modules } = server;
  if (name === TASK_SERVER) return "is the task server, and has other properties";
  if (name === MAIN_SERVER && (port !== 0 || !server.enabled))
    return "is always enabled, on the port given to `coppice serve`";
  if (name !== MAIN_SERVER && port === 0) return "needs a port";
  const rival = appServersOf(configuration).find((other) => other !== server && other.port === port);
  if (rival && port !== 0) return `cannot share the port ${port} with ${rival["server-name"]}`;
  // The whole file system is no safe default.
  if (modules === "" && !/^([a-z]:)?[\\/]+[^\\/]/i.test(root))
    return "needs a modules-database, or an absolute folder as its root";
  const used = [server["content-database"], ...(modules === "" ? [] : [modules])];
  const missing = used.find((database) => !databaseNames(configuration).includes(database));
  return missing === undefined ? undefined : `needs the database ${JSON.stringify(missing)}`;
}
