import { CoppiceError } from "../errors.ts";
import {
  type CalendarDate,
  dateOfEpochDay,
  daysInMonth,
  epochDay,
  floorModulo,
  SECONDS_PER_DAY,
} from "./calendar.ts";
import { NANOSECONDS_PER_SECOND, secondsFraction } from "./duration.ts";

/** The fields that each type has. */
export const DATE_TIME_FIELDS = {
  "xs:dateTime": { year: true, month: true, day: true, time: true },
  "xs:dateTimeStamp": { year: true, month: true, day: true, time: true },
  "xs:date": { year: true, month: true, day: true, time: false },
  "xs:time": { year: false, month: false, day: false, time: true },
  "xs:gYearMonth": { year: true, month: true, day: false, time: false },
  "xs:gYear": { year: true, month: false, day: false, time: false },
  "xs:gMonthDay": { year: false, month: true, day: true, time: false },
  "xs:gMonth": { year: false, month: true, day: false, time: false },
  "xs:gDay": { year: false, month: false, day: true, time: false },
};

export type DateTimeType = keyof typeof DATE_TIME_FIELDS;

/** A type without a year takes this leap year. One without a month or day takes the first. */
export const REFERENCE_YEAR = 1972;
/** Keeps a count of seconds a safe integer. */
export const MAX_YEAR = 99_999_999;
export const MAX_TIMEZONE_MINUTES = 14 * 60;

interface DateTimeFields extends CalendarDate {
  readonly hour: number;
  readonly minute: number;
  readonly second: number;
}

/** A value of any of the date and time types. */
export class DateTime {
  readonly family = "dateTime";
  readonly type: DateTimeType;
  /** Since 1970-01-01T00:00:00 on the value's own clock. */
  readonly seconds: number;
  readonly nanoseconds: number;
  /** Minutes ahead of UTC. */
  readonly timezone: number | undefined;

  constructor(type: DateTimeType, seconds: number, nanoseconds: number, timezone: number | undefined) {
    this.type = type;
    this.seconds = seconds;
    this.nanoseconds = nanoseconds;
    this.timezone = timezone;
  }

  /** Seconds since 1970 in UTC. */
  get instant(): number {
    return this.seconds - 60 * (this.timezone ?? implicitTimezone());
  }

  get epochDay(): number {
    return Math.floor(this.seconds / SECONDS_PER_DAY);
  }

  get secondOfDay(): number {
    return floorModulo(this.seconds, SECONDS_PER_DAY);
  }

  fields(): DateTimeFields {
    const { year, month, day } = dateOfEpochDay(this.epochDay);
    const time = this.secondOfDay;
    return {
      year,
      month,
      day,
      hour: Math.floor(time / 3600),
      minute: Math.floor(time / 60) % 60,
      second: time % 60,
    };
  }

  compare(other: DateTime): number {
    return this.instant - other.instant || this.nanoseconds - other.nanoseconds;
  }

  /** Drops the fields that `type` lacks. */
  as(type: DateTimeType): DateTime {
    const has = DATE_TIME_FIELDS[type];
    if (has.year && has.time) return new DateTime(type, this.seconds, this.nanoseconds, this.timezone);
    const { year, month, day } = dateOfEpochDay(this.epochDay);
    const days = epochDay(has.year ? year : REFERENCE_YEAR, has.month ? month : 1, has.day ? day : 1);
    const seconds = days * SECONDS_PER_DAY + (has.time ? this.secondOfDay : 0);
    return new DateTime(type, seconds, has.time ? this.nanoseconds : 0, this.timezone);
  }

  plusMonths(months: number): DateTime {
    const start = dateOfEpochDay(this.epochDay);
    const total = start.year * 12 + start.month - 1 + months;
    const year = Math.floor(total / 12);
    const month = floorModulo(total, 12) + 1;
    const days = epochDay(year, month, Math.min(start.day, daysInMonth(year, month)));
    return this.movedTo(days * SECONDS_PER_DAY + this.secondOfDay, this.nanoseconds, this.timezone);
  }

  plusNanoseconds(nanoseconds: bigint): DateTime {
    const shift = this.type === "xs:time" ? nanoseconds % (86_400n * NANOSECONDS_PER_SECOND) : nanoseconds;
    const fraction = this.nanoseconds + Number(shift % NANOSECONDS_PER_SECOND);
    const seconds = this.seconds + Number(shift / NANOSECONDS_PER_SECOND) + Math.floor(fraction / 1e9);
    return this.movedTo(seconds, floorModulo(fraction, 1e9), this.timezone);
  }

  nanosecondsSince(other: DateTime): bigint {
    const seconds = BigInt(this.instant - other.instant);
    return seconds * NANOSECONDS_PER_SECOND + BigInt(this.nanoseconds - other.nanoseconds);
  }

  /** The same instant on another clock. If either timezone is absent, the same reading of the clock. */
  inTimezone(timezone: number | undefined): DateTime {
    const shift = timezone === undefined || this.timezone === undefined ? 0 : timezone - this.timezone;
    return this.movedTo(this.seconds + 60 * shift, this.nanoseconds, timezone);
  }

  toString(): string {
    const has = DATE_TIME_FIELDS[this.type];
    const { year, month, day, hour, minute, second } = this.fields();
    let text = "";
    if (has.year) text = (year < 0 ? "-" : "") + String(Math.abs(year)).padStart(4, "0");
    else if (!has.time) text = has.month ? "-" : "--";
    if (has.month) text += `-${twoDigits(month)}`;
    if (has.day) text += `-${twoDigits(day)}`;
    if (has.time) {
      text += `${has.day ? "T" : ""}${twoDigits(hour)}:${twoDigits(minute)}:${twoDigits(second)}`;
      text += secondsFraction(this.nanoseconds);
    }
    return text + formatTimezone(this.timezone);
  }

  private movedTo(seconds: number, nanoseconds: number, timezone: number | undefined): DateTime {
    if (Math.abs(1970 + seconds / SECONDS_PER_DAY / 365.2425) > MAX_YEAR + 1) {
      throw new CoppiceError("FODT0001", `The result is a date beyond the year ±${MAX_YEAR}`);
    }
    const type = this.type === "xs:dateTimeStamp" ? "xs:dateTime" : this.type;
    return new DateTime(type, seconds, nanoseconds, timezone).as(type);
  }
}

export function isDateTimeType(type: string): type is DateTimeType {
  return Object.hasOwn(DATE_TIME_FIELDS, type);
}

function twoDigits(value: number): string {
  return value < 10 ? `0${value}` : String(value);
}

export function formatTimezone(minutes: number | undefined): string {
  if (minutes === undefined) return "";
  if (minutes === 0) return "Z";
  const size = Math.abs(minutes);
  return `${minutes < 0 ? "-" : "+"}${twoDigits(Math.floor(size / 60))}:${twoDigits(size % 60)}`;
}

let processTimezone: number | undefined;

/** The system's offset in minutes. It is read once, so that comparisons agree for as long as the process lives. */
export function implicitTimezone(): number {
  return (processTimezone ??= 0 - new Date().getTimezoneOffset());
}

/** The moment, in the implicit timezone. */
export function dateTimeAt(epochMilliseconds: number): DateTime {
  const timezone = implicitTimezone();
  const seconds = Math.floor(epochMilliseconds / 1000) + 60 * timezone;
  return new DateTime(
    "xs:dateTime",
    seconds,
    Math.floor(floorModulo(epochMilliseconds, 1000) * 1e6),
    timezone,
  );
}
