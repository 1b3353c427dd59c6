import type { DateTime } from "../../model/atomic/date-time.ts";
import { trimWhitespace } from "../../model/atomic/lexical.ts";
import { Double, type Integer, numericOf } from "../../model/atomic/numbers.ts";
import { parseEQName, QName } from "../../model/atomic/qname.ts";
import { type DecimalFormat, DEFAULT_DECIMAL_FORMAT } from "../../model/decimal-format.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import { quote } from "../../model/types/describe.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext, StaticContext } from "../../xquery/context.ts";
import { formatDateTime } from "../format/date.ts";
import { parseIetfDate } from "../format/ietf-date.ts";
import { formatInteger } from "../format/integer.ts";
import { formatNumber } from "../format/number.ts";

/** A name without a prefix is in no namespace. */
function resolveName({ namespaces }: StaticContext, text: string): QName | undefined {
  return parseEQName(trimWhitespace(text), (prefix) => (prefix === "" ? "" : namespaces.get(prefix)));
}

function decimalFormat(context: StaticContext, name: string | undefined): DecimalFormat {
  if (name === undefined) return context.decimalFormats.get("") ?? DEFAULT_DECIMAL_FORMAT;
  const qname = resolveName(context, name);
  const format = qname && context.decimalFormats.get(qname.expanded);
  if (format === undefined)
    throw new CoppiceError("FODF1280", `There is no decimal format named ${quote(name)}`);
  return format;
}

function calendarName(context: StaticContext, calendar: string): QName {
  const name = resolveName(context, calendar);
  if (name === undefined)
    throw new CoppiceError("FOFD1340", `${quote(calendar)} is not the name of a calendar`);
  return name;
}

function runFormatDateTime(
  context: CallContext,
  value: DateTime | undefined,
  picture: string,
  language?: string,
  calendar?: string,
  place?: string,
): string | undefined {
  const calendarQName = calendar === undefined ? undefined : calendarName(context, calendar);
  return value && formatDateTime(value, picture, { language, calendar: calendarQName, place });
}

function dateFormattingFunctions(type: string): Builtin[] {
  const start = `fn:format-${type}($value as xs:${type}?, $picture as xs:string`;
  return [
    builtin({
      signature: `${start}) as xs:string?`,
      effects: [],
      doc: `Writes a ${type} as $picture describes, in English.`,
      run: runFormatDateTime,
    }),
    builtin({
      signature: `${start}, $language as xs:string?, $calendar as xs:string?, $place as xs:string?) as xs:string?`,
      effects: [],
      doc: `Writes a ${type} as $picture describes, with names in $language and in the IANA timezone $place.`,
      run: runFormatDateTime,
    }),
  ];
}

export const formattingFunctions = [
  ...["dateTime", "date", "time"].flatMap(dateFormattingFunctions),
  builtin({
    signature:
      "fn:format-integer($value as xs:integer?, $picture as xs:string, $language as xs:string?) as xs:string",
    optional: 1,
    effects: [],
    doc: "Writes an integer in digits, letters, Roman numerals or words. Words are always English.",
    run: (_, value: Integer | undefined, picture: string) =>
      value === undefined ? "" : formatInteger(value, picture),
  }),
  builtin({
    signature:
      "fn:format-number($value as xs:numeric?, $picture as xs:string, $format as xs:string?) as xs:string",
    optional: 1,
    effects: [],
    doc: "Writes a number as $picture describes, with the symbols of the decimal format named $format.",
    run: (context, value: Atomic | undefined, picture: string, name?: string) =>
      formatNumber(numericOf(value ?? "") ?? new Double(NaN), picture, decimalFormat(context, name)),
  }),
  builtin({
    signature: "fn:parse-ietf-date($text as xs:string?) as xs:dateTime?",
    effects: [],
    doc: "Reads a date as mail and HTTP headers write it.",
    run: (_, text?: string) => (text === undefined ? undefined : parseIetfDate(text)),
  }),
];
