import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { LOG_LEVELS } from "../database/config/server-properties.ts";
import type { Principal } from "../database/security/principal.ts";
import type { Snapshot } from "../database/snapshot.ts";
import type { HttpRequest, HttpResponse } from "../http/messages.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Sequence } from "../model/item.ts";
import { endSpeculation, setTimeLimit, sleep } from "../pool/channel.ts";
import { fromReport } from "../pool/error-report.ts";
import type { Services, Surroundings } from "../xquery/context.ts";
import type { ModuleSource } from "../xquery/program.ts";
import { type Invocation, mayReadFiles, type Modules, type TransactionMode } from "../xquery/runnable.ts";
import type { SpawnOptions, TaskServices } from "../xquery/task-services.ts";
import type { WebServices } from "../xquery/web-services.ts";
import { evaluate } from "./evals.ts";
import type { Evaluation } from "./evaluation.ts";
import { host } from "./host-calls.ts";
import { isWithin, statFile } from "./modules/folder-shelf.ts";
import { RequestTaskServices } from "./task-services.ts";
import { ModuleResolver } from "./modules/resolver.ts";
import { KeepingNeeded, Rollback } from "./transactions/interruptions.ts";
import { newTransactionId } from "../host/transaction-id.ts";
import type { Mail } from "../http/mail.ts";

/** What the code that a request is running at the moment can ask of the world. */
export class RequestServices implements Services {
  readonly surroundings: Surroundings;
  readonly tasks: TaskServices;
  private readonly evaluation: Evaluation;

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
    this.surroundings = new CurrentSurroundings(evaluation);
    this.tasks = new RequestTaskServices(evaluation);
  }

  get web(): WebServices {
    return this.evaluation.web;
  }

  get principal(): Principal {
    return this.evaluation.snapshots.principal;
  }

  runAs<Result>(principal: Principal, action: () => Result): Result {
    return this.evaluation.snapshots.runAs(principal, action);
  }

  withRoles<Result>(lent: readonly string[], action: () => Result): Result {
    const { isAdmin, user, roles } = this.principal;
    const more = lent.filter((role) => !roles.has(role));
    if (isAdmin || more.length === 0) return action();
    return this.runAs(this.evaluation.snapshots.principalOf(user, [...roles, ...more]), action);
  }

  login(principal: Principal): void {
    this.evaluation.snapshots.principal = principal;
  }

  log(level: string, message: string): void {
    if (LOG_LEVELS.indexOf(level) <= LOG_LEVELS.indexOf(this.tasks.logLevel()))
      this.evaluation.log({ level, message });
  }

  sleep(milliseconds: number): void {
    this.evaluation.spawns.release();
    sleep(milliseconds);
  }

  beforeOutsideChange(): void {
    endSpeculation();
  }

  setTimeLimit(seconds: number): void {
    setTimeLimit((this.evaluation.timeLimit = seconds));
  }

  http(request: HttpRequest): HttpResponse {
    const answer = this.reachOut(() => host.http(request));
    if (answer.error) throw fromReport(answer.error);
    return answer.response;
  }

  mail(message: Mail): void {
    const error = this.reachOut(() => host.mail(message));
    if (error) throw fromReport(error);
  }

  private reachOut<Answer>(ask: () => Answer): Answer {
    const { evaluation } = this;
    if (evaluation.current.modules.readsFiles === false)
      throw new CoppiceError("SEC-PRIV", "A request that may not read files may not use the network either");
    evaluation.snapshots.requireFolder();
    evaluation.beforeLastingEffect();
    evaluation.current.transaction.countEffect();
    return evaluation.caller.wait(ask);
  }

  spawn(invocation: Invocation, options: SpawnOptions): Sequence {
    return this.evaluation.spawns.add(invocation, options);
  }

  declareUpdate(explicitCommit: boolean): void {
    const { transaction, mayUpdate, mayOpen, isBorrowed } = this.evaluation.current;
    if (isBorrowed)
      throw new CoppiceError("XDMP-OWNTXN", "declareUpdate cannot change the transaction of a caller");
    if (!mayUpdate)
      throw new CoppiceError("XDMP-UPDATEFUNCTIONFROMQUERY", "This code was called to run as a query");
    if (explicitCommit && mayOpen) throw new KeepingNeeded();
    transaction.statement.isUpdate = true;
    transaction.isExplicit ||= explicitCommit;
  }

  readModule(path: string, caller: string | undefined): ModuleSource | undefined {
    const { modules } = this.evaluation.current;
    const resolver = new ModuleResolver(modules, this.evaluation.caller);
    const below = path.startsWith(modules.root)
      ? resolver.find(path.slice(modules.root.length), undefined)
      : undefined;
    const uri = below ?? resolver.find(path, caller);
    return uri === undefined ? undefined : resolver.read(uri);
  }

  /** Only files under the modules root can be read, and only by a request that is allowed to. */
  readResource(uri: string): Uint8Array | undefined {
    const { modules } = this.evaluation.current;
    const { root, database } = modules;
    if (!mayReadFiles(modules, this.principal) || database !== undefined || !uri.startsWith("file:///"))
      return undefined;
    const file = fileURLToPath(uri);
    return isWithin(root, file) && statFile(file) ? readFileSync(file) : undefined;
  }
}

class CurrentSurroundings implements Surroundings {
  private readonly evaluation: Evaluation;

  constructor(evaluation: Evaluation) {
    this.evaluation = evaluation;
  }

  get modules(): Modules {
    return this.evaluation.current.modules;
  }

  get mainModule(): string | undefined {
    return this.evaluation.current.mainModule;
  }

  get transactionId(): string {
    return (this.evaluation.current.transaction.id ??= newTransactionId());
  }

  get mode(): TransactionMode {
    return this.evaluation.current.session.options;
  }

  set mode(mode: TransactionMode) {
    const { session } = this.evaluation.current;
    session.options = { ...session.options, ...mode };
  }

  snapshot(database?: string): Snapshot {
    return this.evaluation.caller.snapshot(database).seenBy(this.evaluation.snapshots.principal);
  }

  evaluate(invocation: Invocation): Sequence {
    return evaluate(this.evaluation, invocation);
  }

  lockForUpdate(uri: string): void {
    this.evaluation.current.transaction.lockForUpdate(uri);
  }

  commit(): void {
    this.evaluation.current.transaction.commitsAfterStatement = true;
  }

  rollback(): never {
    throw new Rollback();
  }
}
