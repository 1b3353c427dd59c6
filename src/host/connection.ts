import type { Configuration } from "../database/config/configuration.ts";
import type { DatabaseStatus } from "../database/status.ts";
import type { ErrorReport } from "../pool/error-report.ts";
import type { Counts, QueueMark } from "../tasks/queue.ts";
import type { TaskStatus } from "../tasks/status.ts";
import type { Attempt, Request } from "./attempt.ts";
import type { CompactReport } from "./compact.ts";
import type { KeptAnswer, KeptStep } from "./kept-transaction.ts";
import type { LogEntry, OutputChunk } from "./requests.ts";
import type { TaskCommand } from "./tasks/manage.ts";
import type { TaskInfo } from "./tasks/task-info.ts";

/** Which queued tasks are run while a session is open: those that it caused, any, or none. */
export type TaskScope = "own" | "all" | "none";

export interface Greeting {
  readonly session: string;
  readonly runTasks: TaskScope;
  /** Where the queue stood when the session began, if it began with an earlier owner. */
  readonly since: QueueMark | undefined;
}

export interface Submission {
  readonly request: Request;
  /** Counts the requests of one session. */
  readonly number: number;
  /** The session has the answers to all requests before this one. */
  readonly oldestUnanswered: number;
  readonly job: string;
  /** An earlier owner may have committed it. */
  readonly isRepeat: boolean;
  readonly firstAttempt: Attempt | undefined;
}

export interface Answer {
  readonly result?: unknown;
  readonly error?: ErrorReport;
}

export interface TaskFailures {
  readonly count: number;
  /** The first few. */
  readonly first: readonly (TaskInfo & { readonly error: ErrorReport })[];
  /** Where the queue stood when they were counted. */
  readonly until: QueueMark;
}

/** Of the tasks in a session's scope. Those that are done or have failed are counted from when it joined. */
export interface TaskProgress extends Readonly<Counts> {
  readonly paused: boolean;
}

/** What a session asks of the folder's owner, in this process or in another. */
export interface Connection {
  /** Returns where the queue stood when the session began. */
  greet(greeting: Greeting): Promise<QueueMark>;
  submit(submission: Submission): Promise<Answer>;
  /** Resolves when no task in the session's scope is left, with those that have failed since the mark. */
  waitForTasks(since: QueueMark): Promise<TaskFailures>;
  taskStatus(): Promise<TaskStatus>;
  taskProgress(): Promise<TaskProgress>;
  manageTasks(command: TaskCommand): Promise<unknown>;
  /** The latest that is durable. */
  configuration(): Promise<Configuration>;
  databaseStatuses(): Promise<DatabaseStatus[]>;
  compact(): Promise<CompactReport>;
  log(entry: LogEntry): Promise<void>;
  /** Stops the request with this number, unless it has ended. */
  cancel(number: number): Promise<void>;
  /** An orderly close by the owner waits for the work of its guests. */
  close(orderly: boolean): Promise<void>;
}

/** What the owner sends to a session. */
export interface Listener {
  /** Answers whether more is wanted. */
  output(sent: { readonly number: number; readonly chunk: OutputChunk }): Promise<boolean>;
  nextStep(sent: { readonly number: number; readonly answer: KeptAnswer | undefined }): Promise<KeptStep>;
  log(lines: string): void;
}

/** The owner has gone, and the session must find the next one. */
export class ConnectionLost extends Error {}
