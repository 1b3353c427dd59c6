import { changeTasks, type Task, type TaskChoice } from "../api/tasks.ts";
import { formatCount } from "../ui/format.ts";
import type { Tone } from "../ui/layout.tsx";

const DONE = { cancel: "Cancelled", retry: "Queued again:", purge: "Forgot" };

export const TONES: Record<Task["state"], Tone> = {
  running: "busy",
  queued: "neutral",
  delayed: "warn",
  failed: "bad",
  interrupted: "bad",
};

export const hasFailed = ({ state }: Task) => state === "failed" || state === "interrupted";

/** The module of a task from `xdmp:spawn-function`. */
export const FUNCTION = "<function>";
export const moduleName = (module: string) => (module === FUNCTION ? "function ()" : module);

/** Returns what to report. */
export async function change(how: keyof typeof DONE, choice: TaskChoice): Promise<string> {
  return `${DONE[how]} ${formatCount(await changeTasks(how, choice), "task")}`;
}
