import { dateOfEpochDay, epochDay, weekday } from "../../model/atomic/calendar.ts";
import { DATE_TIME_FIELDS, type DateTime } from "../../model/atomic/date-time.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import { INVALID_DATE_PICTURE, type Marker, parseDatePicture } from "./date-picture.ts";
import { DECIMAL_DIGIT, invalidPicture, parseDigitPattern, reversed, writeFraction } from "./digits.ts";
import { MONTHS, WEEKDAYS } from "./english.ts";
import { writeInteger } from "./integer.ts";
import { atPlace, writeTimezone } from "./timezone.ts";

interface DateOptions {
  readonly language?: string;
  readonly calendar?: QName;
  readonly place?: string;
}

/** What the components of one call share. A locale is absent for English. */
interface Setting {
  readonly value: DateTime;
  readonly locale: string | undefined;
  readonly calendar: "AD" | "ISO";
  readonly place: string | undefined;
}

interface Component {
  /** The field that the value must have. */
  readonly needs?: "day" | "time";
  readonly defaultToken: string;
  readonly number?: (value: DateTime) => number;
  readonly name?: (setting: Setting) => string;
}

const COMPONENTS: Partial<Record<string, Component>> = {
  Y: { needs: "day", defaultToken: "1", number: (value) => Math.abs(value.fields().year) },
  M: { needs: "day", defaultToken: "1", number: (value) => value.fields().month, name: monthName },
  D: { needs: "day", defaultToken: "1", number: (value) => value.fields().day },
  d: { needs: "day", defaultToken: "1", number: (value) => dayOfYear(value.epochDay) },
  F: { needs: "day", defaultToken: "n", number: (value) => weekday(value.epochDay), name: weekdayName },
  W: { needs: "day", defaultToken: "1", number: (value) => Math.ceil(dayOfYear(thursdayOf(value)) / 7) },
  w: {
    needs: "day",
    defaultToken: "1",
    number: (value) => Math.ceil(dateOfEpochDay(thursdayOf(value)).day / 7),
  },
  E: { needs: "day", defaultToken: "n", name: eraName },
  H: { needs: "time", defaultToken: "1", number: (value) => value.fields().hour },
  h: { needs: "time", defaultToken: "1", number: (value) => value.fields().hour % 12 || 12 },
  P: { needs: "time", defaultToken: "n", name: ({ value }) => (value.fields().hour < 12 ? "Am" : "Pm") },
  m: { needs: "time", defaultToken: "01", number: (value) => value.fields().minute },
  s: { needs: "time", defaultToken: "01", number: (value) => value.fields().second },
  f: { needs: "time", defaultToken: "1" },
  Z: { defaultToken: "01:01" },
  z: { defaultToken: "01:01" },
  C: { defaultToken: "n", name: ({ calendar }) => calendar },
};

const NAME_TOKENS = ["N", "n", "Nn"];

/** The designators that the standard lists. Those other than AD and ISO fall back to AD. */
const CALENDARS =
  "AD AH AME AM AP AS BE CB CE CL CS EE FE ISO JE KE KY ME MS NS OS RS SE SH SS TE VE VS".split(" ");

export function formatDateTime(
  value: DateTime,
  picture: string,
  { language, calendar, place }: DateOptions,
): string {
  const parts = parseDatePicture(picture);
  const designator = calendar === undefined ? "AD" : designatorOf(calendar);
  const isEnglish = language === undefined || /^(?:en(?:-|$)|$)/i.test(language);
  const locale = isEnglish || parts.some(needsEnglish) ? undefined : supportedLocale(language);
  const setting: Setting = {
    value: atPlace(value, place),
    locale,
    calendar: designator === "ISO" ? "ISO" : "AD",
    place,
  };
  // The standard asks that a fallback be announced in the output.
  const notices =
    (isEnglish || locale !== undefined ? "" : "[Language: en]") +
    (designator === setting.calendar ? "" : "[Calendar: AD]");
  return parts.reduce<string>(
    (text, part) => text + (typeof part === "string" ? part : writeMarker(part, setting)),
    notices,
  );
}

function designatorOf({ namespace, local }: QName): string | undefined {
  if (namespace !== "") return undefined;
  if (CALENDARS.includes(local)) return local;
  throw new CoppiceError(INVALID_DATE_PICTURE, `There is no calendar named ${local}`);
}

/** Intl knows the names of months and days in every language, but not numbers in words. */
function needsEnglish(part: string | Marker): boolean {
  return typeof part !== "string" && (part.modifier === "o" || /^w/i.test(part.token));
}

function supportedLocale(language: string): string | undefined {
  try {
    return Intl.DateTimeFormat.supportedLocalesOf(language).at(0);
  } catch {
    return undefined; // The tag is malformed.
  }
}

