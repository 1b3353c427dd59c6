import { KeptTransaction } from "../../host/kept-transaction.ts";
import { CoppiceError } from "../../model/errors.ts";
import { cancelledError } from "../../tasks/edit.ts";
import type { Principal } from "../../database/security/principal.ts";
import { busyError } from "../body.ts";
import type { Call } from "../call.ts";
import { HttpError } from "../errors.ts";
import { newTransactionId } from "../../host/transaction-id.ts";

/** How much of the room for open transactions one user may take. */
const SHARE_OF_ONE_USER = 3 / 4;
/** A transaction that has no time limit of its own counts as abandoned when no request has used it for so long. */
const IDLE_SECONDS = 60;
export const MAX_SECONDS = 3600;

interface TransactionSettings {
  readonly name?: string;
  readonly seconds?: number;
  readonly update?: boolean;
  readonly timestamp?: number;
}

/** A transaction that a client knows by its id. */
export class ClientTransaction extends KeptTransaction {
  readonly id: string;
  readonly began = new Date();
  readonly name: string;
  readonly database: string;
  readonly user: string;
  readonly seconds: number;
  readonly update: boolean;
  private readonly idle: NodeJS.Timeout | undefined;
  private running = 0;

  constructor(call: Call, { name = "client-txn", seconds, update = true, timestamp }: TransactionSettings) {
    const limits = { ...call.site.limits, seconds: seconds ?? call.site.limits.seconds };
    const id = newTransactionId();
    super(call.session, { id, update, timestamp }, call.submitOptions({ limits }));
    this.id = id;
    [this.name, this.database, this.user] = [name, call.database, call.user.name];
    [this.seconds, this.update] = [limits.seconds, update];
    const abandoned = new CoppiceError("XDMP-NOTXN", `The transaction was not used for ${IDLE_SECONDS} s`);
    if (seconds === undefined)
      this.idle = setTimeout(() => this.running === 0 && this.stop(abandoned), IDLE_SECONDS * 1000).unref();
    void this.ended.then(() => clearTimeout(this.idle));
  }

  override run(...args: Parameters<KeptTransaction["run"]>): ReturnType<KeptTransaction["run"]> {
    this.running++;
    return super.run(...args).finally(() => {
      this.running--;
      this.idle?.refresh();
    });
  }
}

/** The transactions that are open in one server. */
export class Transactions {
  private readonly open = new Map<string, ClientTransaction>();
  private readonly maxOpen: number;

  /** Each holds an evaluator, as a request does. */
  constructor(maxOpen: number) {
    this.maxOpen = maxOpen;
  }

  begin(call: Call, settings: TransactionSettings): ClientTransaction {
    if (this.open.size >= this.maxOpen) throw busyError("open transactions");
    const own = [...this.open.values()].filter(({ user }) => user === call.user.name);
    if (own.length >= this.maxOpen * SHARE_OF_ONE_USER) throw busyError("open transactions of one user");
    const transaction = new ClientTransaction(call, settings);
    this.open.set(transaction.id, transaction);
    void transaction.ended.then(() => this.open.delete(transaction.id));
    return transaction;
  }

  /** Only its own user can use a transaction. */
  find(id: string, user: Principal): ClientTransaction {
    if (!/^\d+$/.test(id))
      throw new HttpError(
        400,
        "XDMP-RWINVAL",
        `The txid for set-transaction is a number, not ${JSON.stringify(id)}`,
      );
    const transaction = this.open.get(id);
    if (transaction?.user === user.name) return transaction;
    throw new HttpError(
      400,
      "XDMP-NOTXN",
      `There is no open transaction ${JSON.stringify(id)}. It may have run out of time`,
    );
  }

  async rollBackAll(): Promise<void> {
    for (const transaction of this.open.values()) transaction.stop(cancelledError("The transaction"));
    await Promise.all([...this.open.values()].map(({ ended }) => ended));
  }
}
