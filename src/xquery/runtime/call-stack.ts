// The calls that led to an error are read off V8's own stack trace, so a call costs nothing for being traceable.
import type { CoppiceError, Location, StackFrame } from "../../model/errors.ts";
import { RecentlyUsed } from "../../model/recently-used.ts";
import type { Module } from "../syntax/declarations.ts";

/** A statement's JavaScript, in which `(at = N, call)` says that the call is that at `locations[N]`. */
interface GeneratedScript {
  readonly name: string;
  readonly lines: readonly string[];
  readonly locations: readonly Location[];
  readonly body: Location;
  readonly modules: readonly Module[];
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
export function callStackOf({ location, stack = "" }: CoppiceError): StackFrame[] {
  const modules = new Set<Module>();
  const calls = [...stack.matchAll(FRAME)].flatMap(([, name, file, line, column]) => {
    const script = scripts.peek(file);
    for (const module of script?.modules ?? []) modules.add(module);
    if (script) return placeIn(script, Number(line), Number(column)) ?? (name === "main" ? script.body : []);
    return /\.[sm]js$/.test(file) ? { uri: file, line: Number(line), column: Number(column) } : [];
  });
  const isFirst = calls.at(0)?.line === location?.line && calls.at(0)?.uri === location?.uri;
  const places = location ? [location, ...calls.slice(isFirst ? 1 : 0)] : calls;
  return places.map((place) => ({ ...place, ...functionAround(place, [...modules]) }));
}

/** A place belongs to the last thing that starts before it: a function, a variable or the body. */
function functionAround(place: Location, modules: readonly Module[]): Pick<StackFrame, "function"> {
  const isBefore = (a: Location, b: Location): boolean => (a.line - b.line || a.column - b.column) <= 0;
  const own = modules.filter(({ context }) => context.moduleUri === place.uri);
  const around = own
    .flatMap(({ functions }) => functions)
    .findLast(({ location }) => isBefore(location, place));
  const others = own.flatMap(({ variables, bodyStart }) => [
    ...variables.map(({ location }) => location),
    bodyStart,
  ]);
  const isLeft = others.some(
    (location) => around && isBefore(around.location, location) && isBefore(location, place),
  );
  return around && !isLeft ? { function: `${around.name}#${around.parameters.length}` } : {};
}

function placeIn({ lines, locations }: GeneratedScript, line: number, column: number): Location | undefined {
  const before = lines.at(line - LINES_BEFORE_CODE - 1)?.slice(0, column) ?? "";
  const index = [...before.matchAll(/\(at = (\d+),/g)].at(-1)?.[1];
  return index === undefined ? undefined : locations[Number(index)];
}
