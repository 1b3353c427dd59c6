import type { Command } from "commander";
import { nonEmpty, repeated } from "./options.ts";

export function addPipelineCommands(program: Command): void {
  const pipelineCommand = (name: string, argument: string, description: string): Command =>
    program
      .command(name)
      .argument(argument, description)
      .argument("[name=value...]", "values for the pipeline's options")
      .option("-p, --with-param <name=value>", "set a parameter (repeatable)", repeated(nonEmpty))
      .option("--replace", "replace stored documents that differ")
      .option("--root <folder>", "the modules root of the ml: steps (default: the pipeline's folder)");
  pipelineCommand("pipeline", "<file>", "an XProc 1.0 pipeline")
    .description("run an XProc pipeline")
    .option(
      "-i, --input <[port=]file>",
      "give a file to an input port; - is standard input (repeatable)",
      repeated(nonEmpty),
    )
    .option(
      "-o, --output <[port=]file>",
      "write an output port to a file; - is standard output (repeatable)",
      repeated(nonEmpty),
    )
    .option("--memory-limit <megabytes>", "for the run (default: 2048)", Number)
    .action(async (file: string, rest: string[], _, command: Command) =>
      (await import("./pipeline.ts")).pipeline([file, ...rest], command.optsWithGlobals()),
    );
  pipelineCommand("watch", "<folder>", "where the files appear")
    .description("run a pipeline on each file that appears in a folder, then archive the file")
    .requiredOption("--pipeline <file>", "an XProc 1.0 pipeline")
    .requiredOption("--archive <folder>", "where files go once their documents are stored")
    .option("--failed <folder>", "where files that fail go (default: failed, beside the archive)")
    .option("--once", "stop when no file is left to take")
    .option("--json", "print the report as JSON")
    .action(async (folder: string, rest: string[], _, command: Command) =>
      (await import("./watch.ts")).watch(folder, rest, command.optsWithGlobals()),
    );
}
