import type { IncomingMessage, ServerResponse } from "node:http";
import { type Configuration, databaseNamed } from "../database/config/configuration.ts";
import type { OperationInput, OperationName, OperationResult } from "../evaluator/operations/index.ts";
import { parameterOf } from "../formats/media-types.ts";
import { decodeText } from "../formats/encoding.ts";
import { requireUtf8Escapes } from "../formats/form.ts";
import { OutputRelay } from "../host/output-relay.ts";
import type { StatementInput, StatementResult } from "../host/requests.ts";
import type { Session, SubmitOptions } from "../host/session.ts";
import { cookieIn, splitUrl } from "../http/exchange.ts";
import { cancelledError } from "../tasks/edit.ts";
import type { Principal } from "../database/security/principal.ts";
import { WebContext } from "./apps/web-context.ts";
import { type BodyLimit, PARSED } from "./body.ts";
import type { ClientTransaction } from "./code/transactions.ts";
import { HttpError } from "./errors.ts";
import { contentFormat } from "./formats.ts";
import { Responder } from "./responder.ts";
import type { Shared } from "./shared.ts";
import type { Site } from "./site.ts";

/** A request this young is left to finish when its client goes: that costs less than a new evaluator. */
const CANCEL_DELAY_MILLISECONDS = 100;

export interface RunSettings {
  /** By default the parameter `database`, or else the port's. Another than that is outside the client's transaction. */
  readonly database?: string;
  readonly limits?: SubmitOptions["limits"];
  /** In place of the call's; null for none. */
  readonly transaction?: ClientTransaction | null;
  readonly afterStatement?: (result: StatementResult) => void;
}

/** One HTTP request, and the means to answer it. */
export class Call {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly responder: Responder;
  readonly shared: Shared;
  readonly site: Site;
  /** As it was when the request came. */
  readonly configuration: Configuration;
  /** Not decoded. */
  readonly path: string;
  query: URLSearchParams;
  /** What the route's path has matched, decoded. */
  segments: Readonly<Record<string, string | undefined>> = {};
  /** Absent only on a public route. */
  principal: Principal | undefined;
  /** What runs from now on is part of it. By default the one that `txid` names. */
  transaction: ClientTransaction | undefined;
  private cancelling: AbortController | undefined;
  private read: Promise<Buffer> | undefined;
  private bytesHeld = 0;
  private job: string | undefined;
  private webContext: WebContext | undefined;

  constructor(
    request: IncomingMessage,
    response: ServerResponse,
    site: Site,
    shared: Shared,
    configuration: Configuration,
  ) {
    this.request = request;
    this.response = response;
    this.responder = new Responder(response);
    this.site = site;
    this.shared = shared;
    this.configuration = configuration;
    const { path, query } = splitUrl(request.url as string);
    this.path = path;
    this.query = new URLSearchParams(query);
  }

  get session(): Session {
    return this.shared.session;
  }

  get user(): Principal {
    if (!this.principal) throw new Error("A public route has no user");
    return this.principal;
  }

  get port(): number {
    return this.request.socket.localPort ?? 0;
  }

  get web(): WebContext {
    return (this.webContext ??= new WebContext(this));
  }

  get database(): string {
    const named = this.parameter("database");
    return named === undefined
      ? (this.transaction?.database ?? this.site.database)
      : databaseNamed(this.configuration, named);
  }

  /** Aborts soon after the client has gone. */
  get signal(): AbortSignal {
    if (this.cancelling) return this.cancelling.signal;
    const cancelling = (this.cancelling = new AbortController());
    const cancel = (): void => {
      if (this.response.writableEnded) return;
      setTimeout(() => cancelling.abort(cancelledError("The request")), CANCEL_DELAY_MILLISECONDS);
    };
    if (this.response.destroyed) cancel();
    else this.response.on("close", cancel);
    return cancelling.signal;
  }

  /** What the client asks for: by the parameter `format`, or else by `Accept`. */
  get format(): "json" | "xml" {
    return contentFormat(this.request, this.query);
  }

  /** The name is in lower case. */
  header(name: string): string | undefined {
    return this.request.headers[name] as string | undefined;
  }

  /** One that may be given once at most. */
  parameter(name: string): string | undefined {
    const values = this.query.getAll(name);
    if (values.length < 2) return values[0];
    throw new HttpError(400, "REST-INVALIDPARAM", `The parameter ${name} is given ${values.length} times`);
  }

  wholeNumber(name: string): number | undefined {
    const text = this.parameter(name);
    if (text === undefined || /^\d{1,15}$/.test(text)) return text === undefined ? text : Number(text);
    throw new HttpError(
      400,
      "REST-INVALIDPARAM",
      `The parameter ${name} is a whole number, not ${JSON.stringify(text)}`,
    );
  }

