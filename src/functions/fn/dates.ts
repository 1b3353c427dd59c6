import {
  DateTime,
  dateTimeAt,
  implicitTimezone,
  MAX_TIMEZONE_MINUTES,
} from "../../model/atomic/date-time.ts";
import { Decimal } from "../../model/atomic/decimal.ts";
import { dayTimeDuration, type Duration, NANOSECONDS_PER_MINUTE } from "../../model/atomic/duration.ts";
import { integerOf } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";

type Component<Value> = readonly [name: string, type: string, read: (value: Value) => Atomic | undefined];

const DATE_COMPONENTS: readonly Component<DateTime>[] = [
  ["year", "xs:integer", (value) => value.fields().year],
  ["month", "xs:integer", (value) => value.fields().month],
  ["day", "xs:integer", (value) => value.fields().day],
];

const TIME_COMPONENTS: readonly Component<DateTime>[] = [
  ["hours", "xs:integer", (value) => value.fields().hour],
  ["minutes", "xs:integer", (value) => value.fields().minute],
  ["seconds", "xs:decimal", (value) => toSeconds(value.fields().second * 1e9 + value.nanoseconds)],
];

const TIMEZONE_COMPONENT: Component<DateTime> = [
  "timezone",
  "xs:dayTimeDuration",
  ({ timezone }) => (timezone === undefined ? undefined : timezoneDuration(timezone)),
];

const DURATION_COMPONENTS: readonly Component<Duration>[] = [
  ["years", "xs:integer", (value) => value.fields().years],
  ["months", "xs:integer", (value) => value.fields().months],
  ["days", "xs:integer", (value) => integerOf(value.fields().days)],
  ["hours", "xs:integer", (value) => value.fields().hours],
  ["minutes", "xs:integer", (value) => value.fields().minutes],
  ["seconds", "xs:decimal", (value) => toSeconds(value.fields().nanoseconds)],
];

function toSeconds(nanoseconds: number): Decimal {
  return new Decimal(BigInt(nanoseconds), 9);
}

function timezoneDuration(minutes: number): Duration {
  return dayTimeDuration(BigInt(minutes) * NANOSECONDS_PER_MINUTE);
}

function timezoneMinutes(duration: Duration): number {
  const minutes = Number(duration.nanoseconds / NANOSECONDS_PER_MINUTE);
  if (Math.abs(minutes) <= MAX_TIMEZONE_MINUTES && duration.nanoseconds % NANOSECONDS_PER_MINUTE === 0n)
    return minutes;
  throw new CoppiceError(
    "FODT0003",
    `A timezone is whole minutes within 14 hours of UTC, unlike ${duration.toString()}`,
  );
}

function componentFunctions<Value>(type: string, components: readonly Component<Value>[]): Builtin[] {
  return components.map(([name, resultType, read]) =>
    builtin({
      signature: `fn:${name}-from-${type}($value as xs:${type}?) as ${resultType}?`,
      effects: [],
      doc: `Returns the ${name} of a ${type}.`,
      run: (_, value?: Value) => (value === undefined ? undefined : read(value)),
    }),
  );
}

function adjustFunctions(type: string): Builtin[] {
  return [
    builtin({
      signature: `fn:adjust-${type}-to-timezone($value as xs:${type}?) as xs:${type}?`,
      effects: [],
      doc: "Returns $value in the implicit timezone.",
      run: (_, value?: DateTime) => value?.inTimezone(implicitTimezone()),
    }),
    builtin({
      signature: `fn:adjust-${type}-to-timezone($value as xs:${type}?, $timezone as xs:dayTimeDuration?) as xs:${type}?`,
      effects: [],
      doc: "Returns $value in $timezone, or without a timezone if $timezone is empty.",
      run: (_, value?: DateTime, timezone?: Duration) =>
        value?.inTimezone(timezone && timezoneMinutes(timezone)),
    }),
  ];
}

function combine(date: DateTime, time: DateTime): DateTime {
  const timezone = date.timezone ?? time.timezone;
  if (time.timezone !== undefined && time.timezone !== timezone) {
    throw new CoppiceError(
      "FORG0008",
      `${date.toString()} and ${time.toString()} are in different timezones`,
    );
  }
  return new DateTime("xs:dateTime", date.seconds + time.secondOfDay, time.nanoseconds, timezone);
}

// Like the snapshot, the clock stands still for a statement and moves between runs, so it has the same effect.
const clockFunctions = [
  builtin({
    signature: "fn:current-dateTime() as xs:dateTimeStamp",
    effects: ["reads-database"],
    doc: "Returns the moment at which this statement started.",
    run: (context) => dateTimeAt(context.now).as("xs:dateTimeStamp"),
  }),
  builtin({
    signature: "fn:current-date() as xs:date",
    effects: ["reads-database"],
    doc: "Returns the date on which this statement started.",
    run: (context) => dateTimeAt(context.now).as("xs:date"),
  }),
  builtin({
    signature: "fn:current-time() as xs:time",
    effects: ["reads-database"],
    doc: "Returns the time at which this statement started.",
    run: (context) => dateTimeAt(context.now).as("xs:time"),
  }),
];

export const dateFunctions = [
  ...clockFunctions,
  ...componentFunctions("dateTime", [...DATE_COMPONENTS, ...TIME_COMPONENTS, TIMEZONE_COMPONENT]),
  ...componentFunctions("date", [...DATE_COMPONENTS, TIMEZONE_COMPONENT]),
  ...componentFunctions("time", [...TIME_COMPONENTS, TIMEZONE_COMPONENT]),
  ...componentFunctions("duration", DURATION_COMPONENTS),
  ...["dateTime", "date", "time"].flatMap(adjustFunctions),
  builtin({
    signature: "fn:implicit-timezone() as xs:dayTimeDuration",
    effects: [],
    doc: "Returns the timezone that is assumed for dates and times that have none.",
    run: () => timezoneDuration(implicitTimezone()),
  }),
  builtin({
    signature: "fn:dateTime($date as xs:date?, $time as xs:time?) as xs:dateTime?",
    effects: [],
    doc: "Joins a date and a time.",
    run: (_, date?: DateTime, time?: DateTime) => date && time && combine(date, time),
  }),
];
