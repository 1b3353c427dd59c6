import { constants } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import type { TaskScope } from "../host/connection.ts";
import { Session } from "../host/session.ts";
import { ERASE_BAR } from "./progress-bar.ts";
import { describeError, say, shortPath, UsageError } from "./report.ts";

/** The options that every command takes. */
export interface DataOptions {
  /** It may hold a password: show the session's `place`. */
  readonly data: string;
  readonly blobs?: string;
  readonly database: string;
}

const SIGNALS = ["SIGINT", "SIGTERM"] as const;
/** How long stopped work gets to tidy up. */
const GRACE_MILLISECONDS = 500;

/**
 * Runs a command's work on the data folder, reports its failure, and closes the folder.
 * After Ctrl-C it stops, and prints `howToResume`, which by default is about tasks.
 * Work that can end early by itself gives a function instead, which is called to ask for that.
 */
export async function withSession(
  options: DataOptions,
  runTasks: TaskScope,
  work: (session: Session) => Promise<void>,
  howToResume?: string | (() => void),
): Promise<void> {
  const session = new Session({
    folder: options.data,
    blobs: options.blobs,
    database: options.database,
    runTasks,
    onLog: (lines) => process.stderr.write(ERASE_BAR + lines),
    onCreate: (folder) => say(`Created the data folder ${folder}`),
  });
  const stop = (signal: NodeJS.Signals): void => {
    // Without a listener, the next signal ends the process at once.
    for (const name of SIGNALS) process.off(name, stop);
    if (typeof howToResume === "function") return howToResume();
    const advice =
      howToResume ?? (runTasks !== "none" && session.hasJoined ? resumeTasks(options, session) : "");
    say(`Stopped. ${advice}`.trim());
    const tidied = Promise.race([working, delay(GRACE_MILLISECONDS)]);
    void Promise.allSettled([session.close({ orderly: false }), tidied]).then(() =>
      process.exit(128 + constants.signals[signal]),
    );
  };
  for (const name of SIGNALS) process.on(name, stop);
  const working = work(session);
  try {
    await working;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (!session.isClosed) fail(error);
  } finally {
    await session.close();
  }
}

export function fail(error: unknown): void {
  say(describeError(error));
  process.exitCode = 1;
}

function resumeTasks({ data }: DataOptions, { place, folderPath }: Session): string {
  const path = place === folderPath ? shortPath(data) : place;
  const quoted = /^[\w./@:+-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
  return `Unfinished tasks stay queued. To resume them: coppice tasks wait --data ${quoted}`;
}
