export type { ConfigureOptions, ConfigureReport } from "./host/configure.ts";
export { open } from "./host/database.ts";
export type { Database, InsertOptions, OpenOptions, QueryOptions, Variables } from "./host/database.ts";
export type { LoadOptions } from "./host/load/options.ts";
export type { LoadFailure, LoadReport } from "./host/load/report.ts";
export type { InputValue, ResultValue } from "./host/values.ts";
export { CoppiceError, type Location } from "./model/errors.ts";
export type { PriorityStatus, TaskStatus } from "./tasks/scheduler.ts";
