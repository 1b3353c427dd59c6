import { findFiles, load } from "../host/load/load.ts";
import { type LoadOptions, settingsOf } from "../host/load/options.ts";
import { documentCount, type LoadFailure, type LoadReport, REFUSED } from "../host/load/report.ts";
import { printable } from "../host/log.ts";
import type { Session } from "../host/session.ts";
import { ProgressBar } from "./progress-bar.ts";
import { counted, print, printJson, say, shortPath, UsageError } from "./report.ts";
import { type DataOptions, withSession } from "./with-session.ts";

const MAX_REFUSALS_SHOWN = 20;
const HOW_TO_RESUME = "What was loaded is stored. Run the same command again to load the rest.";

interface LoadFlags extends DataOptions, Omit<LoadOptions, "database" | "collections" | "permissions"> {
  readonly collection?: LoadOptions["collections"];
  readonly permission?: LoadOptions["permissions"];
  readonly json?: boolean;
}

export async function loadFiles(paths: readonly string[], flags: LoadFlags): Promise<void> {
  const options = { ...flags, collections: flags.collection, permissions: flags.permission };
  await settingsOf(options).catch((error: Error) => Promise.reject(new UsageError(error.message)));
  const work = async (session: Session): Promise<void> => {
    const started = performance.now();
    const report = await loadWithProgress(session, paths, options);
    if (report.failed > 0) process.exitCode = 1;
    if (flags.json) await printJson(report);
    else await print(`${summary(report)} in ${((performance.now() - started) / 1000).toFixed(1)} s\n`);
  };
  await withSession(flags, "none", work, HOW_TO_RESUME);
}

async function loadWithProgress(
  session: Session,
  paths: readonly string[],
  options: LoadOptions,
): Promise<LoadReport> {
  const bar = new ProgressBar();
  const failures = new FailurePrinter();
  let totalFiles: number | undefined;
  // A second walk only counts, because the one that loads stays just ahead of the evaluators.
  if (bar.isVisible)
    countFiles(session, paths).then(
      (count) => (totalFiles = count),
      () => {},
    );
  const onProgress = (report: LoadReport, filesRead: number): void => {
    bar.clear();
    failures.printNew(report);
    if (!bar.isVisible) return;
    bar.draw(totalFiles ? filesRead / totalFiles : undefined, counted(documentCount(report), "document"));
  };
  const report = await load(session, paths, { ...options, onProgress }).finally(() => bar.clear());
  failures.printNew(report);
  for (const note of notes(report, options, failures.shown)) say(note);
  return report;
}

async function countFiles(session: Session, paths: readonly string[]): Promise<number> {
  let count = 0;
  for await (const { names } of findFiles(session, paths)) {
    if (session.isClosed) break;
    count += names.length;
  }
  return count;
}

class FailurePrinter {
  shown = 0;
  private seen = 0;
  private refusals = 0;

  printNew({ failures }: LoadReport): void {
    for (const failure of failures.slice(this.seen)) {
      if (failure.code === REFUSED && ++this.refusals > MAX_REFUSALS_SHOWN) continue;
      say(printable(describeFailure(failure)));
      this.shown++;
    }
    this.seen = failures.length;
  }
}

function describeFailure({ file, line, column, code, message }: LoadFailure): string {
  const place = line === undefined ? "" : `:${line}:${column}`;
  return `${shortPath(file)}${place}: ${code}: ${message}`;
}

function* notes(report: LoadReport, options: LoadOptions, failuresShown: number): Generator<string> {
  const { failed, refused, binary, failures } = report;
  if (failed > failuresShown) yield `... and ${counted(failed - failuresShown, "more failure")}.`;
  if (refused > 0) {
    yield `Kept ${counted(refused, "stored document")} with different content. Add --replace to overwrite, or --skip-existing to leave such documents without an error.`;
  }
  if (failures.some(({ code }) => code === "XDMP-DOCUTF8SEQ" || code === "XDMP-ENCODING")) {
    yield "To name the encoding, add --encoding, as in --encoding windows-1252.";
  }
  if (
    report.unchanged > 0 &&
    !options.replace &&
    (options.collections?.length || options.permissions?.length)
  ) {
    yield "Unchanged documents keep the collections and permissions they had. Add --replace to set those given.";
  }
  if (binary > 0) yield `Stored ${counted(binary, "file")} as binary: the extension decides the format.`;
  if (documentCount(report) === 0) yield "There were no files to load.";
}

function summary({ created, unchanged, replaced, skipped, failed }: LoadReport): string {
  const counts = { created, unchanged, replaced, ...(skipped > 0 && { skipped }), failed };
  return Object.entries(counts)
    .map(([outcome, count]) => `${count} ${outcome}`)
    .join(", ");
}
