import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import { CoppiceError } from "../model/errors.ts";
import { fromReport } from "./error-report.ts";
import { encodeFrame, FrameDecoder } from "./frames.ts";
import { keepHostAlive, launchEvaluator } from "./launch.ts";
import { anonymousMegabytes, type Limits, memoryLimitError, timeLimitError, unreadError } from "./limits.ts";
import { Outbox } from "./outbox.ts";
import { CHANNEL_FD, type EvaluatorMessage, type HostMessage, POSTED } from "./protocol.ts";

/** The code of the error for an evaluator that ended for no reason that the host knows. */
export const EVALUATOR_DIED = "COPPICE-CRASH";

export const MAX_TIMER_MILLISECONDS = 2 ** 31 - 1;

const CHECK_MILLISECONDS = 50;
/** An evaluator whose call takes longer than this is waiting for something, and needs no core. */
const QUICK_CALL_MILLISECONDS = 10;
/** The call that waits for a reader. Each has a time limit of its own, apart from the request's. */
const OUTPUT_CALL = "output";
const MAX_STDERR_LENGTH = 8192;
const OUT_OF_MEMORY = /out of memory|invalid (size|array length|table size)|bad_alloc/i;

export interface Assignment {
  readonly limits: Limits;
  /** Receives the evaluator's calls and notices. If it throws, the request fails. */
  readonly answer: (name: string, argument: unknown) => unknown;
  readonly signal: AbortSignal;
}

interface Running {
  limits: Limits;
  readonly answer: Assignment["answer"];
  readonly resolve: (value: unknown) => void;
  readonly reject: (error: unknown) => void;
}

/** The host's handle on one evaluator. It runs one request at a time, and enforces its limits. */
export class EvaluatorProcess {
  readonly megabytes: number;
  readonly exited: Promise<void>;
  alive = true;
  state: "idle" | "computing" | "waiting" | "sleeping" = "idle";
  /** As last measured, during a request. */
  usedMegabytes = 0;
  /** When it had started. The time until then is no request's. */
  readyAt = Infinity;
  private readonly child: ChildProcess;
  private readonly pipe: Socket | undefined;
  private readonly onRest: () => void;
  private running: Running | undefined;
  private restTimer: NodeJS.Timeout | undefined;
  private outbox: Outbox | undefined;
  /** Since when its output has been waiting for a reader. */
  private unreadSince: number | undefined;
  private stderr = "";
  private isWorn = false;

  /** `onRest` is called whenever the evaluator falls asleep or starts to wait. */
  constructor(megabytes: number, onRest: () => void) {
    this.megabytes = megabytes;
    this.onRest = onRest;
    this.child = launchEvaluator(megabytes);
    this.pipe = this.child.stdio[CHANNEL_FD] as Socket | undefined;
    const decoder = new FrameDecoder<EvaluatorMessage>();
    this.pipe?.on("data", (chunk: Buffer) => {
      decoder.push(chunk);
      for (let message = decoder.next(); message; message = decoder.next()) {
        this.receive(message).catch((error: unknown) => this.kill(error));
      }
    });
    // A broken pipe is followed by "close".
    this.pipe?.on("error", () => {});
    this.child.stderr?.on("data", (chunk: Buffer) => {
      if (this.stderr.length < MAX_STDERR_LENGTH) this.stderr += chunk.toString();
    });
    this.exited = new Promise((resolve) => {
      this.child.on("close", (status, signal) => {
        this.alive = false;
        if (this.running) this.fail(this.causeOfDeath(this.running.limits, signal ?? `status ${status}`));
        this.outbox?.close();
        resolve();
      });
    });
  }

  /** It needs no core for now. */
  get isResting(): boolean {
    return this.state === "sleeping" || this.state === "waiting";
  }

