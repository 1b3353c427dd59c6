import type { Configuration } from "./configuration.ts";
import { configurationError, defaultsOf, only, plainName, secret, text, type ValuesOf } from "./property.ts";
import { merged, type ResourceKind } from "./resource.ts";

const NAME = "connection-name";

const CONNECTION_PROPERTIES = {
  [NAME]: plainName(),
  driver: text(),
  password: secret(""),
  "password-env": text(""),
};

/** A SQL database that MR SQL jobs can name. */
export type Connection = ValuesOf<typeof CONNECTION_PROPERTIES>;

/** With their passwords. */
export function connectionsOf({ connections = [] }: Configuration): Connection[] {
  return connections.map((connection) => ({ ...defaultsOf(CONNECTION_PROPERTIES), ...connection }));
}

export const CONNECTIONS: ResourceKind = {
  name: "connection",
  identity: [NAME],
  table: CONNECTION_PROPERTIES,
  isSecurity: true,
  all: (configuration) => connectionsOf(configuration).map((each) => only(each, (key) => key !== "password")),
  secretOf: ({ connections }, connection) =>
    connections?.find((each) => each[NAME] === connection[NAME])?.password,
  save(configuration, given) {
    const { connections = [] } = configuration;
    const old = connections.find((each) => each[NAME] === given[NAME]);
    // A stored password is not sent to another address.
    const isMoved = "driver" in given && given.driver !== old?.driver;
    return {
      ...configuration,
      connections: merged(connections, NAME, isMoved ? { password: "", ...given } : given),
    };
  },
  remove: (configuration, connection) => ({
    ...configuration,
    connections: configuration.connections?.filter((each) => each[NAME] !== connection[NAME]),
  }),
  check({ connections = [] }) {
    for (const { [NAME]: name, driver = "" } of connections) {
      const problem = problemWith(driver);
      if (problem) throw configurationError(`The driver of the connection ${name} ${problem}`);
    }
  },
};

/** It does not quote the URL. */
function problemWith(driver: string): string | undefined {
  if (/^sqlite:/i.test(driver))
    return /^sqlite:([a-z]:)?[\\/]/i.test(driver) ? undefined : "needs an absolute path";
  if (!/^\w+:\/\//.test(driver)) return "must be a URL, such as postgres://clerk@localhost/shop";
  if (/^\w+:\/\/[^@]*:.*@|[?;&]\s*\w*(password|pwd)=/is.test(driver))
    return 'is shown to others, so give its password as "password" or "password-env"';
  return undefined;
}
