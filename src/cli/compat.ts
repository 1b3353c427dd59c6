import { statSync } from "node:fs";
import { survey, type Survey } from "../compat/survey.ts";
import { printable } from "../host/log.ts";
import { counted, describeError, print, printJson, UsageError } from "./report.ts";

/** The status is 1 if anything is missing or unreadable. */
export async function compat(folder: string, flags: { readonly json?: boolean }): Promise<void> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`There is no folder ${folder}`);
  const found = survey(folder);
  if (found.files === 0) throw new UsageError(`There is no XQuery, .sjs or .mjs module in ${folder}`);
  if (found.missing.length + found.unreadable.length > 0) process.exitCode = 1;
  await (flags.json ? printJson(found) : print(`${linesOf(found).map(printable).join("\n")}\n`));
}

function linesOf({ files, calls, supported, missing, unreadable }: Survey): string[] {
  // Rounded down, so that only all of them are 100%.
  const share = calls === 0 ? 100 : Math.floor((1000 * supported) / calls) / 10;
  return [
    ...missing.flatMap(({ kind, name, places }) => [
      `Missing ${kind} ${name}`,
      ...places.map(({ file, line }) => `  ${file}:${line}`),
    ]),
    ...unreadable.flatMap(({ file, error }) => `Cannot read ${file}: ${describeError(error)}`.split("\n")),
    `coppice has ${supported.toLocaleString("en")} of the ${counted(calls, "call")} to the platform in ${counted(files - unreadable.length, "module")}: ${share}%`,
  ];
}
