import { type AppServer, appServersOf } from "../../database/config/app-server.ts";
import { databaseId } from "../../database/config/configuration.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import { configurationOf } from "../database-access.ts";
import { serverName } from "./servers.ts";

export const serverSettingFunctions = [
  settingOf("database", "xs:unsignedLong", "the id of its content database", (server) =>
    databaseId(server["content-database"]),
  ),
  settingOf(
    "modules-database",
    "xs:unsignedLong",
    "the id of its modules database, or 0 for the file system",
    (server) => (server["modules-database"] === "" ? 0 : databaseId(server["modules-database"])),
  ),
  settingOf("port", "xs:unsignedInt", "its port", ({ port }) => port),
  settingOf("root", "xs:string", "the root of its modules", ({ root }) => root),
];

function settingOf(
  name: string,
  type: string,
  what: string,
  read: (server: AppServer) => Integer | string,
): Builtin {
  return builtin({
    signature: `xdmp:server-${name}($server as xs:unsignedLong) as ${type}?`,
    effects: ["reads-database"],
    doc: `For a server, returns ${what}, as configured. For the task server, nothing.`,
    run(context, id: Integer) {
      const wanted = serverName(context, id);
      const server = appServersOf(configurationOf(context)).find((each) => each["server-name"] === wanted);
      return server && read(server);
    },
  });
}