function monthName({ value, locale }: Setting): string {
  const month = value.fields().month - 1;
  return locale
    ? new Date(2001, month, 1).toLocaleString(locale, { month: "long", calendar: "gregory" })
    : MONTHS[month];
}

function weekdayName({ value, locale }: Setting): string {
  const day = weekday(value.epochDay);
  // 2001 began on a Monday.
  return locale ? new Date(2001, 0, day).toLocaleString(locale, { weekday: "long" }) : WEEKDAYS[day - 1];
}

function eraName({ value, calendar }: Setting): string {
  const { year } = value.fields();
  if (calendar === "ISO") return year < 0 ? "-" : "";
  return year > 0 ? "AD" : "BC";
}

function dayOfYear(days: number): number {
  return days - epochDay(dateOfEpochDay(days).year, 1, 1) + 1;
}

/** In ISO 8601, a week belongs to the month and year of its Thursday. */
function thursdayOf(value: DateTime): number {
  return value.epochDay - weekday(value.epochDay) + 4;
}

function writeMarker(given: Marker, setting: Setting): string {
  const { value } = setting;
  const component = COMPONENTS[given.component];
  if (component === undefined) {
    throw invalidPicture(`[${given.component}]`, "there is no such component", INVALID_DATE_PICTURE);
  }
  if (component.needs !== undefined && !DATE_TIME_FIELDS[value.type][component.needs]) {
    throw new CoppiceError("FOFD1350", `An ${value.type} has no component [${given.component}]`);
  }
  const asksForName = NAME_TOKENS.includes(given.token || component.defaultToken);
  const isUnsupported = asksForName && component.number !== undefined && component.name === undefined;
  const marker = given.token === "" || isUnsupported ? { ...given, token: component.defaultToken } : given;

  if (marker.component === "f") return writeFractionalSeconds(value.nanoseconds, marker);
  if (component.name && (asksForName || !component.number)) return writeName(component.name(setting), marker);
  if (component.number === undefined) return writeTimezone(value, marker, setting.place);
  return writeNumber(component.number(value), marker);
}

function writeName(name: string, { token, minimumWidth = 0, maximumWidth }: Marker): string {
  if (token === "Nn" && maximumWidth === undefined && /^[A-Z][a-z]*$/.test(name))
    return name.padEnd(minimumWidth);
  const letters = Array.from(name.toLowerCase()).slice(
    0,
    abbreviatedLength(name, minimumWidth, maximumWidth),
  );
  const capitals = token === "N" ? letters.length : token === "Nn" ? 1 : 0;
  return (letters.slice(0, capitals).join("").toUpperCase() + letters.slice(capitals).join("")).padEnd(
    minimumWidth,
  );
}

/** A name that does not fit is cut to the usual three letters, if the widths allow. */
function abbreviatedLength(name: string, minimum: number, maximum = Infinity): number {
  return name.length <= maximum ? name.length : Math.min(maximum, Math.max(minimum, 3));
}

function writeNumber(number: number, marker: Marker): string {
  const { token, modifier, minimumWidth } = marker;
  const shown = marker.component === "Y" ? lastDigits(number, yearDigits(marker)) : number;
  const style = {
    token,
    isOrdinal: modifier === "o",
    minimumDigits: minimumWidth,
    errorCode: INVALID_DATE_PICTURE,
  };
  return writeInteger(shown, style).padEnd(minimumWidth ?? 0);
}

function lastDigits(number: number, count: number): number {
  return count === Infinity ? number : number % 10 ** count;
}

/** [Y01] and [Y,2-2] show the last two digits. */
function yearDigits({ token, maximumWidth }: Marker): number {
  const size = DECIMAL_DIGIT.test(token) ? parseDigitPattern(token, INVALID_DATE_PICTURE).size : 0;
  if (maximumWidth !== undefined) return Math.max(maximumWidth, size);
  return size >= 2 ? size : Infinity;
}

function writeFractionalSeconds(
  nanoseconds: number,
  { token, minimumWidth = 1, maximumWidth }: Marker,
): string {
  const pattern = parseDigitPattern(DECIMAL_DIGIT.test(token) ? reversed(token) : "1", INVALID_DATE_PICTURE);
  const least = Math.max(pattern.mandatory, minimumWidth);
  // A single digit means as many as there are.
  const most = Math.max(least, pattern.size, maximumWidth ?? (pattern.size === 1 ? Infinity : 0));
  const digits = String(nanoseconds).padStart(9, "0").slice(0, most).replace(/0+$/, "");
  return writeFraction(digits.padEnd(least, "0"), pattern);
}
