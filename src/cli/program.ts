import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import packageJson from "../../package.json" with { type: "json" };
import { addBackupCommands } from "./backup-commands.ts";
import { nonEmpty, repeated, wholeNumber, withLimits } from "./options.ts";
import { addPipelineCommands } from "./pipeline-commands.ts";
import { describeError, say, UsageError } from "./report.ts";
import { addServeCommand } from "./serve-command.ts";
import { addTaskCommands } from "./task-commands.ts";

const WRONG_CALL = 2;

/** Sets the exit status. Each command's code is loaded only when it is called. */
export async function runProgram(argv: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : WRONG_CALL;
    } else {
      say(error instanceof UsageError ? `error: ${error.message}` : describeError(error));
      process.exitCode = error instanceof UsageError ? WRONG_CALL : 1;
    }
  }
}

export function createProgram(): Command {
  const program = new Command("coppice")
    .description(packageJson.description)
    .version(packageJson.version)
    .addOption(
      new Option("--data <folder>", "the data folder, or a postgres:// URL")
        .env("COPPICE_DATA")
        .default("./coppice-data")
        .argParser(nonEmpty),
    )
    .addOption(
      new Option("--blobs <url>", "with PostgreSQL, the s3:// URL for large stands").env("COPPICE_BLOBS"),
    )
    .option("--database <name>", "the database in it", "Documents")
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError("Add --help to see how it is called.")
    .exitOverride();
  addServeCommand(program);
  addLoadCommand(program);
  addConfigCommands(program);
  addModuleCommands(program);
  addPipelineCommands(program);
  addTaskCommands(program);
  addMrsqlCommand(program);
  addBackupCommands(program);
  program
    .command("check")
    .description("verify the data and the indexes")
    .option("--json", "print the report as JSON")
    .action(async (_, command: Command) => (await import("./check.ts")).check(command.optsWithGlobals()));
  program
    .command("compact")
    .description("give the space of deleted documents back to the file system")
    .option("--json", "print the report as JSON")
    .action(async (_, command: Command) => (await import("./compact.ts")).compact(command.optsWithGlobals()));
  program
    .command("compat")
    .description("report which of a MarkLogic application's calls coppice has")
    .argument("<folder>", "its source")
    .option("--json", "print the report as JSON")
    .action(async (folder: string, _, command: Command) =>
      (await import("./compat.ts")).compat(folder, command.optsWithGlobals()),
    );
  program
    .command("example")
    .description("copy an example into the current folder, or list them")
    .argument("[name]", "the example, and the folder that is made for it")
    .action(async (name: string | undefined) => (await import("./example.ts")).example(name));
  return program;
}

function addLoadCommand(program: Command): void {
  program
    .command("load")
    .description("load files, folders, .gz, .zip, JSON Lines, exports and mlcp archives")
    .argument("<path...>", "files or folders; the extension decides the format")
    .option("--collection <name>", "put the documents in a collection (repeatable)", repeated(String))
    .option("--uri-prefix <directory>", "what the URIs start with (default: /)")
    .option("--permission <role=capability>", "give a role a capability (repeatable)", repeated(permission))
    .option("--split <name>", "make a document of each element with this name")
    .option("--encoding <name>", "the files' encoding, whatever they declare")
    .addOption(new Option("--replace", "replace stored documents that differ").conflicts("skipExisting"))
    .option("--skip-existing", "leave stored documents that differ, without an error")
    .option("--json", "print the report as JSON")
    .action(async (paths: string[], _, command: Command) =>
      (await import("./load.ts")).loadFiles(paths, command.optsWithGlobals()),
    );
}

