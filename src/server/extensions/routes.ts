import type { Route } from "../route.ts";
import { assetRoutes } from "./asset-routes.ts";
import { installRoutes } from "./install-routes.ts";
import { resourceRoutes } from "./resource-routes.ts";

export const extensionRoutes: readonly Route[] = [...assetRoutes, ...installRoutes, ...resourceRoutes];
