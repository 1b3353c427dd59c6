import { decodeText } from "../../formats/encoding.ts";
import { isXmlCharacter } from "../../formats/xml/characters.ts";
import { parseBinary } from "../../model/atomic/binary.ts";
import { NAME_CHARACTERS, NAME_START_CHARACTERS } from "../../model/atomic/lexical.ts";
import { AnyUri } from "../../model/atomic/strings.ts";
import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import { resolveUri } from "../../model/uri.ts";
import { builtin } from "../../xquery/builtin.ts";
import { codePointsOf, percentEncode } from "../text.ts";

const ESCAPED_IN_NAMES = new RegExp(`_|^[^${NAME_START_CHARACTERS}]|[^${NAME_CHARACTERS}]`, "gu");

export const markLogicStringFunctions = [
  builtin({
    signature: "xdmp:url-encode($text as xs:string, $no-plus as xs:boolean?) as xs:string",
    optional: 1,
    effects: [],
    doc: "Escapes text for a query string, in lower-case hex. A space becomes +, or %20 if $no-plus is true.",
    run: (_, text: string, noPlus: boolean = false) =>
      text.replace(/[^\w.~-]/gu, (character) =>
        character === " " && !noPlus ? "+" : percentEncode(character).toLowerCase(),
      ),
  }),
  builtin({
    signature: "xdmp:url-decode($encoded as xs:string) as xs:string",
    effects: [],
    doc: "Turns each + into a space, and % escapes into the characters that they encode in UTF-8.",
    run: (_, encoded: string) => encoded.replaceAll("+", " ").replace(/(?:%[0-9a-f]{2})+/gi, decodeEscapes),
  }),
  builtin({
    signature: "xdmp:base64-encode($text as xs:string) as xs:string",
    effects: [],
    doc: "Writes the UTF-8 bytes of $text in base 64.",
    run: (_, text: string) => Buffer.from(text).toString("base64"),
  }),
  builtin({
    signature: "xdmp:base64-decode($encoded as xs:string) as xs:string",
    effects: [],
    doc: "Reads base 64, with or without its padding, as UTF-8 text.",
    run: (_, encoded: string) => {
      const digits = encoded.replace(/\s/g, "");
      const binary = parseBinary("xs:base64Binary", digits.padEnd(Math.ceil(digits.length / 4) * 4, "="));
      if (binary === undefined)
        throw new CoppiceError("XDMP-ARG", "The text given to xdmp:base64-decode is not base 64");
      return decodeText(binary.bytes);
    },
  }),
  builtin({
    signature: "xdmp:encode-for-NCName($text as xs:string) as xs:string",
    effects: [],
    doc: "Makes any text a valid XML name: a space becomes _20_, and an underscore is doubled.",
    run: (_, text: string) =>
      text.replace(ESCAPED_IN_NAMES, (character) =>
        character === "_" ? "__" : `_${codePointsOf(character)[0].toString(16)}_`,
      ) || "_",
  }),
  builtin({
    signature: "xdmp:decode-from-NCName($name as xs:string) as xs:string",
    effects: [],
    doc: "Recovers the text that xdmp:encode-for-NCName was given.",
    run: (_, name: string) =>
      name === "_"
        ? ""
        : name.replace(/_([0-9a-f]*)_/gi, (escape, hex: string) => {
            const code = parseInt(hex || "5f", 16);
            return isXmlCharacter(code) ? String.fromCodePoint(code) : escape;
          }),
  }),
  builtin({
    signature: "xdmp:diacritic-less($text as xs:string) as xs:string",
    effects: [],
    doc: "Removes accents from letters: Växjö becomes Vaxjo.",
    run: (_, text: string) =>
      text
        .normalize("NFD")
        .replace(/[\u0300-\u036f]/g, "")
        .normalize("NFC"),
  }),
  builtin({
    signature: "xdmp:initcap($text as xs:string?) as xs:string?",
    effects: [],
    doc: "Puts the first letter of each word in upper case.",
    run: (_, text?: string) =>
      text?.replace(/(?<![\p{L}\p{M}\p{N}])\p{L}/gu, (letter) => letter.toUpperCase()),
  }),
  builtin({
    signature: "xdmp:resolve-uri($reference as xs:string?, $base as xs:string) as xs:anyURI?",
    optional: 1,
    effects: [],
    doc: "Like fn:resolve-uri, but $base may be relative, as the URIs of documents usually are.",
    run: (context, reference?: string, base?: string) =>
      reference === undefined ? undefined : new AnyUri(resolveUri(reference, base ?? context.baseUri)),
  }),
];

function decodeEscapes(escapes: string): string {
  try {
    return decodeURIComponent(escapes);
  } catch {
    throw new CoppiceError("XDMP-DOCUTF8SEQ", `The escapes ${quote(escapes)} are not valid UTF-8`);
  }
}
