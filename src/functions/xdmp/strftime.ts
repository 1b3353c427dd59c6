import { DateTime, implicitTimezone } from "../../model/atomic/date-time.ts";
import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import { formatDateTime } from "../format/date.ts";

/** Conversions that a picture of fn:format-dateTime can express. */
const PICTURES = new Map(
  Object.entries({
    a: "[FNn,3-3]",
    A: "[FNn]",
    b: "[MNn,3-3]",
    B: "[MNn]",
    d: "[D01]",
    D: "[M01]/[D01]/[Y01]",
    F: "[Y0001]-[M01]-[D01]",
    h: "[MNn,3-3]",
    H: "[H01]",
    I: "[h01]",
    j: "[d001]",
    m: "[M01]",
    M: "[m01]",
    n: "\n",
    p: "[PN,2-2]",
    R: "[H01]:[m01]",
    S: "[s01]",
    t: "\t",
    T: "[H01]:[m01]:[s01]",
    u: "[F1]",
    V: "[W01]",
    y: "[Y01]",
    Y: "[Y]",
    z: "[Z0001]",
    "%": "%",
  }),
);

export const strftimeFunctions = [
  builtin({
    signature: "xdmp:strftime($format as xs:string, $value as xs:dateTime) as xs:string",
    effects: [],
    doc: "Formats as C's strftime does, in English and in the value's timezone: %Y-%m-%d gives 2027-01-02.",
    run: (_, format: string, { type, seconds, nanoseconds, timezone }: DateTime) => {
      const value = new DateTime(type, seconds, nanoseconds, timezone ?? implicitTimezone());
      return format.replace(/%(.?)/gsu, (_conversion, letter: string) => convert(letter, value));
    },
  }),
];

function convert(letter: string, value: DateTime): string {
  if (letter === "s") return String(value.instant);
  if (letter === "e") return String(value.fields().day).padStart(2);
  const picture = PICTURES.get(letter);
  if (picture !== undefined) return formatDateTime(value, picture, {});
  throw new CoppiceError("XDMP-ARG", `xdmp:strftime does not support ${quote(`%${letter}`)}`);
}
