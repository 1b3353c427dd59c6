// Makes the system calls of the host and its evaluators fail, with strace. The product has no hooks for it.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { evaluatorsOf } from "./processes.ts";
import type { Random } from "./random.ts";
import type { Rounds } from "./rounds.ts";

const WRITES = "write,writev,pwrite64,pwritev";
const SYNCS = "fsync,fdatasync";
const MAX_STEPS = 60;

export function whyCallsCannotFail(): string | undefined {
  const { error, status, stderr } = spawnSync("strace", ["-qq", "-e", "trace=none", "true"], {
    encoding: "utf8",
  });
  return status === 0 ? undefined : `strace does not run: ${error?.message ?? stderr}`;
}

/** One round, in which a write or a sync fails once, or from some moment on. Returns whether one did. */
export async function failedCallRound(rounds: Rounds, choices: Random): Promise<boolean> {
  const { data, tally } = rounds.site;
  const kind = choices.pick(["write", "sync"]);
  const isLasting = choices.below(3) === 0;
  const calls = kind === "write" ? WRITES : SYNCS;
  const inject = `${calls}:error=${choices.pick(["EIO", "ENOSPC"])}:when=${1 + choices.below(6)}${isLasting ? "+" : ""}`;
  // Pipes and sockets are written with the same calls.
  const files =
    kind === "write" ? ["store.mdb", "Logs/ErrorLog.txt"].flatMap((name) => ["-P", join(data, name)]) : [];
  let trace = "";
  const hasInjected = () => trace.includes("(INJECTED)");

  await rounds.run(["COPPICE-WRITE", "COPPICE-IO"], async (work) => {
    const pids = rounds.users.flatMap(({ pid }) => [pid, ...evaluatorsOf(pid)]);
    const options = ["-f", "-qq", "-e", `trace=${calls}`, "-e", `inject=${inject}`, "-e", "status=failed"];
    const strace = spawn("strace", [...options, ...files, "-p", pids.join(",")], {
      stdio: ["ignore", "ignore", "pipe"],
    });
    const closed = once(strace, "close");
    strace.stderr.on("data", (chunk) => (trace += chunk));
    for (let step = 0; step < MAX_STEPS && !hasInjected(); step++) await work.progress(1);
    await work.progress(5);
    // Asked to detach, it can wait for ever for a process that is starting another.
    strace.kill("SIGKILL");
    await closed;
  });
  if (hasInjected()) tally.add(`rounds in which ${isLasting ? `every ${kind}` : `a ${kind}`} failed`);
  return hasInjected();
}
