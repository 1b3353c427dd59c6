import { MONTHS, WEEKDAYS } from "../format/english.ts";

const A = "as xs:anyAtomicType?";
const DATE = `$date ${A}`;
const listOf = (names: readonly string[]): string => `tokenize("${names.join(" ")}")`;
const digits = (value: string, picture: string): string =>
  `format-integer(xs:integer($${value}), "${picture}")`;
const times = (amount: string, type: string, unit: string): string =>
  `xs:${type}Duration("${unit}") * ($${amount}, 0)[1]`;

/** The functions of FunctX for dates, times and durations. */
export const DATE_FUNCTIONS: Readonly<Record<string, string>> = {
  [`date($year ${A}, $month ${A}, $day ${A}) as xs:date`]: `xs:date(${digits("year", "0000")} || "-" || ${digits("month", "00")} || "-" || ${digits("day", "00")})`,
  [`time($hour ${A}, $minute ${A}, $second ${A}) as xs:time`]: `xs:time(${digits("hour", "00")} || ":" || ${digits("minute", "00")} || ":" || ${digits("second", "00")})`,
  [`dateTime($year ${A}, $month ${A}, $day ${A}, $hour ${A}, $minute ${A}, $second ${A}) as xs:dateTime`]:
    "dateTime(functx:date($year, $month, $day), functx:time($hour, $minute, $second))",
  ["dayTimeDuration($days as xs:decimal?, $hours as xs:decimal?, $minutes as xs:decimal?, $seconds as xs:decimal?) as xs:dayTimeDuration"]:
    Object.entries({ days: "P1D", hours: "PT1H", minutes: "PT1M", seconds: "PT1S" })
      .map(([amount, unit]) => times(amount, "dayTime", unit))
      .join(" + "),
  ["yearMonthDuration($years as xs:decimal?, $months as xs:integer?) as xs:yearMonthDuration"]: `${times("years", "yearMonth", "P1Y")} + ${times("months", "yearMonth", "P1M")}`,
  [`add-months(${DATE}, $months as xs:integer) as xs:date?`]:
    "xs:date($date) + functx:yearMonthDuration(0, $months)",
  [`next-day(${DATE}) as xs:date?`]: 'xs:date($date) + xs:dayTimeDuration("P1D")',
  [`previous-day(${DATE}) as xs:date?`]: 'xs:date($date) - xs:dayTimeDuration("P1D")',
  [`first-day-of-month(${DATE}) as xs:date?`]:
    "xs:date($date) ! functx:date(year-from-date(.), month-from-date(.), 1)",
  [`last-day-of-month(${DATE}) as xs:date?`]:
    "functx:previous-day(functx:add-months(functx:first-day-of-month($date), 1))",
  [`days-in-month(${DATE}) as xs:integer?`]: "day-from-date(functx:last-day-of-month($date))",
  [`day-in-year(${DATE}) as xs:integer?`]: 'xs:integer(format-date(xs:date($date), "[d]"))',
  [`day-of-week(${DATE}) as xs:integer?`]: 'xs:integer(format-date(xs:date($date), "[F1]")) mod 7',
  [`day-of-week-name-en(${DATE}) as xs:string?`]: `xs:date($date) ! (let $day := xs:integer(format-date(., "[F1]")) return ${listOf(WEEKDAYS)}[$day])`,
  [`day-of-week-abbrev-en(${DATE}) as xs:string?`]:
    'functx:day-of-week($date) ! (let $day := . + 1 return tokenize("Sun Mon Tues Wed Thurs Fri Sat")[$day])',
  [`month-name-en(${DATE}) as xs:string?`]: `${listOf(MONTHS)}[month-from-date(xs:date($date))]`,
  [`month-abbrev-en(${DATE}) as xs:string?`]: "functx:month-name-en($date) ! substring(., 1, 3)",
};
