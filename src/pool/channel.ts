import { readSync, writeSync } from "node:fs";
import { toReport } from "./error-report.ts";
import { encodeFrame, FrameDecoder } from "./frames.ts";
import { CHANNEL_FD, type EvaluatorMessage, type HostMessage } from "./protocol.ts";

const readBuffer = Buffer.allocUnsafe(64 * 1024);
const decoder = new FrameDecoder<HostMessage>();

/** The evaluator's side of the pool: serves one request at a time, until the host goes. */
export async function serveRequests<Request>(serve: (request: Request) => Promise<unknown>): Promise<never> {
  // Ctrl-C reaches the whole process group, and what happens then is for the host to decide.
  process.on("SIGINT", () => {});
  for (;;) {
    try {
      send({ type: "done", value: await serve(receive() as Request) });
    } catch (error) {
      send({ type: "failed", error: toReport(error) });
    }
    // Finalizers, which free native memory, run only between turns of the event loop.
    await new Promise(setImmediate);
  }
}

/** Blocks until the host has answered. The wait does not count towards the time limit. */
export function callHost(name: string, argument: unknown): unknown {
  send({ type: "call", name, argument });
  return receive();
}

export function notifyHost(name: string, argument: unknown): void {
  send({ type: "notice", name, argument });
}

/** Sleeps through the host, which can then give the core to another evaluator. */
export function sleep(milliseconds: number): void {
  send({ type: "sleep", milliseconds });
  receive();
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
