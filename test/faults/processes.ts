// What Linux says of the processes that the harness has started.
import { readdirSync, readFileSync } from "node:fs";

/** Empty once the process has ended. */
function procFile(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, "utf8");
  } catch {
    return "";
  }
}

export function childrenOf(pid: number): number[] {
  return procFile(pid, `task/${pid}/children`).split(" ").filter(Boolean).map(Number);
}

export function evaluatorsOf(pid: number): number[] {
  return childrenOf(pid).filter((child) => procFile(child, "cmdline").includes("evaluator.js"));
}

export function isComputing(pid: number): boolean {
  return /^State:\s+R/m.test(procFile(pid, "status"));
}

/** Without the pages of files, such as the store, which the system takes back when it needs to. */
export function megabytesOf(pid: number): number {
  return Number(/^RssAnon:\s+(\d+)/m.exec(procFile(pid, "status"))?.[1] ?? 0) / 1024;
}

export function openFilesOf(pid: number): number {
  try {
    return readdirSync(`/proc/${pid}/fd`).length;
  } catch {
    return 0;
  }
}
