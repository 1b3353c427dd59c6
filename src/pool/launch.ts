import { type ChildProcess, spawn, type SpawnOptions } from "node:child_process";
import type { Socket } from "node:net";
import { fileURLToPath } from "node:url";

export const DEFAULT_MEMORY_MEGABYTES = 2048;

const IS_WINDOWS = process.platform === "win32";
const ENTRY = fileURLToPath(new URL("evaluator.js", import.meta.url));

// Only a shell can raise the limit on the stack. V8 is told of the room only if that worked.
const WITH_BIG_STACK = 'ulimit -c 0; ulimit -s 65000 && set -- --stack-size=60000 "$@"; exec "$0" "$@"';

// An evaluator in a busy loop cannot notice that its host was killed. This shell can: each line it
// reads lists the living evaluators, and its input ends when the host does. Windows needs none,
// because children there end with their parent.
const REAPER = "trap '' INT TERM HUP; while read -r line; do living=$line; done; kill -9 $living";

const living = new Set<number>();
let reaper: ChildProcess | undefined;
let spare: ChildProcess | undefined;

/** Starts an evaluator now, so that it boots while the host does. */
export function launchSpare(): void {
  spare ??= start(DEFAULT_MEMORY_MEGABYTES);
}

export function discardSpare(): void {
  spare?.kill("SIGKILL");
  spare = undefined;
}

export function launchEvaluator(memoryMegabytes: number): ChildProcess {
  const child = spare;
  if (!child?.pid || !living.has(child.pid) || memoryMegabytes !== DEFAULT_MEMORY_MEGABYTES) {
    discardSpare();
    return start(memoryMegabytes);
  }
  spare = undefined;
  return child;
}

function start(memoryMegabytes: number): ChildProcess {
  const nodeArguments = [`--max-old-space-size=${memoryMegabytes}`, ENTRY];
  const options: SpawnOptions = { stdio: ["ignore", 2, "pipe", "pipe"], env: { TZ: process.env.TZ } };
  const child = IS_WINDOWS
    ? spawn(process.execPath, nodeArguments, options)
    : spawn("/bin/sh", ["-c", WITH_BIG_STACK, process.execPath, ...nodeArguments], options);
  const { pid } = child;
  // A failed start is also reported by "close".
  child.on("error", () => {});
  if (pid !== undefined) {
    living.add(pid);
    tellReaper();
    child.on("exit", () => {
      living.delete(pid);
      tellReaper();
    });
  }
  keepHostAlive(child, false);
  return child;
}

/** Sets whether this process waits for the child before it ends by itself. */
export function keepHostAlive(child: ChildProcess, keep: boolean): void {
  for (const handle of [child, ...(child.stdio as (Socket | null)[])]) {
    if (keep) handle?.ref();
    else handle?.unref();
  }
}

function tellReaper(): void {
  if (IS_WINDOWS) return;
  reaper ??= startReaper();
  reaper.stdin?.write(`${[...living].join(" ")}\n`);
  if (living.size > 0) return;
  reaper.stdin?.end();
  reaper = undefined;
}

function startReaper(): ChildProcess {
  const child = spawn("/bin/sh", ["-c", REAPER], { stdio: ["pipe", "ignore", "ignore"], env: {} });
  // Without it, evaluators still end when they next use their pipe.
  child.on("error", () => {});
  child.stdin.on("error", () => {});
  keepHostAlive(child, false);
  return child;
}
