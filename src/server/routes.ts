import { signInRoutes } from "./authentication/sign-in-routes.ts";
import { codeRoutes } from "./code/routes.ts";
import { transactionRoutes } from "./code/transaction-routes.ts";
import { consoleRoutes } from "./console/routes.ts";
import { restPropertyRoutes } from "./documents/properties.ts";
import { documentRoutes } from "./documents/routes.ts";
import { extensionRoutes } from "./extensions/routes.ts";
import { manageRoutes } from "./manage/routes.ts";
import { ownRoutes } from "./own/routes.ts";
import type { Route } from "./route.ts";
import { searchRoutes } from "./search/routes.ts";
import { xdbcRoutes } from "./xdbc/routes.ts";

const ping: Route = {
  method: "GET",
  path: "/v1/ping",
  privilege: "rest-reader",
  parameters: ["database"],
  isUrgent: true,
  doc: "Answers 204 to a user who may use the REST API.",
  handle: () => ({}),
};

/** Every built-in endpoint. Any other path belongs to the port's application. */
export const ROUTES: readonly Route[] = [
  ping,
  ...signInRoutes,
  ...consoleRoutes,
  ...codeRoutes,
  ...transactionRoutes,
  ...xdbcRoutes,
  ...documentRoutes,
  ...extensionRoutes,
  ...searchRoutes,
  ...restPropertyRoutes,
  ...manageRoutes,
  ...ownRoutes(() => ROUTES),
];
