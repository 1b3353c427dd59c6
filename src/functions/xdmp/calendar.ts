// The parts and forms of a date that the W3C's functions leave out.
import { DateTime } from "../../model/atomic/date-time.ts";
import { integerOf } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import { formatDateTime } from "../format/date.ts";

const TICKS_PER_SECOND = 10_000_000n;
const NANOSECONDS_PER_TICK = 100;

export const calendarFunctions = [
  builtin({
    signature: "xdmp:wallclock-to-timestamp($time as xs:dateTime) as xs:unsignedLong",
    effects: [],
    doc: "Counts tenths of microseconds since 1970. That is no position in the commit log, as the timestamp of a query is.",
    run(_, { instant, nanoseconds }: DateTime) {
      if (instant < 0) throw new CoppiceError("XDMP-ARG", "A time before 1970 has no timestamp");
      return integerOf(
        BigInt(instant) * TICKS_PER_SECOND + BigInt(Math.floor(nanoseconds / NANOSECONDS_PER_TICK)),
      );
    },
  }),
  partOf("dayname", "xs:string", "the English name of the day", (date) => formatDateTime(date, "[FNn]", {})),
  partOf("month-name", "xs:string", "the English name of the month", (date) =>
    formatDateTime(date, "[MNn]", {}),
  ),
  partOf("quarter", "xs:integer", "the quarter of the year, from 1", (date) =>
    Math.ceil(date.fields().month / 3),
  ),
  partOf("week", "xs:integer", "the ISO week of the year", (date) => Number(formatDateTime(date, "[W]", {}))),
  partOf("weekday", "xs:integer", "the day of the week, where Monday is 1", (date) =>
    Number(formatDateTime(date, "[F1]", {})),
  ),
  partOf("yearday", "xs:integer", "the day of the year, from 1", (date) =>
    Number(formatDateTime(date, "[d]", {})),
  ),
];

function partOf(
  name: string,
  type: string,
  what: string,
  read: (date: DateTime) => string | number,
): Builtin {
  return builtin({
    signature: `xdmp:${name}-from-date($date as xs:date?) as ${type}?`,
    effects: [],
    doc: `Returns ${what}.`,
    run: (_, date?: DateTime) => date && read(date),
  });
}
