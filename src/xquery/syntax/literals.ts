import { characterEntitiesHtml4 } from "character-entities-html4";
import { isXmlCharacter } from "../../formats/xml/characters.ts";
import { PREDEFINED_ENTITIES } from "../../formats/xml/values.ts";
import { Decimal } from "../../model/atomic/decimal.ts";
import { collapseWhitespace } from "../../model/atomic/lexical.ts";
import { Double, integerOf } from "../../model/atomic/numbers.ts";
import type { Atomic } from "../../model/item.ts";
import type { Parser } from "./parser.ts";

const NUMBER = /(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const DIGITS = /\d+/y;
const REFERENCE = /&(?:#\d+|#x[\da-fA-F]+|[A-Za-z][A-Za-z\d]*);/y;
const PLAIN_STRING_TEXT = /[^"'&]+/y;

export function atString(parser: Parser): boolean {
  return parser.at('"') || parser.at("'");
}

/** A string or a number, if one comes next. */
export function takeLiteral(parser: Parser): Atomic | undefined {
  if (atString(parser)) return parseString(parser);
  const text = parser.takePatternHere(NUMBER);
  if (text === "") return undefined;
  if (parser.wordAt(parser.position) !== "") throw parser.expected("a space after the number");
  if (/e/i.test(text)) return new Double(Number(text));
  return text.includes(".") ? Decimal.parse(text) : integerOf(BigInt(text));
}

export function takeDigits(parser: Parser): string {
  parser.skipSpace();
  return parser.takePatternHere(DIGITS);
}

export function parseString(parser: Parser): string {
  if (!atString(parser)) throw parser.expected("a string in quotes");
  const start = parser.position++;
  const quote = parser.text[start];
  let value = "";
  for (;;) {
    value += parser.takePatternHere(PLAIN_STRING_TEXT);
    const next = parser.text.charAt(parser.position);
    if (next === "")
      throw parser.syntaxError(`This string is never closed with ${quote}.`, parser.locationAt(start));
    if (next === "&") {
      value += parseReference(parser);
      continue;
    }
    parser.position++;
    if (next === quote && !parser.takeHere(quote)) return value;
    value += next;
  }
}

export function parseUri(parser: Parser): string {
  return collapseWhitespace(parseString(parser));
}

/** An entity or character reference, at its ampersand. */
export function parseReference(parser: Parser): string {
  const location = parser.locationAt(parser.position);
  const reference = parser.takePatternHere(REFERENCE);
  if (reference === "")
    throw parser.syntaxError("An & starts a reference. Write &amp; for the character itself.");
  const name = reference.slice(1, -1);
  if (!name.startsWith("#")) {
    const predefined = PREDEFINED_ENTITIES.get(name);
    if (predefined) return predefined;
    if (parser.isMarkLogic && Object.hasOwn(characterEntitiesHtml4, name))
      return characterEntitiesHtml4[name];
    throw parser.syntaxError(`There is no entity ${reference}`, location);
  }
  const code = Number(`0${name.slice(1)}`);
  if (isXmlCharacter(code)) return String.fromCodePoint(code);
  parser.report("XQST0090", `${reference} is not a character that XML allows.`, location);
  return "";
}
