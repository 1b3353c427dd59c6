// XCC keeps a session's mode and transaction itself. It sends them with each request, and learns of changes by cookies.
import { databaseOfForest } from "../../database/config/forest.ts";
import type { StatementResult } from "../../host/requests.ts";
import { choose } from "../../model/options.ts";
import type { TransactionMode } from "../../xquery/runnable.ts";
import { modeName, TRANSACTION_MODES } from "../../xquery/transaction-mode.ts";
import type { Call, RunSettings } from "../call.ts";
import type { ClientTransaction } from "../code/transactions.ts";
import { HttpError } from "../errors.ts";

/** A version before 10 stalls on a chunked response. */
const OLD_XCC = /MarkLogicXCC\/\d\./;

/** What one request says of its session, and what becomes of that. */
export class XdbcSession implements RunSettings {
  readonly limits: RunSettings["limits"];
  /** Those of the form, or for an insert the parameters. */
  readonly fields: URLSearchParams;
  mode: TransactionMode = {};
  private readonly call: Call;

  /** `elsewhere` is the privilege for another database than the port's. */
  constructor(call: Call, fields: URLSearchParams, elsewhere: string) {
    [this.call, this.fields] = [call, fields];
    call.responder.neverStreams = OLD_XCC.test(call.header("user-agent") ?? "");
    call.responder.lateCookies = () => this.cookies();
    const id = fields.get("txnid");
    if (id !== null) call.transaction = call.shared.transactions.find(id, call.user);
    this.mode = choose(new Map(fields), "txnmode", TRANSACTION_MODES) ?? {};
    this.limits = { ...call.site.limits, seconds: this.seconds("timelimit") ?? call.site.limits.seconds };
    const databaseId = fields.get("dbid");
    // mlcp names a forest in place of its database.
    const database = databaseId
      ? (databaseOfForest(call.configuration, databaseId) ?? databaseId)
      : fields.get("dbname");
    if (database) call.query.set("database", database);
    if (call.database !== call.site.database) call.user.require(elsewhere);
  }

  readonly afterStatement = ({ options, opens }: StatementResult): void => {
    const { call } = this;
    if (options?.explicitCommit !== undefined) this.mode = options;
    if (opens) call.transaction = this.begin(opens.update, call.wholeNumber("timestamp"));
  };

  begin(update: boolean, timestamp?: number): ClientTransaction {
    const { call } = this;
    return call.shared.transactions.begin(call, { update, timestamp, seconds: this.seconds("txntimelimit") });
  }

  private cookies(): string[] {
    const { fields, call } = this;
    const id = call.transaction?.isOpen ? call.transaction.id : null;
    // In XCC's compatible mode, the requests within a transaction do not say what its mode is.
    const mode =
      this.mode.explicitCommit === undefined && fields.has("txnid") ? undefined : modeName(this.mode);
    const cookies = id === fields.get("txnid") ? [] : [`TxnID=${id}`, ...(id ? [`SessionID=${id}`] : [])];
    return mode && (cookies.length > 0 || mode !== fields.get("txnmode"))
      ? [...cookies, `TxnMode=${mode}`]
      : cookies;
  }

  private seconds(name: string): number | undefined {
    const text = this.fields.get(name);
    const most = this.call.site.properties["max-time-limit"];
    if (text === null || text === "0") return undefined;
    if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
    throw new HttpError(
      400,
      "XDMP-TIMELIMIT",
      `${name} is from 1 to ${most} seconds, not ${JSON.stringify(text)}`,
    );
  }
}
