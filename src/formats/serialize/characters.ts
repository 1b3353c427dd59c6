import { describeCharacter } from "../../model/characters.ts";
import { CoppiceError } from "../../model/errors.ts";
import { outputEncoding } from "../encode-text.ts";
import type { SerializationParameters } from "./parameters.ts";

export const NORMALIZATION_FORMS = ["NFC", "NFD", "NFKC", "NFKD"];

/** Applies the parameters that concern single characters: character maps, normalization and the encoding. */
export class CharacterRules {
  readonly changesNothing: boolean;
  private readonly encoding: string;
  private readonly beyondEncoding: RegExp | undefined;
  private readonly form: string;
  private readonly map: ReadonlyMap<string, string> | undefined;

  constructor({ encoding = "UTF-8", normalizationForm = "none", characterMap }: SerializationParameters) {
    const known = outputEncoding(encoding);
    if (known === undefined) {
      throw new CoppiceError(
        "SESU0007",
        `Output can be in UTF-8, UTF-16, ISO-8859-1 or US-ASCII, but not ${encoding}`,
      );
    }
    if (normalizationForm !== "none" && !NORMALIZATION_FORMS.includes(normalizationForm)) {
      throw new CoppiceError("SESU0011", `The normalization form ${normalizationForm} is not supported`);
    }
    this.encoding = encoding;
    this.beyondEncoding = known.beyond;
    this.form = normalizationForm;
    this.map = characterMap;
    this.changesNothing = !known.beyond && normalizationForm === "none" && !characterMap;
  }

  /** Replaces mapped characters, and normalizes and escapes the others. */
  expand(text: string, escape: (run: string) => string): string {
    if (this.map === undefined) return escape(this.normalize(text));
    let done = "";
    let run = "";
    for (const character of text) {
      const replacement = this.map.get(character);
      if (replacement === undefined) {
        run += character;
      } else {
        done += escape(this.normalize(run)) + replacement;
        run = "";
      }
    }
    return done + escape(this.normalize(run));
  }

  normalize(text: string): string {
    return this.form === "none" ? text : text.normalize(this.form);
  }

  /** Replaces the characters that the encoding lacks. */
  escapeUnencodable(text: string, escape: (character: string) => string): string {
    return this.beyondEncoding === undefined ? text : text.replace(this.beyondEncoding, escape);
  }

  /** For places where nothing can be escaped. */
  requireEncodable(text: string): string {
    return this.escapeUnencodable(text, (character) => {
      const name = describeCharacter(character.codePointAt(0) as number);
      throw new CoppiceError("SERE0008", `The character ${name} cannot be written here in ${this.encoding}`);
    });
  }
}

export function characterReference(character: string): string {
  return `&#x${(character.codePointAt(0) as number).toString(16).toUpperCase()};`;
}