  /** The values of a parameter that may be given several times, each of which must be known. */
  choices<const Value extends string>(name: string, known: readonly Value[]): Value[] {
    return this.query.getAll(name).map((given) => {
      const value = known.find((each) => each === given);
      if (value !== undefined) return value;
      throw new HttpError(
        400,
        "REST-INVALIDPARAM",
        `The ${name} ${JSON.stringify(given)} is none of: ${known.join(", ")}`,
      );
    });
  }

  choice<const Value extends string>(name: string, known: readonly Value[]): Value | undefined {
    return this.parameter(name) === undefined ? undefined : this.choices(name, known)[0];
  }

  cookie(name: string): string | undefined {
    return cookieIn(this.header("cookie"), name);
  }

  /** The whole body. */
  bytes(limit: BodyLimit = PARSED): Promise<Buffer> {
    return (this.read ??= this.shared.bodies.read(this.request, limit, (count) => (this.bytesHeld += count)));
  }

  /** The body as it arrives. */
  stream(limit: BodyLimit): AsyncGenerator<Buffer> {
    return this.shared.bodies.stream(this.request, limit);
  }

  async text(): Promise<string> {
    const encoding = parameterOf(this.header("content-type") ?? "", "charset");
    return decodeText(await this.bytes(), { encoding, uri: "the request's body" });
  }

  async form(): Promise<URLSearchParams> {
    const text = await this.text();
    requireUtf8Escapes(text);
    return new URLSearchParams(text);
  }

  async json(): Promise<unknown> {
    const text = await this.text();
    try {
      return JSON.parse(text);
    } catch (error) {
      throw new HttpError(400, "XDMP-JSONDOC", `The request's body is not JSON: ${(error as Error).message}`);
    }
  }

  /** Runs an operation. What it writes goes into the response, before the handler's reply. */
  async operate<Name extends OperationName>(
    operation: Name,
    input: OperationInput<Name>,
    settings?: RunSettings,
  ): Promise<OperationResult<Name>> {
    const module = { operation, input, modules: this.site.modules };
    const { value } = await this.run({ module, variables: [], output: "none" }, settings);
    return value as OperationResult<Name>;
  }

  /** Runs the statements of a module in turn, and returns the result of the last. Their output goes into the response. */
  async run(input: Omit<StatementInput, "statement">, settings: RunSettings = {}): Promise<StatementResult> {
    const timestamp = this.wholeNumber("timestamp");
    let options = timestamp === undefined ? input.options : { ...input.options, timestamp };
    for (let statement = 0; ;) {
      const { request, state } = this.web;
      // V8 is slow to add to an object that starts as a copy.
      const step = Object.assign({ statement, web: { request, state } }, input, { options });
      const result = await this.runStatement(step, settings);
      if (result.hasEnded) this.leaveTransaction();
      settings.afterStatement?.(result);
      if (result.next === undefined) return result;
      [statement, options] = [result.next, result.options];
    }
  }

  /** For `session.submit`, so that other kinds of request run as the user too, and stop when the client goes. */
  submitOptions({ database = this.database, limits = this.site.limits }: RunSettings = {}): SubmitOptions {
    const job = (this.job ??= this.session.newJob());
    return { database, limits, job, user: this.user.name, signal: this.signal };
  }

  /** That which the parameter `txid` names, if it is given. */
  joinTransaction(): void {
    const id = this.parameter("txid");
    if (id !== undefined) this.transaction = this.shared.transactions.find(id, this.user);
  }

  /** Drops what is left of the body. */
  release(): void {
    this.shared.bodies.release(this.bytesHeld);
    if (!this.request.complete) this.request.resume();
  }

  /** A module can go on after it has ended the transaction, and stays in its database. */
  private leaveTransaction(): void {
    this.query.set("database", this.database);
    this.transaction = undefined;
  }

  private async runStatement(input: StatementInput, settings: RunSettings): Promise<StatementResult> {
    const { session } = this;
    const { database = this.database, limits = this.site.limits, transaction = this.transaction } = settings;
    if (transaction && settings.database === undefined && transaction.database !== database)
      throw new HttpError(
        400,
        "REST-INVALIDPARAM",
        `The transaction is in the database ${transaction.database}`,
      );
    const relay = new OutputRelay(this.responder.add);
    const options = (): SubmitOptions => ({ output: relay.write, ...this.submitOptions(settings) });
    const result = await (transaction?.database === database
      ? transaction.run(input, options())
      : session.statements.run(input, { user: this.user.name, database, limits }, options));
    if (result.web) this.web.follow(result.web);
    await relay.finish(result);
    return result;
  }
}