  async run({ limits, answer, signal }: Assignment, request: unknown): Promise<unknown> {
    const watch = this.watchLimits();
    const abort = (): void => this.kill(signal.reason);
    signal.addEventListener("abort", abort);
    keepHostAlive(this.child, true);
    try {
      signal.throwIfAborted();
      return await new Promise((resolve, reject) => {
        this.running = { limits, answer, resolve, reject };
        this.send(request);
      });
    } finally {
      this.running = undefined;
      this.state = "idle";
      clearInterval(watch);
      clearTimeout(this.restTimer);
      signal.removeEventListener("abort", abort);
      if (this.isWorn) this.kill();
      if (this.alive) keepHostAlive(this.child, false);
    }
  }

  /** Ends the process. Its request, if it has one, fails for this reason. */
  kill(reason?: unknown): void {
    this.alive = false;
    keepHostAlive(this.child, true);
    this.child.kill("SIGKILL");
    this.fail(reason);
  }

  private fail(reason: unknown): void {
    const { running } = this;
    this.running = undefined;
    try {
      if (running) this.deliverPosts(running);
      running?.reject(reason);
    } catch (error) {
      running?.reject(error);
    }
  }

  private deliverPosts(running: Running): void {
    const lines = this.outbox?.take();
    if (lines?.length) running.answer(POSTED, lines);
  }

  private send(value: unknown): void {
    if (!this.running) return;
    this.state = "computing";
    this.unreadSince = undefined;
    clearTimeout(this.restTimer);
    this.pipe?.write(encodeFrame({ value } satisfies HostMessage));
  }

  private async receive(message: EvaluatorMessage): Promise<void> {
    const { running } = this;
    if (message.type === "ready") return void (this.readyAt = performance.now());
    if (message.type === "worn") return void (this.isWorn = true);
    if (!running) return;
    if (message.type === "notice") return void running.answer(message.name, message.argument);
    this.deliverPosts(running);
    switch (message.type) {
      case "done":
        return running.resolve(message.value);
      case "failed":
        return running.reject(fromReport(message.error));
      case "sleep":
        return this.sleep(message.milliseconds);
      case "limit":
        running.limits = { ...running.limits, seconds: message.seconds };
        return this.send(undefined);
      case "outbox":
        return this.send((this.outbox ??= new Outbox()).path);
      case "call":
        if (message.name === OUTPUT_CALL) this.unreadSince = performance.now();
        this.restTimer = setTimeout(() => this.rest("waiting"), QUICK_CALL_MILLISECONDS);
        return this.send(await running.answer(message.name, message.argument));
    }
  }

  private sleep(milliseconds: number): void {
    this.restTimer = setTimeout(() => this.send(undefined), Math.min(milliseconds, MAX_TIMER_MILLISECONDS));
    this.rest("sleeping");
  }

  private rest(state: "waiting" | "sleeping"): void {
    this.state = state;
    this.onRest();
  }

  private watchLimits(): NodeJS.Timeout {
    let checkedAt = performance.now();
    let elapsed = 0;
    return setInterval(() => {
      if (!this.running) return;
      const { limits } = this.running;
      const now = performance.now();
      if (this.unreadSince === undefined) elapsed += Math.max(0, now - Math.max(checkedAt, this.readyAt));
      checkedAt = now;
      this.usedMegabytes = anonymousMegabytes(this.child.pid);
      if (elapsed > limits.seconds * 1000) this.kill(timeLimitError(limits));
      else if (now - (this.unreadSince ?? now) > limits.seconds * 1000) this.kill(unreadError(limits));
      else if (this.usedMegabytes > limits.megabytes) this.kill(memoryLimitError(limits));
    }, CHECK_MILLISECONDS);
  }

  private causeOfDeath(limits: Limits, ending: string): CoppiceError {
    if (OUT_OF_MEMORY.test(this.stderr)) return memoryLimitError(limits);
    return new CoppiceError(EVALUATOR_DIED, `The evaluator ended with ${ending}\n${this.stderr}`.trim());
  }
}
