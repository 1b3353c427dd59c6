import type { TaskProgress } from "../host/connection.ts";
import type { Session } from "../host/session.ts";
import { ProgressBar } from "./progress-bar.ts";
import { counted, say } from "./report.ts";

const POLL_MILLISECONDS = 250;
/** Where standard error is no terminal, a line is written this often. */
const LINE_MILLISECONDS = 10_000;

/** Shows how the tasks in the session's scope are getting on, until the function that it returns is called. */
export function showTaskProgress(session: Session): () => void {
  const bar = new ProgressBar();
  let lastLine = performance.now();
  let wasPaused = false;
  let stopped = false;
  const show = (progress: TaskProgress): void => {
    const { unfinished, done, failed, paused } = progress;
    if (stopped || unfinished <= 0) return;
    if (paused && !wasPaused) say("The queue is paused. To go on, run: coppice tasks resume");
    wasPaused = paused;
    if (bar.isVisible) bar.draw((done + failed) / (done + failed + unfinished), describeProgress(progress));
    else if (performance.now() - lastLine >= LINE_MILLISECONDS) {
      lastLine = performance.now();
      say(describeProgress(progress));
    }
  };
  // The wait itself reports whatever goes wrong.
  const timer = setInterval(() => void session.taskProgress().then(show, () => {}), POLL_MILLISECONDS);
  return () => {
    stopped = true;
    clearInterval(timer);
    bar.clear();
  };
}

function describeProgress({ unfinished, done, failed }: TaskProgress): string {
  const failures = failed > 0 ? `, ${failed.toLocaleString("en")} failed` : "";
  return `${counted(done, "task")} done, ${unfinished.toLocaleString("en")} to go${failures}`;
}
