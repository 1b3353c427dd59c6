import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { CoppiceError } from "../model/errors.ts";
import { fromReport } from "./error-report.ts";
import { encodeFrame, FrameDecoder } from "./frames.ts";
import { keepHostAlive, launchEvaluator } from "./launch.ts";
import { anonymousMegabytes, type Limits, memoryLimitError, timeLimitError } from "./limits.ts";
import { CHANNEL_FD, type EvaluatorMessage, type HostMessage } from "./protocol.ts";

/** The code of the error for an evaluator that ended for no reason that the host knows. */
export const EVALUATOR_DIED = "COPPICE-CRASH";

const CHECK_MILLISECONDS = 50;
const MAX_TIMER_MILLISECONDS = 2 ** 31 - 1;
const MAX_STDERR_LENGTH = 8192;
const OUT_OF_MEMORY = /out of memory|invalid (size|array length|table size)|bad_alloc/i;

export interface Assignment {
  readonly request: unknown;
  readonly limits: Limits;
  /** Receives the evaluator's calls and notices. If it throws, the request fails. */
  readonly answer: (name: string, argument: unknown) => unknown;
  readonly signal: AbortSignal;
}

interface Running extends Assignment {
  readonly resolve: (value: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** The host's handle on one evaluator. It runs one request at a time, and enforces its limits. */
export class EvaluatorProcess {
  readonly megabytes: number;
  readonly exited: Promise<void>;
  alive = true;
  state: "idle" | "computing" | "calling" | "sleeping" = "idle";
  /** As last measured, during a request. */
  usedMegabytes = 0;
  private readonly child: ChildProcess;
  private readonly pipe: Socket | undefined;
  private readonly onSleep: () => void;
  private running: Running | undefined;
  private sleepTimer: NodeJS.Timeout | undefined;
  private stderr = "";

  /** `onSleep` is called whenever the evaluator falls asleep. */
  constructor(megabytes: number, onSleep: () => void) {
    this.megabytes = megabytes;
    this.onSleep = onSleep;
    this.child = launchEvaluator(megabytes);
    this.pipe = this.child.stdio[CHANNEL_FD] as Socket | undefined;
    const decoder = new FrameDecoder<EvaluatorMessage>();
    this.pipe?.on("data", (chunk: Buffer) => {
      decoder.push(chunk);
      for (let message = decoder.next(); message; message = decoder.next()) this.receive(message);
    });
    // A broken pipe is followed by "close".
    this.pipe?.on("error", () => {});
    this.child.stderr?.on("data", (chunk: Buffer) => {
      if (this.stderr.length < MAX_STDERR_LENGTH) this.stderr += chunk.toString();
    });
    this.exited = new Promise((resolve) => {
      this.child.on("close", (status, signal) => {
        this.alive = false;
        this.running?.reject(this.causeOfDeath(this.running.limits, signal ?? `status ${status}`));
        resolve();
      });
    });
  }

  async run(assignment: Assignment): Promise<unknown> {
    const { request, limits, signal } = assignment;
    const watch = this.watchLimits(limits);
    const abort = (): void => this.kill(signal.reason);
    signal.addEventListener("abort", abort);
    keepHostAlive(this.child, true);
    try {
      signal.throwIfAborted();
      return await new Promise((resolve, reject) => {
        this.running = { ...assignment, resolve, reject };
        this.send(request);
      });
    } finally {
      this.running = undefined;
      this.state = "idle";
      clearInterval(watch);
      clearTimeout(this.sleepTimer);
      signal.removeEventListener("abort", abort);
      if (this.alive) keepHostAlive(this.child, false);
    }
  }

  /** Ends the process. Its request, if it has one, fails for this reason. */
  kill(reason?: unknown): void {
    this.alive = false;
    keepHostAlive(this.child, true);
    this.child.kill("SIGKILL");
    this.running?.reject(reason);
    this.running = undefined;
  }

  private send(value: unknown): void {
    if (!this.running) return;
    this.state = "computing";
    this.pipe?.write(encodeFrame({ value } satisfies HostMessage));
  }

  private receive(message: EvaluatorMessage): void {
    const { running } = this;
    if (!running) return;
    switch (message.type) {
      case "done":
        return running.resolve(message.value);
      case "failed":
        return running.reject(fromReport(message.error));
      case "sleep":
        return this.sleep(message.milliseconds);
      default:
        this.answer(running, message).catch((error: unknown) => this.kill(error));
    }
  }

  private async answer(
    running: Running,
    message: Extract<EvaluatorMessage, { name: string }>,
  ): Promise<void> {
    const answer = running.answer(message.name, message.argument);
    if (message.type === "notice") return;
    this.state = "calling";
    this.send(await answer);
  }

  private sleep(milliseconds: number): void {
    this.state = "sleeping";
    this.sleepTimer = setTimeout(() => this.send(undefined), Math.min(milliseconds, MAX_TIMER_MILLISECONDS));
    this.onSleep();
  }

  private watchLimits(limits: Limits): NodeJS.Timeout {
    let checkedAt = performance.now();
    let elapsed = 0;
    return setInterval(() => {
      const now = performance.now();
      if (this.state !== "calling") elapsed += now - checkedAt;
      checkedAt = now;
      this.usedMegabytes = anonymousMegabytes(this.child.pid);
      if (elapsed > limits.seconds * 1000) this.kill(timeLimitError(limits));
      else if (this.usedMegabytes > limits.megabytes) this.kill(memoryLimitError(limits));
    }, CHECK_MILLISECONDS);
  }

  private causeOfDeath(limits: Limits, ending: string): CoppiceError {
    if (OUT_OF_MEMORY.test(this.stderr)) return memoryLimitError(limits);
    return new CoppiceError(EVALUATOR_DIED, `The evaluator ended with ${ending}\n${this.stderr}`.trim());
  }
}
