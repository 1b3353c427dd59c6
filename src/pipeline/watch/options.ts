import { realpathSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { InsertCounts } from "../../host/pipeline-requests.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { PipelineOptions } from "../run.ts";

export interface WatchOptions extends PipelineOptions {
  /** The pipeline's file. Its primary input gets each file. */
  readonly pipeline: string;
  /** Where a file goes once what the pipeline inserted is on disk. */
  readonly archive: string;
  /** Where a file that fails goes, with its error. By default `failed`, beside the archive. */
  readonly failed?: string;
  /** Stops when no file is left to take. */
  readonly once?: boolean;
  /** Stops once the files in hand are finished. */
  readonly signal?: AbortSignal;
  /** Gets each file as it leaves the folder, with its new path. One that fails and cannot leave keeps its path. */
  readonly onFile?: (event: { file: string; movedTo: string; error?: CoppiceError }) => void;
  /** Gets what keeps the watcher from going on, each time before it waits and tries again. */
  readonly onRetry?: (error: CoppiceError, seconds: number) => void;
}

/** `archived` and `failed` count files, and the rest count documents. */
export interface WatchReport extends InsertCounts {
  archived: number;
  failed: number;
}

/** Absolute, with links followed. */
export interface Folders {
  readonly watched: string;
  readonly archive: string;
  readonly failed: string;
}

export function foldersOf(folder: string, options: WatchOptions): Folders {
  if (
    ![folder, options.archive, options.failed ?? "."].every((path) => typeof path === "string" && path !== "")
  ) {
    throw new CoppiceError(
      "XDMP-ARG",
      "The folder to watch, the archive and the failed folder must be paths",
    );
  }
  const [watched, archive] = [realPath(folder), realPath(options.archive)];
  const failed = realPath(options.failed ?? join(dirname(resolve(options.archive)), "failed"));
  if (!statSync(watched, { throwIfNoEntry: false })?.isDirectory())
    throw new CoppiceError("XDMP-ARG", `There is no folder ${folder} to watch`);
  if (new Set([watched, archive, failed]).size < 3) {
    throw new CoppiceError(
      "XDMP-ARG",
      `The folder to watch, the archive and the failed folder (${failed}) must all differ`,
    );
  }
  return { watched, archive, failed };
}

/** Also of a path that does not exist yet. */
export function realPath(path: string): string {
  const absolute = resolve(path);
  try {
    return realpathSync(absolute);
  } catch {
    return dirname(absolute) === absolute ? absolute : join(realPath(dirname(absolute)), basename(absolute));
  }
}
