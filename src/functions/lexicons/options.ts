import { parseDateTime } from "../../model/atomic/parse-date-time.ts";
import { CoppiceError } from "../../model/errors.ts";
import { requireListedOptions, settingIn } from "../../model/options.ts";
import { quote } from "../../model/types/describe.ts";

/** Those that change nothing here are about how MarkLogic spreads its work. */
const COMMON =
  "any|document|(fragment|item)-frequency|(limit|skip|sample|truncate)=\\d+|timezone=.+|" +
  "(a|de)scending|(item|frequency)-order|score-\\w+|(un)?checked|too-many-positions-error|eager|lazy|concurrent";

const OPPOSITES = [
  ["ascending", "descending"],
  ["item-order", "frequency-order"],
  ["fragment-frequency", "item-frequency"],
];

/** The options of a lexicon function. */
export class LexiconOptions {
  readonly all: readonly string[];

  /** `own` is a pattern for the options that only this function takes. */
  constructor(functionName: string, given: readonly string[], own = "") {
    this.all = given.filter((option) => option !== "");
    requireListedOptions(functionName, this.all, new RegExp(`^(${COMMON}|${own})$`));
    const both = OPPOSITES.find((pair) => pair.every((option) => this.has(option)));
    if (both)
      throw new CoppiceError("XDMP-OPTION", `${functionName} takes only one of ${both.join(" and ")}`);
  }

  get byFrequency(): boolean {
    return this.has("frequency-order");
  }

  /** Whether values are taken from the greatest down. */
  get descends(): boolean {
    return this.has("descending") && !this.byFrequency;
  }

  /** In minutes. */
  get timezone(): number | undefined {
    const text = settingIn(this.all, "timezone");
    if (text === undefined) return undefined;
    const minutes = parseDateTime("xs:time", `00:00:00${text}`)?.timezone;
    if (minutes === undefined)
      throw new CoppiceError("XDMP-OPTION", `${quote(text)} is not a timezone, such as Z or -08:00`);
    return minutes;
  }

  has(option: string): boolean {
    return this.all.includes(option);
  }

  number(name: string): number | undefined {
    const text = settingIn(this.all, name);
    return text === undefined ? undefined : Number(text);
  }

  frequencyOf({ documents, entries }: { documents: number; entries: number }): number {
    return this.has("item-frequency") ? entries : documents;
  }
}
