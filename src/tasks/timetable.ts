import { type ScheduledTask, WEEKDAYS } from "../database/config/scheduled-task.ts";

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** 1 January 1970 was a Thursday, and weeks start on Monday. */
const DAYS_BEFORE_FIRST_THURSDAY = 3;

/** When a scheduled task is next due, or Infinity. Times are milliseconds since 1970, which periods count from. */
export function nextTime(task: ScheduledTask, after: number): number {
  const { "task-type": type, "task-period": period, "task-start-time": time } = task;
  if (type === "once") {
    const at = Date.parse(`${task["task-start-date"]}T${time}`);
    return at > after ? at : Infinity;
  }
  if (type === "minutely" || type === "hourly") {
    const step = period * (type === "minutely" ? MINUTE : HOUR);
    const offset = type === "hourly" ? timeOn(0, time) : 0;
    return (Math.floor((after - offset) / step) + 1) * step + offset;
  }
  // The zone can put a day's time on either side of it.
  for (let day = Math.floor(after / DAY) - 2; ; day++) {
    if (isDueOn(day, task) && timeOn(day, time) > after) return timeOn(day, time);
  }
}

/** A time with no zone is local. */
function timeOn(day: number, time: string): number {
  return Date.parse(`${new Date(day * DAY).toISOString().slice(0, 10)}T${time}`);
}

function isDueOn(day: number, task: ScheduledTask): boolean {
  const { "task-type": type, "task-period": period } = task;
  if (type === "daily") return day % period === 0;
  const date = new Date(day * DAY);
  if (type === "weekly") {
    const week = Math.floor((day + DAYS_BEFORE_FIRST_THURSDAY) / 7);
    return week % period === 0 && task["task-day"].includes(WEEKDAYS[date.getUTCDay()]);
  }
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  const lastDay = new Date(Date.UTC(year, month + 1, 0)).getUTCDate();
  const isItsMonth = ((year - 1970) * 12 + month) % period === 0;
  return isItsMonth && date.getUTCDate() === Math.min(task["task-month-day"], lastDay);
}
