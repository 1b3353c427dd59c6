import { isAbsolute, relative } from "node:path";
import { printable } from "../host/log.ts";
import type { StackFrame } from "../model/errors.ts";
import { type ErrorReport, toReport } from "../pool/error-report.ts";
import { ERASE_BAR } from "./progress-bar.ts";

/** How much of a long source line is shown on each side of an error. */
const EXCERPT_REACH = 60;

/** The command was called wrongly. */
export class UsageError extends Error {}

let outputError: NodeJS.ErrnoException | undefined;

// Each failed write also reaches its callback. There is nowhere to report one on standard error.
process.stdout.on("error", () => {});
process.stderr.on("error", () => {});

/** Writes to standard output. Resolves when it can take more, to false if its reader has gone. */
export async function print(text: string | Uint8Array): Promise<boolean> {
  outputError ??= await new Promise<Error | undefined>((resolve) => {
    process.stdout.write(text, (error) => resolve(error ?? undefined));
  });
  if (outputError && outputError.code !== "EPIPE") throw outputError;
  return !outputError;
}

export async function printJson(value: unknown): Promise<void> {
  await print(`${JSON.stringify(value, undefined, 2)}\n`);
}

/** Writes lines to standard error. */
export function say(text: string): void {
  process.stderr.write(`${ERASE_BAR}${text.split("\n").map(printable).join("\n")}\n`);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

export function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

/** The code and the message; then the place, its line of source and the calls that led there, where they are known. */
export function describeError(error: unknown): string {
  const {
    code,
    markLogicCode,
    message,
    location,
    sourceLine,
    frames = [],
    data = [],
  } = isReport(error) ? error : toReport(error);
  const lines = [
    `${code}${[code, message].includes(markLogicCode) ? "" : ` (${markLogicCode})`}: ${message}`,
    ...data.map((item) => `  ${item}`),
  ];
  if (location) {
    const { line, column } = location;
    lines.push(`  at ${describeFrame(frames.at(0) ?? location)}`);
    if (sourceLine !== undefined) lines.push(...excerpt(sourceLine, line, column));
  }
  return [...lines, ...describeCalls(frames.slice(1))].join("\n");
}

function describeFrame({ uri, line, column, function: name }: StackFrame): string {
  return `${uri === undefined ? "" : `${shortPath(uri)}:`}${line}:${column}${name ? `, in ${name}` : ""}`;
}

/** A call that recurs is written once. */
function describeCalls(frames: readonly StackFrame[]): string[] {
  const runs: { text: string; count: number }[] = [];
  for (const text of frames.map(describeFrame)) {
    const last = runs.at(-1);
    if (last?.text === text) last.count++;
    else runs.push({ text, count: 1 });
  }
  return runs.map(({ text, count }) => `  called from ${text}${count > 1 ? ` (${count} times)` : ""}`);
}

/** Relative, for a file below the current folder. */
export function shortPath(path: string): string {
  const below = isAbsolute(path) ? relative(".", path) : path;
  return below === "" || below.startsWith("..") ? path : below;
}

function isReport(error: unknown): error is ErrorReport {
  return typeof error === "object" && error !== null && "markLogicCode" in error;
}

function excerpt(source: string, line: number, column: number): string[] {
  const at = column - 1;
  const start = Math.max(0, at - EXCERPT_REACH);
  const before = (start > 0 ? "…" : "") + printable(source.slice(start, at));
  const after = source.slice(at, at + EXCERPT_REACH) + (source.length > at + EXCERPT_REACH ? "…" : "");
  const margin = " ".repeat(String(line).length);
  return [`  ${line} | ${before}${after}`, `  ${margin} | ${before.replace(/[^\t]/gu, " ")}^`];
}
