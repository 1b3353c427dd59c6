import type { LogEntry } from "./requests.ts";

/** As in MarkLogic, every line has the time and the level, and a continuation line has a plus after them. */
export function formatLogEntry({ level, message }: LogEntry): string {
  const now = new Date();
  const localTime = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
  const head = `${localTime.slice(0, 10)} ${localTime.slice(11, 23)} ${level[0].toUpperCase()}${level.slice(1)}:`;
  const lines = message
    .split(/\r?\n/)
    .map((line, index) => `${head}${index ? "+" : " "}${printable(line)}\n`);
  return lines.join("");
}

/** Writes out the characters that a terminal would obey, or take for the end of a line. Tabs stay. */
export function printable(line: string): string {
  return line.replace(/(?!\t)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (character) => {
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}
