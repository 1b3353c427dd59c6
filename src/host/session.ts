import { setMaxListeners } from "node:events";
import type { Configuration } from "../database/config/configuration.ts";
import type { DatabaseStatus } from "../database/status.ts";
import { fromReport } from "../pool/error-report.ts";
import { DEFAULT_LIMITS, type Limits } from "../pool/limits.ts";
import { closedError, Pool } from "../pool/pool.ts";
import type { QueueMark } from "../tasks/queue.ts";
import type { TaskStatus } from "../tasks/status.ts";
import { type Attempt, attempt, type Request } from "./attempt.ts";
import { Batcher } from "./batcher.ts";
import type { CompactReport } from "./compact.ts";
import type { Answer, Listener, TaskFailures, TaskProgress, TaskScope } from "./connection.ts";
import { DataFolder } from "./data-folder.ts";
import { Link } from "./link.ts";
import { formatLogEntry } from "./log.ts";
import type { HostCalls, InputOf, Kind, LogEntry, ResultOf } from "./requests.ts";
import type { TaskCommand, TaskCommands } from "./tasks/manage.ts";

interface SessionOptions {
  /** Or a postgres:// URL. */
  readonly folder: string;
  /** An s3:// URL, for the large stands of data in PostgreSQL. */
  readonly blobs?: string;
  readonly database: string;
  readonly runTasks: TaskScope;
  /** Gets the log lines of this session's requests, and of the tasks in its scope. */
  readonly onLog?: (lines: string) => void;
  readonly onCreate?: (folder: string) => void;
}

export interface SubmitOptions {
  /** Who it runs as. Absent for the folder's owner, who may do everything. */
  readonly user?: string;
  readonly database?: string;
  readonly limits?: Limits;
  /** From `newJob`, for requests whose tasks belong together. */
  readonly job?: string;
  readonly output?: HostCalls["output"];
  readonly nextStep?: HostCalls["nextStep"];
  /** Cancels the request, unless it is committing already. */
  readonly signal?: AbortSignal;
  /** See `Request.inOrder`. */
  readonly inOrder?: boolean;
  readonly triesOnce?: boolean;
}

/**
 * One command's or library user's hold on a data folder. It works the same whether this process
 * owns the folder or another does, and carries on when the owner changes.
 */
export class Session {
  /** Submits statements, the short ones in batches. */
  readonly statements = new Batcher(this);
  private readonly id = `${process.pid}-${Date.now().toString(36)}${Math.random().toString(36).slice(2, 6)}`;
  private readonly options: SessionOptions;
  private readonly folder: DataFolder;
  private readonly link: Link;
  private readonly pool = new Pool();
  private readonly closing = new AbortController();
  /** The requests that have no answer yet, by number, oldest first. */
  private readonly unanswered = new Map<number, SubmitOptions>();
  private requests = 0;
  private jobs = 0;
  private failuresSeen: QueueMark | undefined;

  /** Touches nothing until it is used. */
  constructor(options: SessionOptions) {
    this.options = options;
    this.folder = new DataFolder(options.folder, options.onCreate ?? (() => {}));
    const { id: session, folder, pool, signal, unanswered } = this;
    const listener: Listener = {
      output: async ({ number, chunk }) => (await unanswered.get(number)?.output?.(chunk)) ?? false,
      nextStep: async ({ number, answer }) =>
        (await unanswered.get(number)?.nextStep?.(answer)) ?? "rollback",
      log: (lines) => options.onLog?.(lines),
    };
    const { runTasks, blobs } = options;
    this.link = new Link({ session, runTasks, folder, blobs, pool, listener, signal });
    setMaxListeners(0, signal);
  }

  /** Whether it has used the folder, and so may have queued tasks. */
  get hasJoined(): boolean {
    return this.link.hasJoined;
  }

  get database(): string {
    return this.options.database;
  }

  /** Where the data is, with no password. */
  get place(): string {
    return this.folder.place.name;
  }

  get passwordVariable(): string | undefined {
    return this.folder.place.passwordVariable;
  }

  get folderPath(): string {
    return this.folder.path;
  }

  get isClosed(): boolean {
    return this.closing.signal.aborted;
  }

  /** Aborts when the session closes. */
  get signal(): AbortSignal {
    return this.closing.signal;
  }

