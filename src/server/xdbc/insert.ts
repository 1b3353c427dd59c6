// XCC sends a batch of documents as requests on one connection, all but the last marked nocommit.
import type { Socket } from "node:net";
import type { ContentInsert } from "../../evaluator/operations/xdbc.ts";
import type { CoppiceError } from "../../model/errors.ts";
import { asCoppiceError } from "../../pool/error-report.ts";
import { cancelledError } from "../../tasks/edit.ts";
import type { Call } from "../call.ts";
import type { ClientTransaction } from "../code/transactions.ts";
import { withBody } from "../documents/spool.ts";
import { describe, HttpError } from "../errors.ts";
import type { Reply } from "../route.ts";
import { xdbcErrorReply } from "./errors.ts";
import type { XdbcSession } from "./session.ts";

interface Batch {
  readonly user: string;
  /** Absent until there is something to keep, and where the session has a transaction of its own. */
  transaction?: ClientTransaction;
  /** Present if the session's transaction began with this batch. It begins another. */
  reopen?: () => ClientTransaction;
  /** A first document that is empty. XCC sends one before a stream that it could not send again after a 401. */
  probe?: ContentInsert;
}

const batches = new WeakMap<Socket, Batch>();
const watched = new WeakSet<Socket>();

export function continuesBatch({ request }: Call): boolean {
  return batches.get(request.socket)?.transaction !== undefined;
}

export async function insert(call: Call, session: XdbcSession): Promise<Reply> {
  const { query, request } = call;
  const isLast = !query.has("nocommit");
  const begun = batches.get(request.socket);
  if (begun && begun.user !== call.user.name)
    throw new HttpError(400, "XDMP-NOTXN", "Another user's batch of inserts was open on this connection");
  // XCC would send the rest on a new connection, where it would be stored alone. After a 503 it sends all again.
  if (!isLast && !call.response.shouldKeepAlive)
    throw new HttpError(503, "COPPICE-CLOSED", "A batch of inserts needs a connection that stays open");
  const batch = begun ?? { user: call.user.name };
  if (!isLast) keep(batch, request.socket);
  await withBody(call, async (body) => {
    const document = { body, parameters: [...query] };
    if (!begun && !isLast && !("file" in body.data) && body.data.length === 0)
      return void (batch.probe = document);
    const { probe } = batch;
    batch.probe = undefined;
    const isProbeReal = probe && new Map(probe.parameters).get("uri") !== query.get("uri");
    const documents = isProbeReal ? [probe, document] : [document];
    // They are statements of their own, so that an error in the second does not drop the first.
    enterTransaction(batch, session, call, isLast && documents.length === 1);
    for (const each of documents)
      await call.operate("insertContent", each, { limits: session.limits, transaction: batch.transaction });
  });
  if (isLast) await endBatch(call, "commit");
  return { status: 200 };
}

function enterTransaction(batch: Batch, session: XdbcSession, call: Call, isAlone: boolean): void {
  const { update = true, explicitCommit } = session.mode;
  if (!update)
    throw new HttpError(400, "XDMP-UPDATEFUNCTIONFROMQUERY", "A session in query mode cannot insert");
  if (explicitCommit && !call.transaction) call.transaction = (batch.reopen = () => session.begin(true))();
  if (!call.transaction && !isAlone) batch.transaction ??= session.begin(true);
}

/** A batch is stored whole or not at all, even within the session's transaction. But with errok, XCC goes on after a 500. */
export async function explainInsert(call: Call, error: CoppiceError): Promise<Reply> {
  const reply = xdbcErrorReply(call, error);
  // After a retryable error it starts the batch afresh.
  const goesOn = reply.status === 500 && call.query.has("errok") && !error.retryable;
  try {
    if (goesOn && keepsEarlierDocuments(call)) {
      if (!call.query.has("nocommit")) await endBatch(call, "commit");
      return reply;
    }
    await rollBack(call);
    return goesOn ? stopBatch(call, error) : reply;
  } catch (second) {
    batches.delete(call.request.socket);
    return stopBatch(call, asCoppiceError(second));
  }
}

function keepsEarlierDocuments({ request, query, principal, transaction }: Call): boolean {
  const batch = batches.get(request.socket);
  if (batch && batch.user !== principal?.name) return false;
  return (batch?.transaction ?? transaction)?.isOpen ?? !query.has("txnid");
}

/** XCC would take a 500 for the loss of this one document. A 415 it throws, with the reason as the message. */
async function stopBatch({ responder }: Call, error: CoppiceError): Promise<Reply> {
  const reason = `${describe(error).code}: The transaction was rolled back, with all documents of the batch`;
  await responder.add({
    head: { status: 415, reason: reason.replace(/[^ -~]/g, "?"), headers: [] },
    data: "",
  });
  return {};
}

async function rollBack(call: Call): Promise<void> {
  const batch = batches.get(call.request.socket);
  await endBatch(call, "rollback");
  if (!batch || !call.transaction?.isOpen) return;
  await call.transaction.run("rollback");
  // XCC leaves the mode that it took for the batch only if it finds a transaction to commit.
  call.transaction = batch.reopen?.();
}

function keep(batch: Batch, socket: Socket): void {
  batches.set(socket, batch);
  if (!watched.has(socket))
    socket.once("close", () => batches.get(socket)?.transaction?.stop(cancelledError("The batch")));
  watched.add(socket);
}

async function endBatch({ request: { socket } }: Call, how: "commit" | "rollback"): Promise<void> {
  const transaction = batches.get(socket)?.transaction;
  // Where the commit fails the batch stays, to show that its documents are lost.
  if (how === "commit") await transaction?.run(how);
  batches.delete(socket);
  if (how === "rollback" && transaction?.isOpen) await transaction.run(how);
}
