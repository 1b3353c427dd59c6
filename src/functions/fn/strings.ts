import { NORMALIZATION_FORMS } from "../../formats/serialize/characters.ts";
import { isXmlCharacter } from "../../formats/xml/characters.ts";
import { collapseWhitespace } from "../../model/atomic/lexical.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import { joinTexts } from "../../model/short-text.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import { sliceBounds } from "../positions.ts";
import { codePointLength, codePointsOf, sliceCodePoints, textOfCodePoints, upperCase } from "../text.ts";
import { translate } from "../translate.ts";

export const stringFunctions = [
  builtin({
    signature: "fn:concat($value as xs:anyAtomicType?) as xs:string",
    dialect: "1.0-ml",
    effects: [],
    doc: "Returns one value as a string.",
    run: (_, value?: Atomic) => String(value ?? ""),
  }),
  builtin({
    signature: "fn:concat($first as xs:anyAtomicType?, $more as xs:anyAtomicType?) as xs:string",
    variadic: true,
    effects: [],
    doc: "Joins two or more values as strings. An empty argument adds nothing.",
    run: (_, ...values: (Atomic | undefined)[]) => values.join(""),
  }),
  builtin({
    signature: "fn:string-join($values as xs:anyAtomicType*, $separator as xs:string) as xs:string",
    optional: 1,
    effects: [],
    doc: "Joins the values as strings, with $separator between them.",
    run: (_, values: readonly Atomic[], separator: string = "") => joinTexts(values, separator),
  }),
  builtin({
    signature: "fn:substring($text as xs:string?, $start as xs:double, $length as xs:double) as xs:string",
    optional: 1,
    effects: [],
    doc: "Returns $length characters from position $start, or all the rest. The first position is 1.",
    run: (_, text: string = "", start: number, length?: number) => {
      const [from, to] = sliceBounds(text.length, start, length);
      return sliceCodePoints(text, from, to);
    },
  }),
  builtin({
    signature: "fn:string-length($text as xs:string?) as xs:integer",
    focus: "string(.)",
    effects: [],
    doc: "Counts the Unicode code points in $text.",
    run: (_, text: string = "") => codePointLength(text),
  }),
  builtin({
    signature: "fn:normalize-space($text as xs:string?) as xs:string",
    focus: "string(.)",
    effects: [],
    doc: "Removes white space from both ends, and reduces each inner run of it to one space.",
    run: (_, text: string = "") => collapseWhitespace(text),
  }),
  builtin({
    signature: "fn:normalize-unicode($text as xs:string?, $form as xs:string) as xs:string",
    optional: 1,
    effects: [],
    doc: 'Converts to the form NFC (the default), NFD, NFKC or NFKD. The form "" changes nothing.',
    run: (_, text: string = "", form: string = "NFC") => {
      const name = collapseWhitespace(form).toUpperCase();
      if (name === "") return text;
      if (NORMALIZATION_FORMS.includes(name)) return text.normalize(name);
      throw new CoppiceError("FOCH0003", `The normalization form ${quote(form)} is not supported`);
    },
  }),
  builtin({
    signature: "fn:upper-case($text as xs:string?) as xs:string",
    effects: [],
    doc: "Converts to upper case by Unicode's rules, which can change the length: ß becomes SS.",
    run: (_, text: string = "") => upperCase(text),
  }),
  builtin({
    signature: "fn:lower-case($text as xs:string?) as xs:string",
    effects: [],
    doc: "Converts to lower case by Unicode's rules, whatever the language.",
    run: (_, text: string = "") => text.toLowerCase(),
  }),
  builtin({
    signature: "fn:translate($text as xs:string?, $from as xs:string, $to as xs:string) as xs:string",
    effects: [],
    doc: "Replaces each character found in $from by the one at the same position in $to, or by nothing.",
    run: (_, text: string = "", from: string, to: string) => translate(text, from, to),
  }),
  builtin({
    signature: "fn:codepoints-to-string($codes as xs:integer*) as xs:string",
    effects: [],
    doc: "Builds a string from Unicode code points. One that XML forbids is the error FOCH0001.",
    run: (_, codes: readonly Integer[]) => textOfCodePoints(codes.map(checkedCodePoint)),
  }),
  builtin({
    signature: "fn:string-to-codepoints($text as xs:string?) as xs:integer*",
    effects: [],
    doc: "Returns the Unicode code point of each character.",
    run: (_, text: string = "") => codePointsOf(text),
  }),
  builtin({
    signature: "fn:string-pad($text as xs:string?, $count as xs:integer) as xs:string?",
    dialect: "1.0-ml",
    effects: [],
    doc: "Repeats $text $count times.",
    run: (_, text: string | undefined, count: Integer) => {
      if (count < 0)
        throw new CoppiceError("XDMP-ARG", `fn:string-pad cannot repeat a string ${count} times`);
      return text?.repeat(Number(count));
    },
  }),
];

function checkedCodePoint(code: Integer): number {
  if (typeof code === "number" && isXmlCharacter(code)) return code;
  throw new CoppiceError("FOCH0001", `${code} is not the code point of a character that XML allows`, {
    markLogicCode: "XDMP-CODEPOINT",
  });
}
