import { escapeUnits } from "../../../formats/serialize/json-writer.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { Callable } from "../../../model/item.ts";
import type { XMap } from "../../../model/map.ts";
import { atomicType, type SequenceType } from "../../../model/sequence-type.ts";
import { quote } from "../../../model/types/describe.ts";
import { booleanOption, option } from "../../options.ts";
import { NON_XML_CHARACTER } from "../../text.ts";

export interface StringRules {
  /** Special characters stay escaped. */
  readonly escape: boolean;
  readonly convert: (text: string) => string;
}

const FALLBACK: SequenceType = {
  item: {
    kind: "function",
    signature: { parameters: [atomicType("xs:string")], result: atomicType("xs:string") },
  },
  occurrence: "",
};
const FORBIDDEN = new RegExp(NON_XML_CHARACTER, "gu");
const SPECIAL = new RegExp(`[\\\\\\p{Cc}]|${NON_XML_CHARACTER.source}`, "gu");
const SHORT_ESCAPES: Readonly<Partial<Record<string, string>>> = {
  '"': '\\"',
  "\\": "\\\\",
  "/": "\\/",
  "\b": "\\b",
  "\f": "\\f",
  "\n": "\\n",
  "\r": "\\r",
  "\t": "\\t",
};

/** What the options "escape" and "fallback" ask for. */
export function stringRules(options: XMap | undefined): StringRules {
  const escape = booleanOption(options, "escape");
  const fallback = option(options, "fallback", FALLBACK)?.[0] as Callable | undefined;
  if (escape && fallback !== undefined) {
    throw new CoppiceError("FOJS0005", 'The options "escape" and "fallback" exclude each other');
  }
  if (escape) return { escape, convert: (text) => text.replace(SPECIAL, escapeCharacter) };
  const substitute = (character: string): string =>
    String(fallback?.call([escapeCharacter(character)])[0] ?? "\uFFFD");
  return { escape, convert: (text) => text.replace(FORBIDDEN, substitute) };
}

/** A JSON string. In text that `isEscaped`, backslashes already start escapes. */
export function quoteJson(text: string, isEscaped: boolean): string {
  if (!/[^ !#-.0-[\]-~]/.test(text)) return `"${text}"`;
  if (!isEscaped) return `"${text.replace(/["\\/\p{Cc}]/gu, escapeCharacter)}"`;
  const body = text.replace(/\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4})|["\\/\p{Cc}]/gu, (token) => {
    if (token === "\\") throw new CoppiceError("FOJS0007", `${quote(text)} has an invalid JSON escape`);
    return token.length > 1 ? token : escapeCharacter(token);
  });
  return `"${body}"`;
}

function escapeCharacter(character: string): string {
  return SHORT_ESCAPES[character] ?? escapeUnits(character);
}