  /** Opens the folder, which must exist unless `create` is set. */
  open({ create }: { create: boolean }): Promise<void> {
    return this.link.open(create);
  }

  newJob(): string {
    return `${this.id}.${++this.jobs}`;
  }

  /** Runs a request in an evaluator and commits its update, exactly once. Many may be under way at a time. */
  async submit<K extends Kind>(
    kind: K,
    input: InputOf<K>,
    options: SubmitOptions = {},
  ): Promise<ResultOf<K>> {
    const { database = this.options.database, limits = DEFAULT_LIMITS, job = this.newJob() } = options;
    const { inOrder, triesOnce, user } = options;
    const request = { kind, input, database, limits, inOrder, triesOnce, user };
    const number = ++this.requests;
    const cancel = (): void => void this.link.connection?.cancel(number).catch(() => {});
    this.unanswered.set(number, options);
    options.signal?.addEventListener("abort", cancel);
    try {
      const { result, error } = await this.answer(request, number, job);
      if (error) throw fromReport(error);
      return result as ResultOf<K>;
    } catch (error) {
      options.signal?.throwIfAborted();
      throw error;
    } finally {
      options.signal?.removeEventListener("abort", cancel);
      this.unanswered.delete(number);
    }
  }

  /** Resolves when no task in the session's scope is left, with those that failed since the last call. */
  async waitForTasks(): Promise<TaskFailures> {
    const failures = await this.link.ask((owner) =>
      owner.waitForTasks((this.failuresSeen ?? this.link.began) as QueueMark),
    );
    this.failuresSeen = failures.until;
    return failures;
  }

  taskStatus(): Promise<TaskStatus> {
    return this.link.ask((owner) => owner.taskStatus());
  }

  /** Those of the session's scope. */
  taskProgress(): Promise<TaskProgress> {
    return this.link.ask((owner) => owner.taskProgress());
  }

  manageTasks<Name extends keyof TaskCommands>(
    name: Name,
    argument: TaskCommand<Name>["argument"],
  ): ReturnType<TaskCommands[Name]> {
    return this.link.ask((owner) => owner.manageTasks({ name, argument })) as ReturnType<TaskCommands[Name]>;
  }

  async databases(): Promise<string[]> {
    return (await this.configuration()).databases.map(({ name }) => name);
  }

  configuration(): Promise<Configuration> {
    return this.link.ask((owner) => owner.configuration());
  }

  databaseStatuses(): Promise<DatabaseStatus[]> {
    return this.link.ask((owner) => owner.databaseStatuses());
  }

  compact(): Promise<CompactReport> {
    return this.link.ask((owner) => owner.compact());
  }

  /** An entry that cannot be made is dropped. */
  log(entry: LogEntry): void {
    this.link.ask((owner) => owner.log(entry)).catch(() => {});
  }

  /** Fails the requests under way. Tasks stay queued. Unless `orderly`, an owner does not wait for its guests. */
  async close({ orderly } = { orderly: true }): Promise<void> {
    this.closing.abort(closedError());
    try {
      await this.link.close(orderly);
    } finally {
      await this.pool.close();
    }
  }

  private async answer(request: Request, number: number, job: string): Promise<Answer> {
    let firstAttempt: Attempt | undefined;
    if (!this.hasJoined && !(await this.link.findsData())) {
      firstAttempt = await this.attemptWithoutFolder(request, number);
      if (!firstAttempt.update && !firstAttempt.rerun) return firstAttempt;
      await this.link.allowCreating();
    }
    let tries = 0;
    return this.link.ask((owner) => {
      this.unanswered.get(number)?.signal?.throwIfAborted();
      const [oldestUnanswered] = this.unanswered.keys();
      return owner.submit({ request, number, oldestUnanswered, job, isRepeat: tries++ > 0, firstAttempt });
    });
  }

  private async attemptWithoutFolder(request: Request, number: number): Promise<Attempt> {
    let logged = 0;
    const log = (entry: LogEntry): void => {
      logged++;
      const lines = formatLogEntry(entry);
      this.folder.appendToLog(lines);
      this.options.onLog?.(lines);
    };
    const { pool, place, signal } = this;
    const calls = { log, output: this.unanswered.get(number)?.output };
    const context = { pool, folder: place, urgency: "urgent", signal, calls } as const;
    return { ...(await attempt(request, context, () => undefined)), logged };
  }
}
