// A scanner rather than a regular expression, because queries parse dates by the hundred thousand.
// What cannot be read becomes NaN, which fails every range check.
import { daysInMonth, epochDay, SECONDS_PER_DAY } from "./calendar.ts";
import {
  DATE_TIME_FIELDS,
  DateTime,
  type DateTimeType,
  MAX_TIMEZONE_MINUTES,
  MAX_YEAR,
  REFERENCE_YEAR,
} from "./date-time.ts";

const PLUS = 0x2b;
const HYPHEN = 0x2d;
const POINT = 0x2e;
const ZERO = 0x30;
const COLON = 0x3a;
const LETTER_T = 0x54;
const LETTER_Z = 0x5a;

class Scanner {
  private readonly text: string;
  private at = 0;

  constructor(text: string) {
    this.text = text;
  }

  get isDone(): boolean {
    return this.at === this.text.length;
  }

  skip(code: number): boolean {
    if (this.isDone || this.text.charCodeAt(this.at) !== code) return false;
    this.at++;
    return true;
  }

  /** -1 if no digit is next. */
  digit(): number {
    const digit = this.isDone ? -1 : this.text.charCodeAt(this.at) - ZERO;
    if (digit < 0 || digit > 9) return -1;
    this.at++;
    return digit;
  }

  twoDigits(max: number): number {
    const tens = this.digit();
    const units = this.digit();
    return units >= 0 && tens * 10 + units <= max ? tens * 10 + units : NaN;
  }

  field(separator: number, max: number): number {
    return this.skip(separator) ? this.twoDigits(max) : NaN;
  }

  year(): number {
    const isNegative = this.skip(HYPHEN);
    const start = this.at;
    let year = 0;
    for (let digit = this.digit(); digit >= 0; digit = this.digit()) year = year * 10 + digit;
    const length = this.at - start;
    if (length < 4 || year > MAX_YEAR || (length > 4 && this.text.charCodeAt(start) === ZERO)) return NaN;
    return isNegative ? 0 - year : year;
  }

  /** Digits beyond the ninth are dropped. */
  nanoseconds(): number {
    if (!this.skip(POINT)) return 0;
    let nanoseconds = 0;
    let unit = 1e8;
    for (let digit = this.digit(); digit >= 0; digit = this.digit(), unit = Math.floor(unit / 10)) {
      nanoseconds += digit * unit;
    }
    return unit === 1e8 ? NaN : nanoseconds;
  }

  timezone(): number {
    if (this.skip(LETTER_Z)) return 0;
    const sign = this.skip(PLUS) ? 1 : this.skip(HYPHEN) ? -1 : NaN;
    const minutes = this.twoDigits(14) * 60 + this.field(COLON, 59);
    return minutes <= MAX_TIMEZONE_MINUTES ? sign * minutes + 0 : NaN;
  }
}

/** `text` has no surrounding whitespace. */
export function parseDateTime(type: DateTimeType, text: string): DateTime | undefined {
  const has = DATE_TIME_FIELDS[type];
  const scanner = new Scanner(text);
  const year = has.year ? scanner.year() : REFERENCE_YEAR;
  // One hyphen stands for a missing year, and another for a missing month.
  if (!has.year && !has.time && !(scanner.skip(HYPHEN) && (has.month || scanner.skip(HYPHEN))))
    return undefined;
  const month = has.month ? scanner.field(HYPHEN, 12) : 1;
  const day = has.day ? scanner.field(HYPHEN, 31) : 1;
  if (!(month >= 1 && day >= 1 && (day <= 28 || day <= daysInMonth(year, month)))) return undefined;

  let time = 0;
  let nanoseconds = 0;
  if (has.time) {
    const hour = has.day ? scanner.field(LETTER_T, 24) : scanner.twoDigits(24);
    time = hour * 3600 + scanner.field(COLON, 59) * 60 + scanner.field(COLON, 59);
    nanoseconds = scanner.nanoseconds();
    if (hour === 24 && (time !== SECONDS_PER_DAY || nanoseconds !== 0)) return undefined;
    if (hour === 24 && !has.day) time = 0;
  }

  const timezone = scanner.isDone ? undefined : scanner.timezone();
  const seconds = epochDay(year, month, day) * SECONDS_PER_DAY + time;
  if (!scanner.isDone || Number.isNaN(seconds + nanoseconds + (timezone ?? 0))) return undefined;
  if (type === "xs:dateTimeStamp" && timezone === undefined) return undefined;
  return new DateTime(type, seconds, nanoseconds, timezone);
}
