import { serverProperties } from "../database/config/configuration.ts";
import type { ServerProperties } from "../database/config/server-properties.ts";
import type { Documents } from "../database/documents.ts";
import type { Transaction } from "../database/transaction.ts";
import { noFolderError } from "../host/data-folder.ts";
import type { LogEntry } from "../host/requests.ts";
import type { Item } from "../model/item.ts";
import type { DynamicContext, Variables } from "../xquery/context.ts";
import type { Modules, RunOptions } from "../xquery/runnable.ts";
import type { RequestContext } from "./context.ts";
import { host } from "./host-calls.ts";
import type { Caller } from "./invocations.ts";
import { ResponseWriter } from "./results/response.ts";
import { RequestServices } from "./services.ts";
import type { Sink } from "./results/sink.ts";
import { Spawns } from "./spawns.ts";
import { LastingEffect } from "./transactions/interruptions.ts";
import type { OpenTransaction } from "./transactions/open-transaction.ts";
import type { Runs } from "./transactions/run-transaction.ts";
import { Snapshots } from "./transactions/snapshots.ts";
import { Web } from "./web/web.ts";

/** What a running module has of its own. That of a same-statement eval shares the rest with its caller's. */
export interface Frame {
  readonly modules: Modules;
  readonly mainModule?: string;
  readonly transaction: OpenTransaction;
  /** The options of the module's next transaction. */
  readonly session: { options: RunOptions };
  /** False where options have made it a query, whatever its code declares. */
  readonly mayUpdate: boolean;
  /** See `StatementInput.mayOpen`. */
  readonly mayOpen?: boolean;
  /** The transaction is that of the caller. */
  readonly isBorrowed?: boolean;
}

/**
 * One request's run of a module, with the evals that it calls: all in this process. Running code holds on to
 * `documents` and `services`, and both follow the innermost frame, so a closure can run in another transaction.
 */
export class Evaluation {
  /** An evaluator runs one at a time. */
  static latest: Evaluation;
  readonly snapshots: Snapshots;
  readonly spawns = new Spawns(this);
  /** The hashes of the sources that it has had the host store. */
  readonly keptSources = new Set<string>();
  frame: Frame | undefined;
  staysUndoable = false;
  /** In seconds, if its code has set one. */
  timeLimit: number | undefined;
  /** See `RunOptions.triggerChain`. */
  triggerChain: readonly string[] = [];
  /** That of the request's own statement. A task in a batch has none that anyone reads. */
  response = new ResponseWriter(() => false);
  web = new Web(this, undefined);
  /** What an operation has returned. */
  value: unknown;
  private heldLog: LogEntry[] | undefined;
  private readonly documents: Documents = new CurrentDocuments(this);
  private readonly services = new RequestServices(this);

  constructor(context: RequestContext) {
    this.snapshots = new Snapshots(context);
    Evaluation.latest = this;
  }

  /** The frame of the code that is running. */
  get current(): Frame {
    if (!this.frame) throw new Error("No statement is running");
    return this.frame;
  }

  get serverProperties(): ServerProperties {
    const { reader, pinned } = this.snapshots.context;
    return serverProperties(reader.manifest(pinned).configuration);
  }

  get caller(): Caller {
    const { modules, transaction } = this.current;
    const { snapshots } = this;
    return {
      modules,
      database: transaction.database,
      principal: snapshots.principal,
      snapshot: (database = transaction.database) => snapshots.recent(database),
      wait: (action) => this.wait(action),
    };
  }

  within<Result>(frame: Frame, action: () => Result): Result {
    const outer = this.frame;
    this.frame = frame;
    try {
      return action();
    } finally {
      this.frame = outer;
    }
  }

  run(statement: Runs, variables: Variables, emit: (item: Item) => void): void {
    statement.run(this.dynamicContext(), { variables }, emit);
  }

  /** For code that may have to run again. Returns a function that takes back its items, spawns, login, headers and session fields. */
  savepoint(sink?: Sink): () => void {
    const { principal } = this.snapshots;
    const [forgetSpawns, restoreWeb] = [this.spawns.savepoint(), this.web.savepoint()];
    const forgetItems = sink?.savepoint();
    return () => {
      forgetItems?.();
      forgetSpawns();
      restoreWeb();
      this.snapshots.principal = principal;
    };
  }

  log(entry: LogEntry): void {
    if (this.heldLog) this.heldLog.push(entry);
    else host.log(entry);
  }

  /** For code that may have to run again. */
  holdLog(): void {
    this.heldLog = [];
  }

  releaseLog(isKept: boolean): void {
    for (const entry of (isKept && this.heldLog) || []) host.log(entry);
    this.heldLog = undefined;
  }

  beforeLastingEffect(): void {
    if (this.staysUndoable) throw new LastingEffect();
  }

  dynamicContext(): DynamicContext {
    return { documents: this.documents, services: this.services, now: Date.now() };
  }

  /** A task's result can be used outside the eval that spawned it, so it is the present transaction that waits. */
  private wait<Value>(action: () => Value): Value {
    const transaction = this.frame?.transaction;
    this.snapshots.requireFolder();
    transaction?.beforeWaiting();
    const value = action();
    this.snapshots.fallBehind();
    transaction?.catchUp();
    return value;
  }
}

class CurrentDocuments implements Documents {
  private readonly evaluation: Evaluation;

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
  }

  get transaction(): Transaction {
    return this.evaluation.current.transaction.statement;
  }

  get version(): number {
    return this.transaction.version + 2 ** 32 * this.evaluation.snapshots.principal.serial;
  }

  readonly doc: Documents["doc"] = (uri) => this.readable.doc(uri);
  readonly search: Documents["search"] = (...args) => this.readable.search(...args);
  readonly partition: Documents["partition"] = (...args) => this.readable.partition(...args);
  readonly savepoint: Documents["savepoint"] = () => {
    const undos = [this.transaction.savepoint(), this.evaluation.spawns.conditionalSavepoint()];
    return () => undos.forEach((undo) => undo());
  };

  /** A folder that is missing was more likely misnamed than empty, so a search in it must not just find nothing. */
  private get readable(): Transaction {
    const { folder, folderExists } = this.evaluation.snapshots.context;
    if (!folderExists) throw noFolderError(folder);
    return this.transaction;
  }
}
