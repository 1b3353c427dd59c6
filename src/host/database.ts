import type { CheckReport } from "../database/check/check.ts";
import { checkDocumentSize } from "../formats/limits.ts";
import { CoppiceError } from "../model/errors.ts";
import { fromReport } from "../pool/error-report.ts";
import { DEFAULT_LIMITS, limitsOf, NO_TIME_LIMIT } from "../pool/limits.ts";
import { closedError } from "../pool/pool.ts";
import type { TaskStatus } from "../tasks/status.ts";
import { type MainModule, nameOf } from "../xquery/runnable.ts";
import { type BackupOptions, backUp, exportDocuments } from "./backup/library.ts";
import type { BackupReport } from "./backup/write-backup.ts";
import type { CompactReport } from "./compact.ts";
import type { ConfigureOptions, ConfigureReport } from "./configure.ts";
import type { TaskScope } from "./connection.ts";
import type { ExportReport } from "./load/export-format.ts";
import type { LoadOptions } from "./load/options.ts";
import type { LoadReport } from "./load/report.ts";
import type { InsertInput } from "./requests.ts";
import { moduleInFile, moduleOfCode, runToValues } from "./run-module.ts";
import { Session } from "./session.ts";
import type { TaskFilter, TaskListOptions } from "./tasks/page.ts";
import type { TaskInfo } from "./tasks/task-info.ts";
import { type InputValue, type ResultValue, toPortableVariables } from "./values.ts";

export interface OpenOptions {
  /** `Documents` by default. */
  readonly database?: string;
  /** With data at a postgres:// URL: the s3:// URL for large stands. It is recorded, so it is needed only once. */
  readonly blobs?: string;
  /** Whether a missing folder is created, or is an error. True by default. */
  readonly create?: boolean;
  /**
   * Which queued tasks run in the background while the database is open: those spawned through this
   * object and by its tasks (the default), all that are in the folder's queue, or none.
   */
  readonly runTasks?: TaskScope;
  /** Gets each entry that this object's queries and tasks add to Logs/ErrorLog.txt. */
  readonly onLog?: (entry: string) => void;
}

export interface QueryOptions {
  /** Instead of the one given to `open`. */
  readonly database?: string;
  /** The folder of the modules that are imported or spawned: by default the file's, else the current one. */
  readonly root?: string;
  /** A database to take modules from. The root is then what their URIs start with, `/` by default. */
  readonly modules?: string;
  /** False keeps the query and its tasks from reading files with fn:unparsed-text or fn:json-doc, and from leaving the root. */
  readonly readFiles?: boolean;
  /** In seconds, for each statement and each task that it spawns. 600 by default. */
  readonly timeLimit?: number;
  /** In megabytes, likewise. 2048 by default. */
  readonly memoryLimit?: number;
}

export interface InsertOptions {
  /** Instead of the one given to `open`. */
  readonly database?: string;
  readonly collections?: readonly string[];
  /** By default the URI's extension decides. An object is JSON, and a string with no known extension is XML. */
  readonly format?: InsertInput["format"];
}

/** Values for external variables, by name. A name in a namespace is written `{namespace}local`. */
export type Variables = Readonly<Record<string, InputValue>>;

/**
 * Opens a data folder. Other processes can use it at the same time.
 *
 * @example
 * const db = await open("./data");
 * await db.insert("/kids/1.xml", "<kid><nice/></kid>");
 * const [count] = await db.xquery("count(/kid)");
 * await db.close();
 */
export async function open(folder: string, options: OpenOptions = {}): Promise<Database> {
  const { database = "Documents", create = true, runTasks = "own", blobs, onLog } = options;
  if (typeof folder !== "string" || folder === "") {
    throw new CoppiceError("XDMP-ARG", "open() needs the path of a data folder");
  }
  const session = new Session({
    folder,
    blobs,
    database,
    runTasks,
    onLog: onLog && ((lines) => onLog(lines.slice(0, -1))),
  });
  await session.open({ create });
  return new Database(session);
}

