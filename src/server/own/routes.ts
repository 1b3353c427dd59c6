// The endpoints that only coppice has.
import packageJson from "../../../package.json" with { type: "json" };
import { json, type Route } from "../route.ts";
import { databaseRoutes } from "./databases.ts";
import { logRoute } from "./logs.ts";
import { metricsRoute } from "./metrics.ts";
import { mrsqlRoutes } from "./mrsql-routes.ts";
import { openApi } from "./openapi.ts";
import { choice, COUNT, object, returning, STRING } from "./schema.ts";
import { taskRoutes } from "./tasks.ts";

/** `allRoutes` is the table that these become part of. */
export function ownRoutes(allRoutes: () => readonly Route[]): Route[] {
  return [
    ...taskRoutes,
    logRoute,
    ...databaseRoutes,
    ...mrsqlRoutes,
    metricsRoute,
    {
      method: "GET",
      path: "/coppice/v1/health",
      privilege: "signed-in",
      isUrgent: true,
      doc: "Answers while the server can reach its data.",
      api: { replies: returning(object({ status: choice(["ok"]), version: STRING, uptimeSeconds: COUNT })) },
      async handle(call) {
        await call.session.databaseStatuses();
        return json({
          status: "ok",
          version: packageJson.version,
          uptimeSeconds: Math.floor(process.uptime()),
        });
      },
    },
    {
      method: "GET",
      path: "/coppice/v1/openapi.json",
      privilege: "signed-in",
      doc: "Describes these endpoints in OpenAPI 3.1.",
      api: { replies: returning({ type: "object" }) },
      handle: () => json(openApi(allRoutes())),
    },
  ];
}
