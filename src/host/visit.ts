import type { Configuration } from "../database/config/configuration.ts";
import type { DatabaseStatus } from "../database/status.ts";
import { MAX_TIMER_MILLISECONDS } from "../pool/evaluator-process.ts";
import { closedError } from "../pool/pool.ts";
import { Demand } from "../tasks/demand.ts";
import { cancelledError } from "../tasks/edit.ts";
import { requestsWithLedgers } from "../tasks/ledger.ts";
import { type Change, noCounts, type QueueMark } from "../tasks/queue.ts";
import type { TaskStatus } from "../tasks/status.ts";
import type { Attempt } from "./attempt.ts";
import { compact, type CompactReport } from "./compact.ts";
import type {
  Answer,
  Connection,
  Greeting,
  Listener,
  Submission,
  TaskFailures,
  TaskProgress,
} from "./connection.ts";
import type { Host, LogListener } from "./host.ts";
import { findReceipt, receipt, receiptKey, removeReceipts, spentReceipts } from "./receipts.ts";
import type { LogEntry } from "./requests.ts";
import { TASK_COMMANDS, type TaskCommand } from "./tasks/manage.ts";
import { taskInfo } from "./tasks/task-info.ts";

const FAILURES_SHOWN = 10;
/** The receipt of a request from the commit of its first eval until its own. */
const INTERRUPTED: Answer = {
  error: {
    code: "COPPICE-INTERRUPTED",
    markLogicCode: "COPPICE-INTERRUPTED",
    message:
      "The process that ran this request ended after an eval in it had committed, so it is not run again",
  },
};

/** The owner's side of one session. */
export class Visit implements Connection {
  protected readonly host: Host;
  private readonly listener: Listener;
  private readonly needsReceipts: boolean;
  /** With their numbers. */
  private readonly requests = new Map<AbortController, number | undefined>();
  private session = "";
  /** Resolves when the requests that commit in order have all ended. */
  private ordered = Promise.resolve();
  private demand: Demand | undefined;
  private hasLeft = false;

  /** A session needs receipts if it can outlive the host. */
  constructor(host: Host, listener: Listener, needsReceipts: boolean) {
    this.host = host;
    this.listener = listener;
    this.needsReceipts = needsReceipts;
  }

  get isBusy(): boolean {
    return (
      this.requests.size > 0 || (this.demand !== undefined && !this.host.tasks.scheduler.isMet(this.demand))
    );
  }

  greet({ session, runTasks, since = this.host.tasks.queue.mark }: Greeting): Promise<QueueMark> {
    const { queue, scheduler, schedules } = this.host.tasks;
    this.session = session;
    this.host.logListeners.add(this.echo);
    if (runTasks !== "none") {
      this.demand = runTasks === "all" ? new Demand("", 0) : new Demand(session, since.tasks);
      if (runTasks === "all") this.demand.counts.unfinished = queue.unfinished;
      scheduler.add(this.demand);
      schedules.check();
    }
    return Promise.resolve(since);
  }

  async submit(submission: Submission): Promise<Answer> {
    const { request, number, job, isRepeat, firstAttempt } = submission;
    const key = receiptKey(this.session, number);
    const known = isRepeat && findReceipt(this.host.store, key);
    if (known) return known;
    return this.during(async (controller) => {
      await this.host.store.hosts.catchUp();
      const turn = request.inOrder ? this.ordered : undefined;
      const execution = this.host.execute({
        turn,
        request,
        job,
        name: `${this.session}#${number}`,
        firstAttempt,
        urgency: "urgent",
        team: turn && this.session,
        signal: controller.signal,
        cancel: () => controller.abort(cancelledError("The request")),
        output: (chunk) => this.listener.output({ number, chunk }),
        nextStep: (answer) => this.listener.nextStep({ number, answer }),
        hasLedger: isRepeat,
        irreversible: (edit) => edit.write(this.needsReceipts ? [receipt(key, INTERRUPTED)] : []),
        conclude: (made, hasSpawned) => ({ change: this.receiptChange(submission, made, hasSpawned) }),
      });
      if (turn) this.ordered = Promise.allSettled([turn, execution]).then(() => {});
      const { result, error } = await execution;
      return { result, error };
    }, number);
  }

