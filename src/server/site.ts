import { type AppServer, appServersOf, MAIN_SERVER } from "../database/config/app-server.ts";
import type { Configuration } from "../database/config/configuration.ts";
import type { Limits } from "../pool/limits.ts";
import type { Modules } from "../xquery/runnable.ts";
import { HttpError } from "./errors.ts";

/** What one port serves. */
export interface Site {
  readonly name: string;
  readonly database: string;
  readonly modules: Modules;
  readonly limits: Limits;
  readonly properties: AppServer;
}

/** What the command line lays over the configuration. Only the limits hold for other servers than the main one. */
export interface SiteFlags {
  readonly database?: string;
  readonly root?: string;
  readonly limits: Limits;
}

/** Finds each server's site in the configuration that a request has. */
export class Sites {
  private readonly flags: SiteFlags;
  private readonly known = new WeakMap<AppServer, Site>();

  constructor(flags: SiteFlags) {
    this.flags = flags;
  }

  find(name: string, configuration: Configuration): Site {
    const properties = appServersOf(configuration).find((server) => server["server-name"] === name);
    if (!properties?.enabled) throw new HttpError(404, "XDMP-NOSUCHSERVER", `The server ${name} is gone`);
    let site = this.known.get(properties);
    if (!site) this.known.set(properties, (site = this.siteOf(properties)));
    return site;
  }

  private siteOf(properties: AppServer): Site {
    const { "server-name": name, "modules-database": modules } = properties;
    const { limits } = this.flags;
    const { database = properties["content-database"], root }: Partial<SiteFlags> =
      name === MAIN_SERVER ? this.flags : {};
    return {
      name,
      database,
      modules: root === undefined ? { root: properties.root, database: modules || undefined } : { root },
      limits: { ...limits, seconds: limits.taskSeconds ?? properties["default-time-limit"] },
      properties,
    };
  }
}
