// The entry points for backups and exports. What they run is loaded on first use.
import { resolve } from "node:path";
import { CoppiceError } from "../../model/errors.ts";
import { NO_TIME_LIMIT } from "../../pool/limits.ts";
import { isAddress } from "../../store/place.ts";
import type { ExportReport } from "../load/export-format.ts";
import type { Session } from "../session.ts";
import type { BackupSummary } from "./catalog.ts";
import type { RestoreOptions } from "./restore.ts";
import type { BackupReport } from "./write-backup.ts";

export interface BackupOptions {
  /** Overwrites a backup of other data, or of a later state. */
  readonly replace?: boolean;
}

export async function backUp(
  session: Session,
  folder: string,
  { replace = false }: BackupOptions,
): Promise<BackupReport> {
  const input = { folder: checkedFolder(folder), replace };
  await session.open({ create: false });
  return session.submit("backup", input, { limits: NO_TIME_LIMIT });
}

export async function exportDocuments(
  session: Session,
  folder: string,
  database?: string,
): Promise<ExportReport> {
  const path = checkedFolder(folder);
  await session.open({ create: false });
  return session.submit("export", path, { database, limits: NO_TIME_LIMIT });
}

/**
 * Restores a backup into a data folder or a postgres:// URL that is empty, as `coppice restore` does.
 * Its queue is paused: call `resumeTasks` to go on with it.
 */
export async function restore(
  source: string,
  data: string,
  options: RestoreOptions = {},
): Promise<BackupSummary> {
  return (await import("./restore.ts")).restoreBackup(checkedFolder(source), checkedPath(data), options);
}

/** A URL would otherwise become a local folder, with any password in its name. */
function checkedFolder(path: string): string {
  if (!isAddress(checkedPath(path))) return resolve(path);
  throw new CoppiceError("XDMP-ARG", "A backup or an export is a folder on this machine, not a URL");
}

function checkedPath(path: string): string {
  if (typeof path === "string" && path !== "") return path;
  throw new CoppiceError("XDMP-ARG", "A folder must be named by a path that is not empty");
}