/** An open data folder. Calls may overlap, and each rejects with a `CoppiceError` if it fails. */
export class Database {
  private readonly session: Session;
  private readonly calls = new Set<Promise<unknown>>();
  private readonly closeCalled = new AbortController();
  private closing: Promise<void> | undefined;

  /** Use `open`. */
  constructor(session: Session) {
    this.session = session;
  }

  /** For the library's other entry points. `close` waits for the work, and first aborts its signal. */
  static use<Value>(
    db: Database,
    work: (session: Session, closing: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    return db.track(() => work(db.session, db.closeCalled.signal));
  }

  /**
   * Stores a document, replacing any at that URI, and resolves once it is on disk.
   * A string or bytes are parsed; any other object is stored as JSON.
   */
  insert(uri: string, content: string | Uint8Array | object, options: InsertOptions = {}): Promise<void> {
    return this.track(async () => {
      const { database, collections = [], format, ...unknown } = options;
      for (const name of Object.keys(unknown))
        throw new CoppiceError("XDMP-OPTION", `insert() has no option "${name}"`);
      const texts = Array.isArray(collections)
        ? [uri, format ?? "", ...(collections as unknown[])]
        : [undefined];
      if (content === undefined || texts.some((text) => typeof text !== "string")) {
        throw new CoppiceError(
          "XDMP-ARG",
          "insert() needs a URI, the content, and any collections as an array of strings",
        );
      }
      const source =
        typeof content === "string" || content instanceof Uint8Array
          ? { content, format }
          : { content: JSON.stringify(content), format: format ?? "json" };
      const input: InsertInput = { uri, collections, ...source };
      checkDocumentSize(Buffer.byteLength(input.content));
      const module = { operation: "insert", input, modules: { root: "/" } };
      const statement = { module, variables: [], output: "none", statement: 0 } as const;
      await this.session.statements.run(statement, { database, limits: DEFAULT_LIMITS });
    });
  }

  /**
   * Loads files and folders as `coppice load` does. A file that cannot be loaded stops no other and
   * does not reject: check the report's `failed`.
   */
  load(paths: string | readonly string[], options: LoadOptions = {}): Promise<LoadReport> {
    return this.track(async () => {
      const { load } = await import("./load/load.ts");
      return load(this.session, typeof paths === "string" ? [paths] : paths, options);
    });
  }

  /** Copies every database, the users and the queue as they are at one moment, as `coppice backup` does. */
  backup(folder: string, options: BackupOptions = {}): Promise<BackupReport> {
    return this.track(() => backUp(this.session, folder, options));
  }

  /** Verifies the data and the indexes of every database, as `coppice check` does. Check the report's `ok`. */
  check(): Promise<CheckReport> {
    return this.track(() => this.session.submit("check", undefined, { limits: NO_TIME_LIMIT }));
  }

  /** Gives the space of deleted documents back to the file system, as `coppice compact` does. */
  compact(): Promise<CompactReport> {
    return this.track(() => this.session.compact());
  }

  /** Writes a database's documents into an empty folder, as `coppice export` does. Check the report's `failures`. */
  export(folder: string, { database }: { readonly database?: string } = {}): Promise<ExportReport> {
    return this.track(() => exportDocuments(this.session, folder, database));
  }

  /**
   * Applies database or task server properties, in the JSON of MarkLogic's Management API, as
   * `coppice config apply` does. It resolves once new indexes are built.
   */
  configure(properties: object, options: ConfigureOptions = {}): Promise<ConfigureReport> {
    return this.track(async () =>
      (await import("./configure.ts")).configure(this.session, properties, options),
    );
  }

  /** A database's properties and the task server's, in the form that `configure` takes. */
  configuration({ database }: { readonly database?: string } = {}): Promise<Record<string, unknown>> {
    return this.track(
      async () => (await this.session.submit("show-configuration", undefined, { database })).properties,
    );
  }

  /** Evaluates XQuery and returns the items of its result. Its updates are on disk by then. */
  xquery<Value = ResultValue>(
    code: string,
    variables: Variables = {},
    options: QueryOptions = {},
  ): Promise<Value[]> {
    return this.track(() => this.evaluate<Value>(moduleOfCode(code, options), variables, options));
  }

  /** Like `xquery`, for server-side JavaScript. Its result is the value of its last expression. */
  javascript<Value = ResultValue>(
    code: string,
    variables: Variables = {},
    options: QueryOptions = {},
  ): Promise<Value[]> {
    return this.track(() =>
      this.evaluate<Value>(moduleOfCode(code, options, "javascript"), variables, options),
    );
  }

  /** Like `xquery`, for the main module in a file, in either language. */
  run<Value = ResultValue>(
    file: string,
    variables: Variables = {},
    options: QueryOptions = {},
  ): Promise<Value[]> {
    return this.track(() => this.evaluate<Value>(moduleInFile(file, options), variables, options));
  }

  /**
   * Resolves when none of the tasks that `runTasks` names is queued or running. If any have failed
   * since the last call, it then rejects with COPPICE-TASKFAILED, whose `cause` is the first one's error.
   */
  async waitForTasks(): Promise<void> {
    const { count, first } = await this.session.waitForTasks();
    if (count === 0) return;
    const [{ module, error }] = first;
    const which = count === 1 ? "A task failed" : `${count} tasks failed, the first`;
    throw new CoppiceError("COPPICE-TASKFAILED", `${which} in ${module}: ${error.code}: ${error.message}`, {
      cause: fromReport(error),
    });
  }

  /** Counts the folder's tasks, for each priority. */
  taskStatus(): Promise<TaskStatus> {
    return this.track(() => this.session.taskStatus());
  }

  /** The folder's tasks that are running, queued, delayed or have failed. */
  listTasks(options: TaskListOptions = {}): Promise<TaskInfo[]> {
    return this.track(() => this.session.manageTasks("list", options));
  }

  /** Removes the matching tasks from the queue, stops those that are running, and counts them. `{}` matches all. */
  cancelTasks(filter: TaskFilter): Promise<number> {
    return this.track(() => this.session.manageTasks("cancel", filter));
  }

  /** Queues failed tasks again, and counts them. */
  retryTasks(filter: TaskFilter = {}): Promise<number> {
    return this.track(() => this.session.manageTasks("retry", filter));
  }

  /** Forgets failed tasks, and counts them. */
  purgeTasks(filter: TaskFilter = {}): Promise<number> {
    return this.track(() => this.session.manageTasks("purge", filter));
  }

  /** No process starts a task until `resumeTasks`. Those that are running go on. */
  pauseTasks(): Promise<void> {
    return this.track(() => this.session.manageTasks("setPaused", true));
  }

  resumeTasks(): Promise<void> {
    return this.track(() => this.session.manageTasks("setPaused", false));
  }

  /**
   * Waits for the calls under way, and for work that other processes have handed to this one.
   * Unfinished tasks stay queued: call `waitForTasks` first to finish them.
   */
  close(): Promise<void> {
    this.closeCalled.abort();
    return (this.closing ??= Promise.allSettled(this.calls).then(() => this.session.close()));
  }

  private evaluate<Value>(module: MainModule, variables: Variables, options: QueryOptions): Promise<Value[]> {
    if ("code" in module && typeof module.code !== "string") {
      throw new CoppiceError("XDMP-ARG", "A query must be given as a string");
    }
    const keepsArrays = "code" in module ? module.language !== "xquery" : /\.[sm]js$/i.test(nameOf(module));
    const run = { module, variables: toPortableVariables(variables, keepsArrays), limits: limitsOf(options) };
    return runToValues(this.session, { ...run, database: options.database }) as Promise<Value[]>;
  }

  private async track<Value>(start: () => Promise<Value>): Promise<Value> {
    if (this.closing) throw closedError();
    const call = start();
    this.calls.add(call);
    try {
      return await call;
    } finally {
      this.calls.delete(call);
    }
  }
}
