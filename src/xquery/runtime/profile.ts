// The clock of code that was compiled to be profiled. Other code never calls it.

/** The time spent on one line, without that of the lines which it calls or contains. */
export interface LineTime {
  readonly uri?: string;
  readonly line: number;
  readonly milliseconds: number;
  /** The line itself. */
  readonly text?: string;
}

/** Generated code has one of these for each line, so it can be compared by identity. */
export type Line = Pick<LineTime, "uri" | "line">;

const times = new Map<Line, { milliseconds: number }>();
let current: Line | undefined;
let since = 0;

/** From now on, time counts for this line. */
export function enterLine(line: Line | undefined): void {
  if (line === current) return;
  if (current) {
    const spent = performance.now() - since;
    const time = times.get(current);
    if (time) time.milliseconds += spent;
    else times.set(current, { milliseconds: spent });
  }
  current = line;
  // Read again, so that the keeping of time counts for no line.
  since = performance.now();
}

export function resetProfile(): void {
  current = undefined;
  times.clear();
}

/** The times since the reset, added to earlier ones. The slowest line comes first. */
export function takeProfile(
  earlier: readonly LineTime[],
  textOf: (line: Line) => string | undefined,
): LineTime[] {
  const measured = Array.from(times, ([line, { milliseconds }]) => ({
    ...line,
    milliseconds,
    text: textOf(line),
  }));
  const totals = new Map<string, LineTime>();
  for (const time of [...earlier, ...measured]) {
    const key = `${time.line} ${time.uri}`;
    totals.set(key, { ...time, milliseconds: time.milliseconds + (totals.get(key)?.milliseconds ?? 0) });
  }
  return [...totals.values()].sort((a, b) => b.milliseconds - a.milliseconds);
}
