import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import type { Database } from "../../src/index.ts";

export const MODULES = join(import.meta.dirname, "modules");

/** The codes of calls whose process has ended: because the harness killed it, or for any other reason. */
export const KILLED = "KILLED";
export const DIED = "DIED";

export function failure(code: string, message: string): Error {
  return Object.assign(new Error(`${code}: ${message}`), { code });
}

export function codeOf(error: unknown): string {
  return (error as { code?: string }).code ?? String(error);
}

interface Answer {
  readonly id: number;
  readonly result?: unknown;
  readonly error?: { code: string; message: string };
}

/** A process that has a data folder open through the library, and so is its host or a guest. */
export class User {
  readonly pid: number;
  readonly ended: Promise<void>;
  private readonly child: ChildProcess;
  private readonly waiting = new Map<number, (answer: Answer) => void>();
  private ending: Answer["error"];
  private calls = 0;
  private stderr = "";

  constructor(data: string) {
    const script = join(import.meta.dirname, "user-process.js");
    this.child = fork(script, [data], { execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] });
    this.pid = this.child.pid as number;
    this.child.stderr?.on("data", (chunk) => (this.stderr = (this.stderr + chunk).slice(-2000)));
    this.child.on("message", (answer: Answer) => this.waiting.get(answer.id)?.(answer));
    this.ended = once(this.child, "close").then(([status, signal]) => {
      this.ending = {
        code: this.child.killed ? KILLED : DIED,
        message: `${signal ?? status} ${this.stderr}`,
      };
      for (const [id, answer] of this.waiting) answer({ id, error: this.ending });
    });
  }

  get isAlive(): boolean {
    return !this.ending;
  }

  call<Method extends keyof Database>(
    method: Method,
    ...args: Parameters<Database[Method]>
  ): Promise<Awaited<ReturnType<Database[Method]>>> {
    return this.send(method, args) as Promise<Awaited<ReturnType<Database[Method]>>>;
  }

  /** Runs one of the harness's modules, and returns its first item. */
  async run(module: string, input: object): Promise<string> {
    return (await this.call("run", join(MODULES, module), { input: JSON.stringify(input) }))[0] as string;
  }

  async restore(backup: string, data: string): Promise<void> {
    await this.send("restore", [backup, data]);
  }

  kill(): Promise<void> {
    this.child.kill("SIGKILL");
    return this.ended;
  }

  private async send(method: string, args: unknown[]): Promise<unknown> {
    const id = this.calls++;
    const { result, error } = await new Promise<Answer>((resolve) => {
      if (this.ending) return resolve({ id, error: this.ending });
      this.waiting.set(id, resolve);
      // A broken pipe is followed by "close".
      this.child.send({ id, method, args }, () => {});
    });
    this.waiting.delete(id);
    if (error) throw failure(error.code, error.message);
    return result;
  }
}
