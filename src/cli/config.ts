import { readFileSync } from "node:fs";
import { parseProperties } from "../database/config/apply.ts";
import { configure, type ConfigureReport } from "../host/configure.ts";
import { printable } from "../host/log.ts";
import { ProgressBar } from "./progress-bar.ts";
import { print, printJson, say, UsageError } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

interface ApplyOptions extends DataOptions {
  readonly dryRun?: boolean;
  readonly allowDrop?: boolean;
  readonly json?: boolean;
}

const HOW_TO_RESUME =
  "Queries stay right, but are slower until the indexes are built. To resume, run it again.";

export async function applyConfig(
  file: string,
  options: ApplyOptions,
  namesDatabase: boolean,
): Promise<void> {
  const properties = parseProperties(readFileSync(file === "-" ? 0 : file), file);
  if (namesDatabase) checkDatabaseName(properties, file, options.database);
  const progress = new BuildProgress();
  await withSession(
    options,
    "none",
    async (session) => {
      const onProgress = (share: number): void => progress.show(share);
      await configure(session, properties, { ...options, onProgress }, (report) =>
        printReport(report, options),
      ).finally(() => progress.clear());
    },
    HOW_TO_RESUME,
  );
}

export function showConfig(options: DataOptions): Promise<void> {
  return withSession(options, "none", async (session) => {
    await session.open({ create: false });
    const { properties, bytesToIndex } = await session.submit("show-configuration", undefined);
    await printJson(properties);
    if (bytesToIndex > 0) say("An index is not built yet. `coppice config apply` waits for it.");
  });
}

function checkDatabaseName(properties: unknown, file: string, database: string): void {
  for (const each of [properties].flat() as ({ "database-name"?: unknown } | null)[]) {
    const named = each?.["database-name"] ?? database;
    if (named !== database)
      throw new UsageError(`--database is ${database}, but ${file} is for ${JSON.stringify(named)}`);
  }
}

async function printReport(report: ConfigureReport, { json, dryRun }: ApplyOptions): Promise<void> {
  if (json) return printJson(report);
  const lines = report.changes.map(
    ({ database, resource, action, what }) => `${database ?? resource ?? "Task server"}: ${action} ${what}`,
  );
  await print(`${lines.map(printable).join("\n") || "No changes."}\n`);
  if (report.needless.length > 0) say(`These make no difference in coppice: ${report.needless.join(", ")}`);
  if (dryRun) say("This was a dry run: nothing was changed.");
}

/** A bar on a terminal; elsewhere, a line for each tenth. */
class BuildProgress extends ProgressBar {
  private tenths = -1;

  show(share: number): void {
    if (this.isVisible) return this.draw(share, "building indexes");
    if (Math.floor(10 * share) > this.tenths) say(`Building indexes: ${Math.floor(100 * share)}%`);
    this.tenths = Math.floor(10 * share);
  }
}
