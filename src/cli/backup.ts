import type { BackupSummary } from "../host/backup/catalog.ts";
import {
  type BackupOptions,
  backUp,
  exportDocuments,
  restore as restoreInto,
} from "../host/backup/library.ts";
import { verifyBackup } from "../host/backup/restore.ts";
import type { Session } from "../host/session.ts";
import { counted, megabytes, print, printJson, say } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

interface Flags extends DataOptions {
  readonly json?: boolean;
}

function contents({ documents, tasks, bytes }: BackupSummary): string {
  return `${counted(documents, "document")} and ${counted(tasks, "unfinished task")}, ${megabytes(bytes)}`;
}

async function show({ json }: Flags, report: object, line: string): Promise<void> {
  await (json ? printJson(report) : print(`${line}\n`));
}

export function backup(folder: string, flags: Flags & BackupOptions): Promise<void> {
  const work = async (session: Session): Promise<void> => {
    const report = await backUp(session, folder, flags);
    await show(
      flags,
      report,
      `Backed up ${contents(report)}, of which ${megabytes(report.bytesWritten)} were new`,
    );
  };
  return withSession(flags, "none", work, "The last finished backup in that folder is whole.");
}

export async function restore(source: string, flags: Flags & { readonly dryRun?: boolean }): Promise<void> {
  const summary = flags.dryRun ? verifyBackup(source).summary : await restoreInto(source, flags.data, flags);
  await show(
    flags,
    summary,
    `${flags.dryRun ? "Verified" : "Restored"} ${contents(summary)}, as of ${summary.taken}`,
  );
  if (!flags.dryRun) say("The task queue is paused. To let tasks run: coppice tasks resume");
}

export function exportFiles(folder: string, flags: Flags): Promise<void> {
  const work = async (session: Session): Promise<void> => {
    const report = await exportDocuments(session, folder);
    const { documents, bytes, failures } = report;
    for (const { uri, code, message } of failures) say(`${uri}: ${code}: ${message}`);
    if (failures.length > 0) process.exitCode = 1;
    await show(
      flags,
      report,
      `Exported ${counted(documents, "document")}, ${megabytes(bytes)}; ${failures.length} failed`,
    );
  };
  return withSession(
    flags,
    "none",
    work,
    "The export is not finished. Empty its folder, and run the command again.",
  );
}
