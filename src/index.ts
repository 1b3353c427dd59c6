export type { CheckReport } from "./database/check/check.ts";
export type { BackupSummary } from "./host/backup/catalog.ts";
export { type BackupOptions, restore } from "./host/backup/library.ts";
export type { RestoreOptions } from "./host/backup/restore.ts";
export type { BackupReport } from "./host/backup/write-backup.ts";
export type { ExportReport } from "./host/load/export-format.ts";
export type { CompactReport } from "./host/compact.ts";
export type { ConfigureOptions, ConfigureReport } from "./host/configure.ts";
export { open } from "./host/database.ts";
export type { Database, InsertOptions, OpenOptions, QueryOptions, Variables } from "./host/database.ts";
export type { LoadOptions } from "./host/load/options.ts";
export type { LoadFailure, LoadReport } from "./host/load/report.ts";
export type { TaskFilter, TaskListOptions } from "./host/tasks/page.ts";
export type { TaskInfo, TaskState } from "./host/tasks/task-info.ts";
export type { InputValue, ResultValue } from "./host/values.ts";
export { CoppiceError, type Location, type StackFrame } from "./model/errors.ts";
export type { Cell, Column, ColumnType, Driver, RowBatch, SqlQuery } from "./mrsql/driver.ts";
export type { Job } from "./mrsql/job.ts";
export type { MrsqlOptions } from "./mrsql/library.ts";
export { mrsql } from "./mrsql/mrsql.ts";
export type { PriorityStatus, TaskStatus } from "./tasks/status.ts";
export { runPipeline, watch } from "./pipeline/library.ts";
export type {
  PipelineDocument,
  PipelineOptions,
  PipelineReport,
  RunPipelineOptions,
} from "./pipeline/run.ts";
export type { WatchOptions, WatchReport } from "./pipeline/watch/options.ts";
