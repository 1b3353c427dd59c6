// XCC sends a batch of documents as requests on one connection, all but the last marked nocommit.
import type { Socket } from "node:net";
import type { ContentInsert } from "../../evaluator/operations/xdbc.ts";
import { cancelledError } from "../../tasks/edit.ts";
import type { Call } from "../call.ts";
import type { ClientTransaction } from "../code/transactions.ts";
import { withBody } from "../documents/spool.ts";
import { HttpError } from "../errors.ts";
import type { Reply } from "../route.ts";
import { XdbcSession } from "./session.ts";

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

export async function insert(call: Call): Promise<Reply> {
  const { query, request } = call;
  const session = new XdbcSession(call, query, "xdbc-insert-in");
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
    await write(isProbeReal ? [probe, document] : [document], batch, session, call);
  });
  if (isLast) await endBatch(call, "commit");
  return { status: 200 };
}

async function write(
  documents: ContentInsert[],
  batch: Batch,
  session: XdbcSession,
  call: Call,
): Promise<void> {
  const { update = true, explicitCommit } = session.mode;
  if (!update)
    throw new HttpError(400, "XDMP-UPDATEFUNCTIONFROMQUERY", "A session in query mode cannot insert");
  if (explicitCommit && !call.transaction) call.transaction = (batch.reopen = () => session.begin(true))();
  if (!call.transaction && call.query.has("nocommit")) batch.transaction ??= session.begin(true);
  await call.operate("insertContent", documents, { limits: session.limits, transaction: batch.transaction });
}

/** A batch is stored whole or not at all, even within the session's transaction. But with errok, XCC goes on after an error. */
export async function afterFailedInsert(call: Call, isGoingOn: boolean): Promise<void> {
  const { query, request } = call;
  const batch = batches.get(request.socket);
  if (isGoingOn && query.has("errok") && batch?.user === call.principal?.name)
    return query.has("nocommit") ? undefined : endBatch(call, "commit");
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
  batches.delete(socket);
  if (how === "commit" || transaction?.isOpen) await transaction?.run(how);
}
