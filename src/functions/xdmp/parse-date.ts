// Reading a date and time by a picture: that of fn:format-dateTime, or that of ICU.
import { daysInMonth, epochDay, SECONDS_PER_DAY } from "../../model/atomic/calendar.ts";
import { DateTime, implicitTimezone, MAX_TIMEZONE_MINUTES } from "../../model/atomic/date-time.ts";
import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import { parseDatePicture } from "../format/date-picture.ts";
import { MAIL_ZONES, MONTHS, WEEKDAYS } from "../format/english.ts";

/** Literal text, or a component by its letter in a picture of fn:format-dateTime. */
type Piece = string | { readonly component: string; readonly width: number };
type Fields = Partial<Record<string, string>>;

const ICU_COMPONENTS: Fields = {
  y: "Y",
  M: "M",
  d: "D",
  D: "d",
  E: "F",
  H: "H",
  h: "h",
  K: "h",
  a: "P",
  m: "m",
  s: "s",
  S: "f",
  Z: "Z",
  z: "Z",
  X: "Z",
};
const ZONES: Readonly<Record<string, number>> = { Z: 0, ...MAIL_ZONES };
const ZONE = String.raw`(?:GMT|UTC)?[+-]\d\d?(?:[:.]?\d\d)?|${Object.keys(ZONES).join("|")}`;
const DIGITS: Partial<Record<string, number>> = { Y: 4, M: 2, D: 2, d: 3, H: 2, h: 2, m: 2, s: 2, f: 9 };
const WORDS: Fields = {
  M: namesOf(MONTHS),
  F: namesOf(WEEKDAYS),
  P: String.raw`[ap]\.?m\.?`,
  Z: ZONE,
  z: ZONE,
};
/** A year of two digits below this is after 2000. */
const CENTURY_PIVOT = 50;

export const parseDateFunctions = [
  parserOf("xdmp:parse-dateTime", "[Y0001]-[M01]-[D01]", (picture) =>
    parseDatePicture(picture).map((part) =>
      typeof part === "string"
        ? part
        : { component: part.component, width: part.maximumWidth ?? part.token.length },
    ),
  ),
  parserOf("xdmp:parse-yymmdd", "yyyy-MM-dd", (picture) =>
    Array.from(picture.matchAll(/'([^']*)'|([A-SU-Za-z])\2*|./gs), ([whole, quoted, letter]) =>
      letter
        ? { component: ICU_COMPONENTS[letter] ?? whole.repeat(2), width: whole.length }
        : quoted === ""
          ? "'"
          : quoted || whole,
    ),
  ),
];

function parserOf(name: string, example: string, piecesOf: (picture: string) => Piece[]): Builtin {
  return builtin({
    signature: `${name}($picture as xs:string, $value as xs:string, $language as xs:string?, $calendar as xs:string?, $country as xs:string?) as xs:dateTime`,
    optional: 3,
    effects: [],
    doc: `Reads English text by a picture such as ${example}. What it leaves out is that of 1970-01-01T00:00:00 in the implicit timezone.`,
    run(_, picture: string, value: string, language: string = "en", calendar: string = "AD") {
      if (!/^en\b/i.test(language) || !/^(AD|ISO|Gregorian)$/i.test(calendar))
        throw new CoppiceError("XDMP-ARG", `${name} reads only English, and the Gregorian calendar`);
      const fields = fieldsOf(piecesOf(picture), value.trim());
      const parsed = fields && dateTimeOf(fields);
      if (parsed) return parsed;
      throw new CoppiceError(
        "XDMP-PATTERNVALUEMISMATCH",
        `${quote(value)} is no date of the form ${quote(picture)}`,
      );
    },
  });
}

function namesOf(names: readonly string[]): string {
  return names.map((name) => `${name.slice(0, 3)}(?:${name.slice(3)})?`).join("|");
}

function fieldsOf(pieces: readonly Piece[], value: string): Fields | undefined {
  const patterns = pieces.map((piece, index) => patternOf(piece, typeof pieces.at(index + 1) === "object"));
  const match = new RegExp(`^${patterns.join("")}$`, "i").exec(value);
  const components = pieces.filter((piece) => typeof piece === "object");
  return match
    ? Object.fromEntries(components.map(({ component }, index) => [component, match[index + 1]]))
    : undefined;
}

/** Where another component follows at once, only the picture tells how many digits are this one's. */
function patternOf(piece: Piece, abuts: boolean): string {
  if (typeof piece === "string") return piece.replace(/[^\w\s]/g, "\\$&").replace(/\s+/g, "\\s+");
  const { component, width } = piece;
  const most = DIGITS[component];
  const digits = most && `\\d{1,${abuts && width > 1 && component !== "f" ? width : most}}`;
  const choices = [digits, WORDS[component]].filter(Boolean);
  if (choices.length > 0) return `(${choices.join("|")})`;
  throw new CoppiceError("XDMP-ARG", `A date cannot be read by the component ${quote(component[0])}`);
}

function dateTimeOf({
  Y = "1970",
  M = "1",
  D = "1",
  d,
  H,
  h,
  P,
  m = "0",
  s = "0",
  f = "",
  Z,
  z,
}: Fields): DateTime | undefined {
  const year = Number(Y) + (Y.length !== 2 ? 0 : Number(Y) < CENTURY_PIVOT ? 2000 : 1900);
  const month = MONTHS.findIndex((name) => name.toLowerCase().startsWith(M.toLowerCase())) + 1 || Number(M);
  const day = Number(d ?? D);
  const days = d === undefined ? daysInMonth(year, month) : epochDay(year + 1, 1, 1) - epochDay(year, 1, 1);
  const clock = Number(H ?? h ?? 0);
  const hour = P === undefined || clock > 12 ? clock : (clock % 12) + (/^p/i.test(P) ? 12 : 0);
  const timezone = timezoneOf(Z ?? z);
  const isDate = month >= 1 && month <= 12 && day >= 1 && day <= days;
  if (!isDate || hour > 23 || Number(m) > 59 || Number(s) > 59 || Math.abs(timezone) > MAX_TIMEZONE_MINUTES)
    return undefined;
  const date = epochDay(year, d === undefined ? month : 1, 1) + day - 1;
  const seconds = date * SECONDS_PER_DAY + hour * 3600 + Number(m) * 60 + Number(s);
  return new DateTime("xs:dateTime", seconds, Number(f.padEnd(9, "0")), timezone);
}

function timezoneOf(text: string | undefined): number {
  if (text === undefined) return implicitTimezone();
  const offset = /([+-])(\d\d?)[:.]?(\d\d)?$/.exec(text);
  if (!offset) return ZONES[text.toUpperCase()] * 60;
  const [, sign, hours, minutes = "0"] = offset;
  const total = Number(hours) * 60 + Number(minutes);
  return sign === "-" ? 0 - total : total;
}
