import type { Command } from "commander";

export function addBackupCommands(program: Command): void {
  const command = (name: string, argument: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .argument(argument)
      .option("--json", "print the report as JSON");
  command(
    "backup",
    "<folder>",
    "copy all data, users and tasks; into an earlier backup, only what has changed",
  )
    .option("--replace", "overwrite a backup of other data, or of a later state")
    .action(async (folder: string, _, self: Command) =>
      (await import("./backup.ts")).backup(folder, self.optsWithGlobals()),
    );
  command("restore", "<backup>", "bring a backup back into an empty --data, with its queue paused")
    .option("--dry-run", "only verify the backup's checksums")
    .action(async (source: string, _, self: Command) =>
      (await import("./backup.ts")).restore(source, self.optsWithGlobals()),
    );
  command(
    "export",
    "<folder>",
    "write the database's documents as files that load reads back with their metadata",
  ).action(async (folder: string, _, self: Command) =>
    (await import("./backup.ts")).exportFiles(folder, self.optsWithGlobals()),
  );
}
