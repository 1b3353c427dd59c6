// The calls that led to an error are read off V8's own stack trace, so a call costs nothing for being traceable.
import type { CoppiceError, Location } from "../../model/errors.ts";
import { RecentlyUsed } from "../../model/recently-used.ts";

/** A statement's JavaScript, in which `(at = N, call)` says that the call is that at `locations[N]`. */
export interface GeneratedScript {
  readonly name: string;
  readonly lines: readonly string[];
  readonly locations: readonly Location[];
  readonly body: Location;
}

const FRAME = /^ {4}at (?:(.*?) \()?(.*):(\d+):(\d+)\)?$/gm;
/** `new Function` writes two, and `Code` two more. */
const LINES_BEFORE_CODE = 4;

const scripts = new RecentlyUsed<GeneratedScript>(256);
let scriptCount = 0;

export function newScriptName(): string {
  return `coppice:xquery-${scriptCount++}`;
}

/** Called as a run starts. Only scripts that ran lately are remembered. */
export function noteRunning(script: GeneratedScript): void {
  scripts.get(script.name, () => script);
}

/** The place of the error, and then that of each call around it, in either language. A tail call leaves no trace. */
export function callStackOf({ location, stack = "" }: CoppiceError): Location[] {
  const calls = [...stack.matchAll(FRAME)].flatMap(([, name, file, line, column]) => {
    const script = scripts.peek(file);
    if (script) return placeIn(script, Number(line), Number(column)) ?? (name === "main" ? script.body : []);
    return /\.[sm]js$/.test(file) ? { uri: file, line: Number(line), column: Number(column) } : [];
  });
  if (!location) return calls;
  const isFirst = calls.at(0)?.line === location.line && calls[0].uri === location.uri;
  return [location, ...calls.slice(isFirst ? 1 : 0)];
}

function placeIn({ lines, locations }: GeneratedScript, line: number, column: number): Location | undefined {
  const before = lines.at(line - LINES_BEFORE_CODE - 1)?.slice(0, column) ?? "";
  const index = [...before.matchAll(/\(at = (\d+),/g)].at(-1)?.[1];
  return index === undefined ? undefined : locations[Number(index)];
}
