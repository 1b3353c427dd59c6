// The library's entry points. What they run is loaded on first use.
import { Database } from "../host/database.ts";
import type { PipelineReport, RunPipelineOptions } from "./run.ts";
import type { WatchOptions, WatchReport } from "./watch/options.ts";

/** Runs the XProc pipeline in a file, as `coppice pipeline` does. What it inserts is on disk when this resolves. */
export function runPipeline(
  db: Database,
  file: string,
  options: RunPipelineOptions = {},
): Promise<PipelineReport> {
  return Database.use(db, async (session) => (await import("./run.ts")).runOnce(session, file, options));
}

/**
 * Runs a pipeline on each file that appears in a folder, as `coppice watch` does, until `signal` is aborted or
 * the database is closed. A file that fails stops no other and does not reject: check the report's `failed`.
 */
export function watch(db: Database, folder: string, options: WatchOptions): Promise<WatchReport> {
  return Database.use(db, async (session, closing) => {
    const signal = AbortSignal.any([closing, ...(options?.signal ? [options.signal] : [])]);
    return (await import("./watch/watcher.ts")).watchFolder(session, folder, { ...options, signal });
  });
}
