import type { WatchOptions } from "../pipeline/watch/options.ts";
import { watchFolder } from "../pipeline/watch/watcher.ts";
import { describeCounts, type PipelineFlags, pipelineOptions } from "./pipeline.ts";
import { counted, describeError, print, printJson, say, shortPath } from "./report.ts";
import { workOffTasks } from "./tasks.ts";
import { withSession } from "./with-session.ts";

interface WatchFlags extends PipelineFlags, Pick<WatchOptions, "pipeline" | "archive" | "failed" | "once"> {
  readonly json?: boolean;
}

export async function watch(
  folder: string,
  assignments: readonly string[],
  flags: WatchFlags,
): Promise<void> {
  const { pipeline, archive, failed, once } = flags;
  const stopping = new AbortController();
  const options: WatchOptions = {
    ...pipelineOptions(assignments, flags),
    ...{ pipeline, archive, failed, once },
    signal: stopping.signal,
    onFile({ file, movedTo, error }) {
      const place = movedTo === file ? "stays where it is" : `is now ${shortPath(movedTo)}`;
      if (error) say(`${shortPath(file)} failed, and ${place}\n${describeError(error)}`);
      else if (!once) say(`${shortPath(file)} is archived as ${shortPath(movedTo)}`);
    },
    onRetry: (error, seconds) => say(`${describeError(error)}\nTrying again in ${seconds} s.`),
  };
  const finishFirst = (): void => {
    say("Finishing the files in hand. Run the same command again to take the rest.");
    stopping.abort();
  };
  await withSession(
    flags,
    "own",
    async (session) => {
      const started = performance.now();
      if (!once) say(`Watching ${folder}`);
      const report = await watchFolder(session, folder, options);
      if (once && report.failed > 0) process.exitCode = 1;
      const seconds = ((performance.now() - started) / 1000).toFixed(1);
      if (flags.json) await printJson(report);
      else
        await print(
          `${describeCounts(report)}, ${report.failed} failed; ${counted(report.archived, "file")} archived in ${seconds} s\n`,
        );
      if (!stopping.signal.aborted) await workOffTasks(session);
    },
    finishFirst,
  );
}
