import type { Route } from "../route.ts";
import { browseRoutes } from "./browse.ts";
import { fileRoutes } from "./files.ts";
import { queryRoutes } from "./query.ts";

export const consoleRoutes: readonly Route[] = [...fileRoutes, ...queryRoutes, ...browseRoutes];
