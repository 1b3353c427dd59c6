import { MAIN_SERVER } from "../../database/config/app-server.ts";
import { nodeCrypto } from "../../functions/xdmp/crypto.ts";
import { isPassword } from "../../database/security/credentials.ts";
import { type Exchange, sessionCookieName, type WebInput, type WebSession } from "../../http/exchange.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Fields, ServerFields, WebServices } from "../../xquery/web-services.ts";
import type { Evaluation } from "../evaluation.ts";
import { host } from "../host-calls.ts";
import type { ResponseWriter } from "../results/response.ts";
import { HostFields, readField, writeField } from "./fields.ts";

/** The whole session travels with each of its requests. */
const MAX_SESSION_KILOBYTES = 1024;

/** One statement's view of the HTTP request that it answers, if there is one. */
export class Web implements WebServices {
  readonly exchange: Exchange | undefined;
  private readonly evaluation: Evaluation;

  constructor(evaluation: Evaluation, input: WebInput | undefined) {
    this.evaluation = evaluation;
    this.exchange = input && { request: input.request, state: input.state, headers: [] };
  }

  /** Tasks and commands share those of the main server. */
  get serverFields(): ServerFields {
    return new HostFields(this.evaluation.snapshots, this.exchange?.request.server ?? MAIN_SERVER);
  }

  get sessionFields(): Fields {
    const known = this.exchange?.state.session?.fields ?? new Map<string, string>();
    return {
      get: (name) => readField(known.get(name)),
      names: () => [...known.keys()],
      set: (name, value) => {
        const [fields, json] = [new Map(known), writeField(value)];
        if (json === undefined) fields.delete(name);
        else fields.set(name, json);
        if ([...fields].flat().reduce((sum, text) => sum + text.length, 0) > MAX_SESSION_KILOBYTES * 1024)
          throw new CoppiceError(
            "XDMP-TOOBIG",
            `The fields of a session can hold ${MAX_SESSION_KILOBYTES} KB`,
          );
        this.changeSession({ fields });
      },
    };
  }

  checkPassword(user: string, password: string): boolean {
    const { snapshots, caller } = this.evaluation;
    snapshots.requireFolder();
    const isRight = isPassword(caller.snapshot().configuration, user, password);
    const outcome = host.tryLogin({ address: this.exchange?.request.clientAddress, user, isRight });
    if (outcome !== undefined) return outcome;
    throw new CoppiceError("SEC-TOOMANYLOGINS", "There were too many failed logins. Try again later");
  }

  /** An id that someone else may know must not become that of a user. One user's fields must not reach another. */
  renewSession(user: string | undefined): void {
    const earlier = this.exchange?.state.session?.user;
    const isOthers = earlier !== undefined && earlier !== user;
    this.changeSession({ id: this.newSessionId(), user, ...(isOthers && { fields: new Map() }) });
  }

  savepoint(): () => void {
    if (!this.exchange) return () => {};
    const { state, headers } = this.exchange;
    const before = { state: { ...state }, headers: [...headers] };
    return () => {
      for (const key of Object.keys(state)) Reflect.deleteProperty(state, key);
      Object.assign(state, before.state);
      headers.splice(0, headers.length, ...before.headers);
    };
  }

  /** Hands over the status and headers, because the response is about to be sent. */
  moveHeadTo(response: ResponseWriter): void {
    if (!this.exchange) return;
    const { state, headers } = this.exchange;
    response.status ??= state.status;
    response.reason ??= state.reason;
    response.headers.push(...headers.splice(0));
  }

  private changeSession(change: Partial<WebSession>): void {
    const state = this.exchange?.state;
    if (!state) return;
    const session = state.session ?? { id: change.id ?? this.newSessionId(), fields: new Map() };
    state.session = { ...session, ...change };
  }

  private newSessionId(): string {
    const id = nodeCrypto().randomBytes(24).toString("base64url");
    const { request, headers } = this.exchange ?? {};
    const flags = `Path=/; HttpOnly; SameSite=Lax${request?.isSecure ? "; Secure" : ""}`;
    if (request) headers?.push(["Set-Cookie", `${sessionCookieName(request.port)}=${id}; ${flags}`]);
    return id;
  }
}
