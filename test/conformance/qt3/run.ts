import { type ChildProcess, fork } from "node:child_process";
import type { CaseResult, SuiteOptions } from "../suite.ts";
import { readCases, type TestCase } from "./catalog.ts";
import { exclusionOf } from "./exclusions.ts";
import { failure } from "./failure.ts";

const WORKER_FLAGS = ["--stack-size=3900", "--max-old-space-size=2048"];

/** Resolves to undefined if the process ends first. */
function nextMessage<T>(worker: ChildProcess): Promise<T | undefined> {
  return new Promise((resolve) => {
    const onExit = () => resolve(undefined);
    worker.once("exit", onExit).once("message", (message) => {
      worker.off("exit", onExit);
      resolve(message as T);
    });
  });
}

async function startWorker(): Promise<ChildProcess> {
  const execArgv = [...process.execArgv, ...WORKER_FLAGS];
  const worker = fork(new URL("worker.ts", import.meta.url), { execArgv });
  if (!(await nextMessage(worker))) throw new Error("The process that runs the cases did not start");
  return worker;
}

/** Runs cases in a child process, which is replaced when one of them hangs or crashes it. */
async function workOff(queue: Iterable<TestCase>, timeoutSeconds: number): Promise<CaseResult[]> {
  const results: CaseResult[] = [];
  let worker: ChildProcess | undefined;
  for (const testCase of queue) {
    const current = (worker ??= await startWorker());
    const timer = setTimeout(() => current.kill("SIGKILL"), timeoutSeconds * 1000);
    current.send(testCase);
    const result = await nextMessage<CaseResult>(current);
    clearTimeout(timer);
    results.push(result ?? failure(testCase, current.killed ? "timeout" : "crash", "no answer"));
    if (!result || current.killed) worker = undefined;
  }
  worker?.kill();
  return results;
}

export async function runQt3(directory: string, options: SuiteOptions): Promise<CaseResult[]> {
  const applicable: TestCase[] = [];
  const skipped: CaseResult[] = [];
  for (const testCase of readCases(directory, options.patterns)) {
    const reason = exclusionOf(testCase);
    if (reason) skipped.push({ id: testCase.name, group: testCase.set, outcome: "skipped", reason });
    else applicable.push(testCase);
  }
  const queue = applicable.values();
  const jobs = Array.from({ length: options.jobs }, () => workOff(queue, options.timeoutSeconds));
  return [...(await Promise.all(jobs)).flat(), ...skipped];
}
