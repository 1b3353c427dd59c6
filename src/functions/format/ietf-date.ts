import { type DateTime, formatTimezone } from "../../model/atomic/date-time.ts";
import { collapseWhitespace } from "../../model/atomic/lexical.ts";
import { parseDateTime } from "../../model/atomic/parse-date-time.ts";
import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import { MAIL_ZONES, MONTHS, WEEKDAYS } from "./english.ts";

const MONTH_NAMES = MONTHS.map((month) => month.slice(0, 3).toUpperCase());
const ZONE_NAME = Object.keys(MAIL_ZONES).join("|");

const WEEKDAY = `(?:(?:${WEEKDAYS.flatMap((day) => [day, day.slice(0, 3)]).join("|")}),? )?`;
const DAY = "(?<day>\\d\\d?)";
const MONTH = `(?<month>${MONTH_NAMES.join("|")})`;
const YEAR = "(?<year>\\d\\d(?:\\d\\d)?)";
const GAP = "(?: ?- ?| )";
const OFFSET = `(?<sign>[+-])(?<hours>\\d\\d?):?(?<minutes>\\d\\d)?(?: ?\\( ?(?:${ZONE_NAME}) ?\\))?`;
const TIME = `(?<hour>\\d\\d?):(?<minute>\\d\\d)(?::(?<second>\\d\\d(?:\\.\\d+)?))?(?: ?(?:(?<zone>${ZONE_NAME})|${OFFSET}))?`;

/** That of mail headers, and that of C's asctime. */
const LAYOUTS = [`${DAY}${GAP}${MONTH}${GAP}${YEAR} ${TIME}`, `${MONTH}${GAP}${DAY} ${TIME} ${YEAR}`].map(
  (layout) => new RegExp(`^${WEEKDAY}${layout}$`, "i"),
);

export function parseIetfDate(text: string): DateTime {
  const collapsed = collapseWhitespace(text);
  const fields = LAYOUTS.map((layout) => layout.exec(collapsed)?.groups).find(
    (groups) => groups !== undefined,
  );
  const value = fields && parseDateTime("xs:dateTime", toIsoText(fields));
  if (value === undefined) throw new CoppiceError("FORG0010", `${quote(text)} is not an IETF date`);
  return value;
}

function toIsoText(fields: Partial<Record<string, string>>): string {
  const { year = "", month = "", day, hour, minute, second, zone = "UTC", sign, hours, minutes } = fields;
  const pad = (digits = "0"): string => digits.padStart(2, "0");
  const date = `${year.padStart(4, "19")}-${pad(String(MONTH_NAMES.indexOf(month.toUpperCase()) + 1))}-${pad(day)}`;
  const timezone =
    sign === undefined
      ? formatTimezone(60 * MAIL_ZONES[zone.toUpperCase()])
      : `${sign}${pad(hours)}:${pad(minutes)}`;
  return `${date}T${pad(hour)}:${pad(minute)}:${pad(second)}${timezone}`;
}
