// This function's text is run inside the sandbox. It can use nothing from outside itself.
import type { ExactJson } from "../exact-json.ts";
import type { Shape } from "../protocol.ts";
import type { Output } from "./output.ts";

type UserFunction = ((...args: unknown[]) => unknown) | undefined;

export interface Engine {
  /** Gives the job its functions, any of which may be missing. */
  start(map: UserFunction, combine: UserFunction, reduce: UserFunction): void;
  mapRow(row: unknown): void;
  mapJson(text: string): void;
  flush(): void;
  finish(): Shape;
  /** What was being done, for an error's message. */
  place(): string;
}

interface Group {
  /** As it was first emitted. */
  readonly key: unknown;
  values: unknown[];
}

export function createEngine(json: ExactJson, output: Output, log: (text: string) => void): Engine {
  const VALUES_TO_COMBINE = 32;
  const values: unknown[] = [];
  const groups = new Map<string, Group>();
  let map: UserFunction, combine: UserFunction, reduce: UserFunction;
  let isKeyed: boolean | undefined;
  let running = "map";
  let currentKey: string | undefined;
  let rowNumber = 0;

  function emit(...args: unknown[]): void {
    if (running !== "map") throw new TypeError("Only map can call emit. Return the result instead");
    if (args.length !== 1 && args.length !== 2)
      throw new TypeError("emit takes a value, or a key and a value");
    if (isKeyed !== (args.length === 2)) decideShape(args.length === 2);
    if (isKeyed) addToGroup(args[0], args[1]);
    else if (reduce) values.push(args[0]);
    else output.add("list", args[0]);
  }

  function decideShape(hasKey: boolean): void {
    if (isKeyed !== undefined) throw new TypeError("A job cannot mix emit(value) and emit(key, value)");
    if (combine && !hasKey) throw new TypeError("A job with combine must call emit(key, value)");
    isKeyed = hasKey;
  }

  function nameOf(key: unknown): string {
    if (typeof key === "string") return key;
    if (key === undefined) throw new TypeError("The key given to emit is undefined");
    if (key instanceof Date) return key.toISOString();
    return typeof key === "number" ? String(key) : json.stringify(key);
  }

  function addToGroup(key: unknown, value: unknown): void {
    const name = nameOf(key);
    const group = groups.get(name);
    if (!group) groups.set(name, { key, values: [value] });
    else if (group.values.push(value) >= VALUES_TO_COMBINE && combine) combineGroup(name, group);
  }

  function combineGroup(name: string, group: Group): void {
    running = "combine";
    currentKey = name;
    group.values = [returned(combine?.(group.key, group.values))];
    running = "map";
    currentKey = undefined;
  }

  function returned(result: unknown): unknown {
    if (result === undefined) throw new TypeError(`${running} returned nothing`);
    return result;
  }

  function mapRow(row: unknown): void {
    rowNumber++;
    if (map) map(row, emit);
    else emit(row);
  }

  function finishGroups(): Shape {
    for (const [name, group] of groups) {
      if (combine) combineGroup(name, group);
      running = "reduce";
      currentKey = name;
      const unreduced = combine ? group.values[0] : group.values;
      output.add("keyed", reduce ? returned(reduce(group.key, group.values)) : unreduced, name);
    }
    return "keyed";
  }

  function writeResults(): Shape {
    // If nothing was emitted, only the other functions tell which kind of job it is.
    if (isKeyed ?? (combine || reduce?.length === 2)) return finishGroups();
    if (!reduce) return "list";
    running = "reduce";
    output.add("single", returned(reduce(values)));
    return "single";
  }

  const show = (value: unknown): string =>
    typeof value === "object" && !(value instanceof Error) ? json.stringify(value) : String(value);
  const print = (...args: unknown[]): void => log(args.map(show).join(" "));
  Object.assign(console, { log: print, info: print, warn: print, error: print, debug: print });
  Object.assign(globalThis, { emit });

  return {
    mapRow,
    flush: () => output.flush(),
    finish() {
      const shape = writeResults();
      output.end(shape);
      return shape;
    },
    start: (...functions) => void ([map, combine, reduce] = functions),
    mapJson: (text) => (json.parse(text) as unknown[]).forEach(mapRow),
    place() {
      if (running === "map") return `map failed on row ${rowNumber}`;
      return `${running} failed${currentKey === undefined ? "" : ` on the key ${json.stringify(currentKey)}`}`;
    },
  };
}
