import { setMaxListeners } from "node:events";
import { accessSync, constants, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { BATCH_BYTES } from "../../host/load/batch.ts";
import { noInserts, type PipelineInput, type RunResult } from "../../host/pipeline-requests.ts";
import type { Session } from "../../host/session.ts";
import { CoppiceError } from "../../model/errors.ts";
import { asCoppiceError, type ErrorReport, fromReport, toReport } from "../../pool/error-report.ts";
import { EVALUATOR_DIED } from "../../pool/evaluator-process.ts";
import { CORES, PARTS_AT_ONCE } from "../../pool/pool.ts";
import { checkPipeline, requestFor } from "../run.ts";
import { type Arrival, ERROR_SUFFIX, hasChanged, Inbox } from "./inbox.ts";
import { moveFile } from "./move.ts";
import { type Folders, foldersOf, realPath, type WatchOptions, type WatchReport } from "./options.ts";

const POLL_MILLISECONDS = 100;
/** How long a file that ends early may stay as it is before it fails. */
const GROWTH_MILLISECONDS = { watching: 600_000, once: 10_000 };
const LONGEST_RETRY_SECONDS = 30;

/** A batch is one request and one commit. It is full at the size of a load's, or when it would take about this long. */
const BATCH_MILLISECONDS = 1000;

/** What one file of a batch can do to the whole request. */
const CAUSED_BY_A_FILE = ["XDMP-MEMORY", "XDMP-EXTIME", "XDMP-FRAGTOOLARGE", EVALUATOR_DIED];
/** A name is too long for its new place, or a file there has the name of its subfolder. */
const CAUSED_BY_A_NAME = ["ENAMETOOLONG", "ENOTDIR", "EEXIST"];
/** Mistakes in the pipeline, in the call or in coppice, which waiting does not mend. */
const MISTAKE = /^(X[SDC]0\d+|XDMP-NOSUCHDB|XDMP-ARG|SEC-PRIV|COPPICE-INTERNAL)$/;

export async function watchFolder(
  session: Session,
  folder: string,
  options: WatchOptions,
): Promise<WatchReport> {
  const watcher = new Watcher(session, foldersOf(folder, options), options);
  await watcher.run();
  return watcher.report;
}

class Watcher {
  readonly report: WatchReport = { ...noInserts(), archived: 0, failed: 0 };
  private readonly session: Session;
  private readonly folders: Folders;
  private readonly options: WatchOptions;
  private readonly request: PipelineInput;
  private readonly inbox: Inbox;
  private readonly stopping = new AbortController();
  /** The batches under way, oldest first. They end in that order. */
  private readonly batches: Promise<void>[] = [];
  private filesPerBatch = 1;
  private isChecked = false;
  private fault: CoppiceError | undefined;

  constructor(session: Session, folders: Folders, options: WatchOptions) {
    setMaxListeners(0, this.stopping.signal);
    this.session = session;
    this.folders = folders;
    this.options = options;
    this.request = { ...requestFor(options.pipeline, options), wantsOutputs: false };
    const excluded = [
      folders.archive,
      folders.failed,
      ...[session.folderPath, options.pipeline].map(realPath),
    ];
    this.inbox = new Inbox(folders.watched, excluded, (path, error) => this.tell(path, path, error));
  }

  async run(): Promise<void> {
    const stop = (): void => this.stopping.abort();
    if (this.options.signal?.aborted) return;
    this.options.signal?.addEventListener("abort", stop);
    try {
      await this.check();
      while (!this.isStopping && (await this.takeFiles()));
    } finally {
      this.options.signal?.removeEventListener("abort", stop);
      await Promise.all(this.batches);
    }
    if (this.fault) throw this.fault;
  }

  private get isStopping(): boolean {
    return this.stopping.signal.aborted;
  }

  private async check(): Promise<void> {
    const { session, options, folders } = this;
    const ports = await this.persist(() => checkPipeline(session, options.pipeline, options));
    if (ports && ports.primaryInput === undefined) {
      throw new CoppiceError(
        "XDMP-ARG",
        `${options.pipeline} has no primary input port to give the files to`,
      );
    }
    mkdirSync(folders.archive, { recursive: true });
    for (const folder of [folders.watched, folders.archive]) accessSync(folder, constants.W_OK);
    await this.persist(() => session.open({ create: true }));
    this.isChecked = true;
  }

  /** Returns whether to look again. */
  private async takeFiles(): Promise<boolean> {
    const ready = (await this.persist(() => this.inbox.scan())) ?? [];
    if (this.options.once && this.inbox.isEmpty) return false;
    for (const files of this.inBatches(ready, CORES)) {
      while (this.batches.length >= PARTS_AT_ONCE) await this.batches[0];
      if (this.isStopping) break;
      this.start(files);
    }
    if (ready.length === 0) await Promise.race([this.pause(POLL_MILLISECONDS), ...this.batches.slice(-1)]);
    return true;
  }

  /** At least `ways` batches, if there are that many files. */
  private *inBatches(files: readonly Arrival[], ways: number): Generator<Arrival[]> {
    let batch: Arrival[] = [];
    let bytes = 0;
    for (const file of files) {
      batch.push(file);
      bytes += file.stats.size;
      if (batch.length < Math.min(this.filesPerBatch, files.length / ways) && bytes < BATCH_BYTES) continue;
      yield batch;
      [batch, bytes] = [[], 0];
    }
    if (batch.length > 0) yield batch;
  }

  private start(files: readonly Arrival[]): void {
    for (const file of files) file.isInHand = true;
    const earlier = this.batches.at(-1);
    const work = this.process(files).catch((error: unknown) => {
      this.fault ??= asCoppiceError(error);
      this.stopping.abort();
    });
    this.batches.push(Promise.all([work, earlier]).then(() => void this.batches.shift()));
  }

  private async process(files: readonly Arrival[]): Promise<void> {
    const results = await this.persist(() => this.submit(files));
    if (!results) return;
    if (Array.isArray(results)) {
      for (const [index, file] of files.entries()) await this.settle(file, results[index]);
    } else if (files.length === 1) {
      await this.settle(files[0], { counts: noInserts(), outputs: {}, error: results });
    } else {
      await this.process(files.slice(0, files.length >> 1));
      await this.process(files.slice(files.length >> 1));
    }
  }

  /** A result for each file, or the error that one of them has brought on all. */
  private async submit(files: readonly Arrival[]): Promise<RunResult[] | ErrorReport> {
    const request = { ...this.request, runs: files.map(({ path }) => [["", { file: path }] as const]) };
    try {
      const { runs, milliseconds } = await this.session.submit("pipeline", request, {
        database: this.options.database,
        inOrder: true,
      });
      this.filesPerBatch = Math.ceil((files.length * BATCH_MILLISECONDS) / (milliseconds + 1));
      return [...runs];
    } catch (error) {
      const report = toReport(error);
      // A signal to the whole process group ends the evaluators too, and that is no file's fault.
      if (CAUSED_BY_A_FILE.includes(report.code) && !this.isStopping) return report;
      throw error;
    }
  }

  private async settle(file: Arrival, { counts, error, endsEarly }: RunResult): Promise<void> {
    for (const count of ["created", "unchanged", "replaced"] as const) this.report[count] += counts[count];
    const deadline = file.seenAt + GROWTH_MILLISECONDS[this.options.once ? "once" : "watching"];
    if (endsEarly && Date.now() < deadline) return this.inbox.putBack(file, deadline);
    // A file that changed meanwhile is not the one that was read, and is taken again.
    const movedTo = await this.persist(() => (hasChanged(file) ? undefined : this.tryToMove(file, error)));
    if (movedTo instanceof CoppiceError) {
      this.inbox.putBack(file, Infinity);
      return this.tell(file.path, file.path, movedTo);
    }
    this.inbox.forget(file);
    if (movedTo !== undefined) this.tell(file.path, movedTo, error && fromReport(error));
  }

  private tell(file: string, movedTo: string, error: CoppiceError | undefined): void {
    this.report[error ? "failed" : "archived"]++;
    this.options.onFile?.({ file, movedTo, error });
  }

  /** Returns the error if the file's own name is in the way, because waiting for that would hold up all others. */
  private tryToMove(file: Arrival, error: ErrorReport | undefined): string | CoppiceError {
    try {
      return this.move(file, error);
    } catch (thrown) {
      if (!CAUSED_BY_A_NAME.includes((thrown as NodeJS.ErrnoException).code ?? "")) throw thrown;
      return asCoppiceError(thrown);
    }
  }

  private move({ path, name }: Arrival, error: ErrorReport | undefined): string {
    if (!error) return moveFile(path, join(this.folders.archive, name));
    const { code, message, location } = error;
    const place = location ? `  at ${location.uri ?? name}:${location.line}:${location.column}\n` : "";
    return moveFile(path, join(this.folders.failed, name), (target) =>
      writeFileSync(target + ERROR_SUFFIX, `${code}: ${message}\n${place}`),
    );
  }

  /** Tries until the work succeeds. Gives undefined if the watcher stops first. */
  private async persist<Result>(work: () => Result | Promise<Result>): Promise<Result | undefined> {
    for (let seconds = 1; ; seconds = Math.min(seconds * 2, LONGEST_RETRY_SECONDS)) {
      try {
        return await work();
      } catch (thrown) {
        const error = asCoppiceError(thrown);
        // A pipeline that breaks under a running watcher is being edited, so the watcher waits for that too.
        if (this.session.isClosed || (MISTAKE.test(error.code) && (this.options.once || !this.isChecked)))
          throw error;
        if (!this.isStopping) this.options.onRetry?.(error, seconds);
      }
      await this.pause(seconds * 1000);
      if (this.isStopping) return undefined;
    }
  }

  private pause(milliseconds: number): Promise<void> {
    return delay(milliseconds, undefined, { signal: this.stopping.signal }).catch(() => {});
  }
}
