import type { Collation, MatchPlace } from "../collation.ts";
import { CoppiceError } from "../errors.ts";
import type { UnicodeOptions } from "./options.ts";
import { Representatives } from "./representatives.ts";
import { compareCodepoints } from "./simple.ts";

type Comparer = (a: string, b: string) => number;

/** Sorts after every other character. */
const HIGHEST = "\uFFFF";

/** The Unicode Collation Algorithm, through Intl. Collators are costly to make, so each waits for its first use. */
export class UnicodeCollation implements Collation {
  readonly uri: string;
  readonly equalsIsIdentity = false;
  private readonly options: UnicodeOptions;
  private levels: Comparer[] | undefined;
  private compareLetters: Comparer | undefined;

  constructor(uri: string, options: UnicodeOptions) {
    this.uri = uri;
    this.options = options;
  }

  compare(a: string, b: string): number {
    for (const level of (this.levels ??= this.makeLevels())) {
      const order = level(a, b);
      if (order !== 0) return order;
    }
    return 0;
  }

  equals(a: string, b: string): boolean {
    return a === b || this.compare(a, b) === 0;
  }

  newKeyMaker(): (text: string) => string {
    const representatives = new Representatives(this, () => false);
    return (text) => representatives.of(text);
  }

  find(text: string, part: string, where: MatchPlace): [number, number] | undefined {
    if (this.options.numeric) {
      throw new CoppiceError("FOCH0004", `The collation ${this.uri} cannot match parts of strings`);
    }
    if (this.isIgnorable(part)) return where === "end" ? [text.length, text.length] : [0, 0];
    const bounds = characterBounds(text);
    for (let first = 0; first + 1 < bounds.length; first++) {
      if (this.isIgnorable(text.slice(bounds[first], bounds[first + 1]))) continue;
      const end = this.matchEnd(text, part, bounds, first);
      if (end !== undefined && (where !== "end" || this.isIgnorable(text.slice(end))))
        return [bounds[first], end];
      if (where === "start") break;
    }
    return undefined;
  }

  /** Lengthens a run until it equals `part`, or its letters are no longer a prefix of those of `part`. */
  private matchEnd(text: string, part: string, bounds: readonly number[], first: number): number | undefined {
    const compareLetters = (this.compareLetters ??= this.comparer("base"));
    for (let last = first + 1; last < bounds.length; last++) {
      const run = text.slice(bounds[first], bounds[last]);
      if (compareLetters(run, part) > 0 || compareLetters(run + HIGHEST, part) < 0) break;
      if (this.equals(run, part)) return bounds[last];
    }
    return undefined;
  }

  private isIgnorable(text: string): boolean {
    return this.equals(text, "");
  }

  /** Intl stops at the third strength, so the others break its ties. */
  private makeLevels(): Comparer[] {
    const { strength, caseLevel, alternate } = this.options;
    const levels = [this.comparer(strength === 1 ? "base" : strength === 2 ? "accent" : "variant")];
    if (caseLevel && strength < 3) levels.push(this.comparer("case"));
    if (strength >= 4 && alternate === "shifted") levels.push(this.comparer("variant", false));
    if (strength === 5) levels.push((a, b) => compareCodepoints(a.normalize("NFD"), b.normalize("NFD")));
    return levels;
  }

  private comparer(
    sensitivity: Intl.CollatorOptions["sensitivity"],
    ignorePunctuation = this.options.alternate !== "non-ignorable",
  ): Comparer {
    const { locale, caseFirst, numeric } = this.options;
    return new Intl.Collator(locale, { sensitivity, ignorePunctuation, caseFirst, numeric }).compare;
  }
}

/** The offsets at which a match may start or end: never between a character and its accents. */
function characterBounds(text: string): number[] {
  return [...Array.from(text.matchAll(/.\p{M}*/gsu), (match) => match.index), text.length];
}
