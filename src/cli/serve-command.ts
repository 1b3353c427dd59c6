import { type Command, InvalidArgumentError } from "commander";
import { wholeNumber, withLimits } from "./options.ts";

export function addServeCommand(program: Command): void {
  withLimits(program.command("serve"))
    .description("serve REST, management, applications and the console, and run queued tasks")
    .option("--host <address>", "the address to listen on", "127.0.0.1")
    .option("--port <number>", "the port; 0 takes a free one", portNumber, 8000)
    .option("--root <folder>", "take modules and pages from this folder, not from the Modules database")
    .option("--tls-cert <file>", "a certificate chain in PEM, to serve HTTPS")
    .option("--tls-key <file>", "its private key in PEM")
    .option(
      "--max-requests <count>",
      "requests at a time, and open transactions; more get a 503",
      wholeNumber,
      128,
    )
    .option("--max-body <megabytes>", "the largest body of a request", wholeNumber, 512)
    .action(async (_, command: Command) =>
      (await import("./serve.ts")).serve(
        command.optsWithGlobals(),
        program.getOptionValueSource("database") === "cli",
      ),
    );
}

function portNumber(text: string): number {
  if (!/^\d{1,5}$/.test(text) || Number(text) > 65535)
    throw new InvalidArgumentError("It must be from 0 to 65535.");
  return Number(text);
}
