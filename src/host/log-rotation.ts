import { existsSync, renameSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { WEEKDAYS } from "../database/config/scheduled-task.ts";
import type { ServerProperties } from "../database/config/server-properties.ts";

export const LOGS = "Logs";

/** `age` counts the rotations since it was written. */
export function logFile(folder: string, age: number = 0): string {
  return join(folder, LOGS, age === 0 ? "ErrorLog.txt" : `ErrorLog_${age}.txt`);
}

export type Rotation = Pick<ServerProperties, "rotate-log-files" | "keep-log-files">;

/** If the log was last written in an earlier period, ErrorLog.txt becomes ErrorLog_1.txt, and so on. */
export function rotateLog(folder: string, rotation: Rotation, now: Date): void {
  const { "rotate-log-files": period, "keep-log-files": kept } = rotation;
  const written = statSync(logFile(folder), { throwIfNoEntry: false })?.mtime;
  if (period === "never" || !written || written >= startOf(period, now)) return;
  const numbered = (number: number): string => logFile(folder, number);
  let last = 0;
  while (existsSync(numbered(last + 1))) last++;
  for (let number = last; number >= 0; number--) {
    if (number < kept) renameSync(numbered(number), numbered(number + 1));
    else rmSync(numbered(number));
  }
}

function startOf(period: string, now: Date): Date {
  const weekday = WEEKDAYS.indexOf(period);
  const daysAgo = weekday < 0 ? 0 : (now.getDay() - weekday + 7) % 7;
  return new Date(now.getFullYear(), now.getMonth(), period === "monthly" ? 1 : now.getDate() - daysAgo);
}