function addConfigCommands(program: Command): void {
  const config = program.command("config").description("set and show indexes and other properties");
  config
    .command("apply")
    .description("apply database or task server properties, and build new indexes")
    .argument("<file>", "JSON, as MarkLogic's Management API takes it; - for standard input")
    .option("--dry-run", "only print what would change")
    .option("--allow-drop", "drop the indexes that the file's lists leave out")
    .option("--json", "print the report as JSON")
    .action(async (file: string, _, command: Command) =>
      (await import("./config.ts")).applyConfig(
        file,
        command.optsWithGlobals(),
        program.getOptionValueSource("database") === "cli",
      ),
    );
  config
    .command("show")
    .description("print the properties of the database and the task server")
    .option("--json", "it prints JSON in any case")
    .action(async (_, command: Command) =>
      (await import("./config.ts")).showConfig(command.optsWithGlobals()),
    );
}

function addModuleCommands(program: Command): void {
  const withModules = (command: Command): Command =>
    command
      .option("--root <folder>", "the modules root (default: the file's folder, else the current one)")
      .option(
        "--modules <database>",
        "take modules from this database, where the root is a URI (default: /)",
      );
  const moduleCommand = (name: string): Command =>
    withModules(
      program
        .command(name)
        .argument("[file]", "a main module, in XQuery or JavaScript (.sjs, .mjs)")
        .option("-e, --eval <code>", "XQuery to use instead of a file")
        .option("--js", "the code of -e is JavaScript"),
    );
  const running = (command: Command): Command =>
    withLimits(command)
      .option("--var <name=value>", "set an external variable (repeatable)", repeated(variable))
      .option("--no-wait", "leave the spawned tasks in the queue");
  running(moduleCommand("run"))
    .description("evaluate a module, then work off the tasks that it spawns")
    .option("--profile", "print the time of each line of XQuery, on standard error")
    .option("--json", "print the profile as JSON")
    .action(async (file: string | undefined, _, command: Command) =>
      (await import("./run.ts")).run(file, command.optsWithGlobals()),
    );
  running(withModules(program.command("for-each")))
    .description("apply a module to every matching document, in parallel batches")
    .argument("<file>", "a main module with the external variable uri")
    .option("--path <xpath>", "the documents that this path finds nodes in")
    .addOption(
      new Option("--query <cts>", "the documents that match this cts:query, in XQuery").conflicts("path"),
    )
    .option("--batch-size <count>", "documents to a transaction (default: 200 to 1000)", wholeNumber)
    .option("--retries <count>", "how often a document that fails is tried again", wholeNumber)
    .action(async (file: string, _, command: Command) =>
      (await import("./for-each.ts")).forEach(file, command.optsWithGlobals()),
    );
  moduleCommand("explain")
    .description("show which indexes answer what, and what is scanned")
    .option("--json", "print the plan as JSON")
    .action(async (file: string | undefined, _, command: Command) =>
      (await import("./explain.ts")).explain(file, command.optsWithGlobals()),
    );
}

function addMrsqlCommand(program: Command): void {
  program
    .command("mrsql")
    .description("run a JavaScript map and reduce over the rows of a SQL query, and print JSON")
    .argument("<job>", "a JSON file, or - for standard input")
    .option("--jsonl", "print JSON Lines")
    .option("--time-limit <seconds>", "for the job (default: 600)", Number)
    .option("--memory-limit <megabytes>", "for the job's functions and their values (default: 2048)", Number)
    .action(async (file: string, _, command: Command) =>
      (await import("./mrsql.ts")).mrsql(file, command.optsWithGlobals()),
    );
}

function permission(assignment: string): { role: string; capability: string } {
  const match = /^(.+)=([^=]+)$/s.exec(assignment);
  if (!match) throw new InvalidArgumentError("Write it as ROLE=CAPABILITY, such as staff=read.");
  return { role: match[1], capability: match[2] };
}

function variable(assignment: string): [name: string, value: string] {
  // The namespace of a name in braces may itself hold an equals sign.
  const match = /^\$?((?:\{[^}]*\})?[^=]+)=(.*)$/s.exec(assignment);
  if (!match) throw new InvalidArgumentError("Write it as NAME=VALUE.");
  return [match[1], match[2]];
}
