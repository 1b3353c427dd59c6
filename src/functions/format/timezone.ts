import type { DateTime } from "../../model/atomic/date-time.ts";
import { INVALID_DATE_PICTURE, type Marker } from "./date-picture.ts";
import { DECIMAL_DIGIT, parseDigitPattern, writeDigits } from "./digits.ts";

/** From UTC-12 to UTC+12. */
const MILITARY_LETTERS = "YXWVUTSRQPONZABCDEFGHIKLM";

/** Between them, these know the abbreviations of most timezones that have one. */
const NAMING_LOCALES = ["en-US", "en-GB", "en-AU", "en-IN"];

/** For when no IANA timezone is given: the best-known standard time at each offset, in hours. */
const USUAL_NAMES = new Map([
  [-10, "HST"],
  [-9, "AKST"],
  [-8, "PST"],
  [-7, "MST"],
  [-6, "CST"],
  [-5, "EST"],
  [-4, "AST"],
  [0, "GMT"],
  [1, "CET"],
  [2, "EET"],
  [3, "MSK"],
  [5.5, "IST"],
  [9, "JST"],
  [10, "AEST"],
  [12, "NZST"],
]);

/** Undefined unless `place` is an IANA timezone, such as Europe/Paris. */
function zoneName(
  value: DateTime,
  place: string,
  locale: string,
  style: "short" | "longOffset",
): string | undefined {
  if (!place.includes("/")) return undefined;
  try {
    const format = new Intl.DateTimeFormat(locale, { timeZone: place, timeZoneName: style });
    return format.formatToParts(value.instant * 1000).find(({ type }) => type === "timeZoneName")?.value;
  } catch {
    return undefined; // Intl knows no such place, or the date is beyond its range.
  }
}

export function atPlace(value: DateTime, place: string | undefined): DateTime {
  const name = place === undefined ? undefined : zoneName(value, place, "en-US", "longOffset");
  if (name === undefined || value.timezone === undefined) return value;
  const [, sign = "+", hours = 0, minutes = 0] = /([+-])(\d+):(\d+)/.exec(name) ?? [];
  return value.inTimezone((sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)));
}

export function writeTimezone(value: DateTime, { component, token, modifier }: Marker, place = ""): string {
  const { timezone } = value;
  if (timezone === undefined) return token === "Z" ? "J" : "";
  if (token === "Z" && timezone % 60 === 0 && Math.abs(timezone) <= 12 * 60)
    return MILITARY_LETTERS[timezone / 60 + 12];
  const name = token === "N" ? abbreviation(value, timezone, place) : undefined;
  if (name !== undefined) return name;
  if (modifier === "t" && timezone === 0) return "Z";
  const offset = writeOffset(Math.abs(timezone), DECIMAL_DIGIT.test(token) ? token : "01:01");
  return `${component === "z" ? "GMT" : ""}${timezone < 0 ? "-" : "+"}${offset}`;
}

function abbreviation(value: DateTime, timezone: number, place: string): string | undefined {
  const names = NAMING_LOCALES.map((locale) => zoneName(value, place, locale, "short"));
  if (names[0] === undefined) return USUAL_NAMES.get(timezone / 60);
  return names.find((name) => /^[A-Z]+$/.test(name ?? ""));
}

function writeOffset(offset: number, token: string): string {
  const { zero, mandatory, size, separators } = parseDigitPattern(token, INVALID_DATE_PICTURE);
  const showsMinutes = size > 2 || separators.size > 0;
  const hours = String(Math.floor(offset / 60)).padStart(showsMinutes ? mandatory - 2 : mandatory, "0");
  if (!showsMinutes && offset % 60 === 0) return writeDigits(hours, zero);
  const [separator = showsMinutes ? "" : ":"] = separators.values();
  return writeDigits(hours, zero) + separator + writeDigits(String(offset % 60).padStart(2, "0"), zero);
}
