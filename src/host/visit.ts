import { setMaxListeners } from "node:events";
import { closedError } from "../pool/pool.ts";
import type { RecordChange } from "../store/store.ts";
import type { QueueMark } from "../tasks/queue.ts";
import { Demand, type TaskStatus } from "../tasks/scheduler.ts";
import { nameOf } from "../xquery/runnable.ts";
import type { Attempt } from "./attempt.ts";
import type { Answer, Connection, Greeting, Listener, Submission, TaskFailures } from "./connection.ts";
import type { Host, LogListener } from "./host.ts";
import { findReceipt, receipt, receiptKey, removeReceipts, spentReceipts } from "./receipts.ts";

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
  private readonly isGuest: boolean;
  private readonly leaving = new AbortController();
  private session = "";
  private demand: Demand | undefined;
  private requests = 0;

  /** Only a guest can outlive the owner, so only a guest needs receipts. */
  constructor(host: Host, listener: Listener, isGuest: boolean) {
    this.host = host;
    this.listener = listener;
    this.isGuest = isGuest;
    setMaxListeners(0, this.leaving.signal);
  }

  get isBusy(): boolean {
    return this.requests > 0 || (this.demand !== undefined && !this.host.scheduler.isMet(this.demand));
  }

  greet({ session, runTasks, since = this.host.queue.mark }: Greeting): Promise<QueueMark> {
    this.session = session;
    this.host.logListeners.add(this.echo);
    if (runTasks !== "none") {
      this.demand = runTasks === "all" ? new Demand("", 0) : new Demand(session, since.tasks);
      this.host.scheduler.add(this.demand);
    }
    return Promise.resolve(since);
  }

  async submit(submission: Submission): Promise<Answer> {
    const { request, number, job, isRepeat, firstAttempt } = submission;
    const known = isRepeat && findReceipt(this.host.store, receiptKey(this.session, number));
    if (known) return known;
    this.requests++;
    try {
      const { result, error } = await this.host.execute({
        request,
        job,
        firstAttempt,
        urgency: "urgent",
        signal: this.leaving.signal,
        output: (chunk) => this.listener.output({ number, chunk }),
        irreversible: () => (this.isGuest ? [receipt(receiptKey(this.session, number), INTERRUPTED)] : []),
        effectsOf: (made) => ({ spawns: made.spawns, records: this.receiptChanges(submission, made) }),
      });
      return { result, error };
    } finally {
      this.requests--;
    }
  }

  async waitForTasks(since: QueueMark): Promise<TaskFailures> {
    const { demand, host } = this;
    if (!demand) return { count: 0, first: [], until: since };
    await host.scheduler.whenMet(demand);
    const first = [];
    let count = 0;
    for (const { id, job, module, error } of host.queue.failedSince(since)) {
      if (demand.covers(job) && ++count <= FAILURES_SHOWN) first.push({ id, module: nameOf(module), error });
    }
    return { count, first, until: host.queue.mark };
  }

  taskStatus(): Promise<TaskStatus> {
    return Promise.resolve(this.host.scheduler.status());
  }

  databases(): Promise<string[]> {
    return Promise.resolve(this.host.committer.databases());
  }

  /** Stops the session's work but keeps its receipts, because it goes on with another owner. */
  interrupt(): void {
    this.leaving.abort(closedError());
    this.host.logListeners.delete(this.echo);
    if (this.demand) this.host.scheduler.remove(this.demand);
  }

  async close(): Promise<void> {
    this.interrupt();
    await removeReceipts(this.host, spentReceipts(this.host.store, this.session, Infinity));
  }

  private readonly echo: LogListener = (lines, job) => {
    if (job === undefined || job.startsWith(this.session) || this.demand?.covers(job))
      this.listener.log(lines);
  };

  private receiptChanges({ number, oldestUnanswered }: Submission, made: Attempt): RecordChange[] {
    const { result, error, update, spawns } = made;
    if (!this.isGuest || (!update && spawns.length === 0)) return [];
    const spent = spentReceipts(this.host.store, this.session, oldestUnanswered);
    return [...spent, receipt(receiptKey(this.session, number), { result, error })];
  }
}
