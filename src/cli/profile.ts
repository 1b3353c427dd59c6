import type { LineTime } from "../xquery/runtime/profile.ts";
import { counted, say, shortPath } from "./report.ts";

const MOST_LINES = 20;
const LONGEST_TEXT = 80;

/** On standard error, so that the query's own output stays as it is. */
export function sayProfile(lines: readonly LineTime[], asJson: boolean): void {
  const milliseconds = lines.reduce((sum, line) => sum + line.milliseconds, 0);
  if (asJson) return void process.stderr.write(`${JSON.stringify({ milliseconds, lines })}\n`);
  const shown = lines.slice(0, MOST_LINES);
  const places = shown.map(({ uri = "", line }) => `${shortPath(uri)}:${line}`);
  const width = Math.max(0, ...places.map((place) => place.length));
  const row = (time: string, share: string, place: string, text: string): string =>
    `${time.padStart(10)} ${share.padStart(6)}  ${place.padEnd(width)}  ${text}`.trimEnd();
  const rows = shown.map(({ milliseconds: own, text = "" }, index) =>
    row(
      own.toFixed(2),
      `${((100 * own) / milliseconds).toFixed(1)}%`,
      places[index],
      text.trim().slice(0, LONGEST_TEXT),
    ),
  );
  const total = row(milliseconds.toFixed(2), "", `in ${counted(lines.length, "line")}`, "");
  say([row("ms", "share", "line", ""), ...rows, total].join("\n"));
}
