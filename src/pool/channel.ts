import { openSync, readSync, rmSync, writeSync } from "node:fs";
import { toReport } from "./error-report.ts";
import { encodeFrame, FrameDecoder } from "./frames.ts";
import { CHANNEL_FD, type EvaluatorMessage, type HostMessage, POSTED } from "./protocol.ts";
import { isWorn } from "./wear.ts";

const readBuffer = Buffer.allocUnsafe(64 * 1024);
const decoder = new FrameDecoder<HostMessage>();
let outbox: number | undefined;
let speculation: Speculation | undefined;

export type Notice = readonly [name: string, argument: unknown];

interface Speculation {
  readonly notices: Notice[];
  readonly posted: string[];
  neededHost: boolean;
}

/** Unwinds speculative work. It is no CoppiceError, so no query can catch it. */
class HostNeeded extends Error {}

/** The evaluator's side of the pool: serves one request at a time, until the host goes. */
export async function serveRequests<Request>(serve: (request: Request) => Promise<unknown>): Promise<never> {
  // Ctrl-C reaches the whole process group, and what happens then is for the host to decide.
  process.on("SIGINT", () => {});
  send({ type: "ready" });
  for (;;) {
    try {
      const request = receive() as Request;
      if (isWorn()) send({ type: "worn" });
      send({ type: "done", value: await serve(request) });
    } catch (error) {
      send({ type: "failed", error: toReport(error) });
    }
    // Finalizers, which free native memory, run only between turns of the event loop.
    await new Promise(setImmediate);
  }
}

/** Blocks until the host has answered. */
export function callHost(name: string, argument: unknown): unknown {
  return ask({ type: "call", name, argument });
}

/** A call that changes nothing that a program can see, so that speculative work may make it too. */
export function readFromHost(name: string, argument: unknown): unknown {
  send({ type: "call", name, argument });
  return receive();
}

export function notifyHost(name: string, argument: unknown): void {
  if (speculation) speculation.notices.push([name, argument]);
  else send({ type: "notice", name, argument });
}

/** The host gets the line before the next call, or when the request ends, even if this process is killed. */
export function post(line: string): void {
  if (speculation) return void speculation.posted.push(line);
  if (outbox === undefined) {
    const path = ask({ type: "outbox" }) as string;
    outbox = openSync(path, "a");
    rmSync(path);
  }
  const written = writeSync(outbox, `${line}\n`);
  if (written <= Buffer.byteLength(line)) throw new Error("There is no room in the temporary folder");
}

/**
 * Runs work so that the host learns nothing of it: its notices are returned instead of sent.
 * Returns nothing if it fails, or cannot go on without an answer from the host.
 */
export function speculate<Value>(work: () => Value): { value: Value; notices: Notice[] } | undefined {
  const held: Speculation = (speculation = { notices: [], posted: [], neededHost: false });
  try {
    const value = work();
    if (held.posted.length > 0) held.notices.push([POSTED, held.posted]);
    return held.neededHost ? undefined : { value, notices: held.notices };
  } catch {
    return undefined;
  } finally {
    speculation = undefined;
  }
}

/** Sleeps through the host, which can then give the core to another evaluator. */
export function sleep(milliseconds: number): void {
  ask({ type: "sleep", milliseconds });
}

/** For the running request, counted from its start. */
export function setTimeLimit(seconds: number): void {
  ask({ type: "limit", seconds });
}

/** Gives up speculative work, which is then run again in earnest. */
export function endSpeculation(): void {
  if (!speculation) return;
  speculation.neededHost = true;
  throw new HostNeeded();
}

function ask(message: EvaluatorMessage): unknown {
  endSpeculation();
  send(message);
  return receive();
}

function send(message: EvaluatorMessage): void {
  const frame = encodeFrame(message);
  for (let sent = 0; sent < frame.length;) sent += transfer(() => writeSync(CHANNEL_FD, frame, sent));
}

function receive(): unknown {
  for (;;) {
    const message = decoder.next();
    if (message) return message.value;
    const length = transfer(() => readSync(CHANNEL_FD, readBuffer));
    decoder.push(Buffer.from(readBuffer.subarray(0, length)));
  }
}

/** Returns the number of bytes moved, or ends the process if the host has gone. */
function transfer(move: () => number): number {
  try {
    return move() || process.exit();
  } catch (error) {
    // A stack overflow may have cut a frame short, so no failure here can be reported as usual.
    if ((error as NodeJS.ErrnoException).code === "EINTR") return transfer(move);
    return process.exit(1);
  }
}
