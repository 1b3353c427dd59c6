import { type Command, Option } from "commander";
import { repeated, wholeNumber } from "./options.ts";

const STATES = ["queued", "delayed", "running", "failed", "interrupted"];

export function addTaskCommands(program: Command): void {
  const tasks = program
    .command("tasks")
    .description("show the state of the task queue")
    .option("--json", "print the report as JSON")
    .action(async (_, command: Command) => (await import("./tasks.ts")).showTasks(command.optsWithGlobals()));
  const selecting = (name: "list" | "cancel" | "retry" | "purge", description: string): Command =>
    tasks
      .command(name)
      .description(description)
      .argument("[id...]", "only these tasks", repeated(wholeNumber), [])
      .option("--job <job>", "only the tasks of this job")
      .option("--module <path>", "only the tasks of this module")
      .action(async (ids: number[], _, command: Command) =>
        (await import("./manage-tasks.ts")).manageTasks(name, ids, command.optsWithGlobals()),
      );
  selecting("list", "list the tasks that are queued, running or have failed")
    .addOption(new Option("--state <state>", "only the tasks in this state").choices(STATES))
    .option("--limit <count>", "at most this many", wholeNumber, 100);
  selecting("cancel", "remove queued tasks and stop running ones").option("--all", "cancel every task");
  selecting("retry", "queue failed tasks again");
  selecting("purge", "forget failed tasks");
  for (const [name, description] of [
    ["pause", "start no more tasks until the queue is resumed"],
    ["resume", "let tasks start again"],
  ]) {
    tasks
      .command(name)
      .description(description)
      .action(async (_, command: Command) =>
        (await import("./manage-tasks.ts")).setPaused(name === "pause", command.optsWithGlobals()),
      );
  }
  tasks
    .command("wait")
    .description("work off the queue until it is empty")
    .action(async (_, command: Command) =>
      (await import("./tasks.ts")).waitForAll(command.optsWithGlobals()),
    );
}