  async waitForTasks(since: QueueMark): Promise<TaskFailures> {
    const { demand } = this;
    const { queue, scheduler } = this.host.tasks;
    if (!demand) return { count: 0, first: [], until: since };
    await queue.hosts.catchUp();
    // While tasks are delayed or paused, nothing else keeps the process alive.
    const keepAlive = setInterval(() => {}, MAX_TIMER_MILLISECONDS);
    await scheduler.whenMet(demand).finally(() => clearInterval(keepAlive));
    const first = [];
    let count = 0;
    for (const group of queue.failedSince(since.failures, demand.covers)) {
      const { failure } = group.header;
      if (failure && ++count <= FAILURES_SHOWN)
        first.push({ ...taskInfo(group.taskAt(0)), error: failure.error });
    }
    return { count, first, until: queue.mark };
  }

  async taskStatus(): Promise<TaskStatus> {
    await this.host.store.hosts.catchUp();
    return this.host.tasks.scheduler.status();
  }

  taskProgress(): Promise<TaskProgress> {
    const { paused = false } = this.host.tasks.queue.totals;
    return Promise.resolve({ ...(this.demand?.counts ?? noCounts()), paused });
  }

  manageTasks({ name, argument }: TaskCommand): Promise<unknown> {
    return this.during(() => TASK_COMMANDS[name](this.host, argument as never) as Promise<unknown>);
  }

  async configuration(): Promise<Configuration> {
    await this.host.store.hosts.catchUp();
    return this.host.committer.configuration;
  }

  async databaseStatuses(): Promise<DatabaseStatus[]> {
    await this.host.store.hosts.catchUp();
    this.host.store.checkClaim();
    return this.host.committer.statuses();
  }

  compact(): Promise<CompactReport> {
    return this.during(({ signal }) => compact(this.host, signal));
  }

  log(entry: LogEntry): Promise<void> {
    return Promise.resolve(this.host.logSafely(entry, undefined));
  }

  cancel(number: number): Promise<void> {
    for (const [controller, own] of this.requests)
      if (own === number) controller.abort(cancelledError("The request"));
    return Promise.resolve();
  }

  /** Stops the session's work but keeps its receipts, because it goes on with another owner. */
  interrupt(): void {
    this.hasLeft = true;
    for (const request of this.requests.keys()) request.abort(closedError());
    this.host.logListeners.delete(this.echo);
    if (this.demand) this.host.tasks.scheduler.remove(this.demand);
  }

  async close(): Promise<void> {
    this.interrupt();
    if (this.host.store.broken.aborted) return;
    const ledgers = [...requestsWithLedgers(this.host.store)].filter((name) =>
      name.startsWith(`${this.session}#`),
    );
    if (ledgers.length > 0) await this.host.commit((edit) => ledgers.forEach((name) => edit.forget(name)));
    await removeReceipts(this.host, spentReceipts(this.host.store, this.session, Infinity));
  }

  /** The owner does not leave meanwhile, unless it is in a hurry. */
  private async during<Value>(
    request: (controller: AbortController) => Promise<Value>,
    number?: number,
  ): Promise<Value> {
    if (this.hasLeft) throw closedError();
    const controller = new AbortController();
    this.requests.set(controller, number);
    try {
      return await request(controller);
    } finally {
      this.requests.delete(controller);
    }
  }

  private readonly echo: LogListener = (lines, job) => {
    if (job === undefined || job.startsWith(this.session) || this.demand?.covers(job))
      this.listener.log(lines);
  };

  private receiptChange(
    { number, oldestUnanswered }: Submission,
    made: Attempt,
    hasSpawned: boolean,
  ): Change | undefined {
    const { result, error, update, hadEffects } = made;
    if (!this.needsReceipts || !(update || hasSpawned || hadEffects)) return undefined;
    const spent = spentReceipts(this.host.store, this.session, oldestUnanswered);
    return (edit) => edit.write([...spent, receipt(receiptKey(this.session, number), { result, error })]);
  }
}
