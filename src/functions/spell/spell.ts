import { createRequire } from "node:module";
import { distance } from "fastest-levenshtein";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import { ARRAY, ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf } from "../../model/nodes/outline.ts";
import { rememberedByNode } from "../../model/nodes/remembered-by-node.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";
import { readKnownOptions } from "../xdmp/options.ts";
import type * as Metaphone from "double-metaphone";

const NAMESPACE = "http://marklogic.com/xdmp/spell";
const SUGGEST = "($dictionaries as xs:string*, $word as xs:string, $options as item()?)";
const DEFAULTS = { maximum: 10, "distance-threshold": 100 };
/** What one edit adds to a distance: of the sound, and of the letters. */
const [SOUND_COST, LETTER_COST] = [25, 13];

interface Suggestion {
  readonly dictionary: string;
  readonly word: string;
  readonly scores: {
    readonly distance: number;
    readonly "key-distance": number;
    readonly "levenshtein-distance": number;
  };
}

type SuggestArguments = [uris: readonly string[], word: string, options?: Item];

export const spellFunctions = [
  builtin({
    signature: "spell:is-correct($dictionaries as xs:string*, $word as xs:string) as xs:boolean",
    effects: ["reads-database"],
    doc: "Tells whether any of the dictionary documents has the word, as it is written or in lower case.",
    run: (context, uris: readonly string[], word: string) =>
      uris.some((uri) => [word, word.toLowerCase()].some((form) => wordsAt(context, uri).has(form))),
  }),
  builtin({
    signature: `spell:suggest${SUGGEST} as xs:string*`,
    optional: 1,
    effects: ["reads-database", "reads-mutable"],
    doc: "Returns the words of the dictionaries that sound like the word, the closest first. Options: maximum (10), distance-threshold (100).",
    run: (context, ...given: SuggestArguments) => suggest(context, ...given).map(({ word }) => word),
  }),
  builtin({
    signature: `spell:suggest-detailed${SUGGEST} as element()*`,
    optional: 1,
    javascript: false,
    effects: ["reads-database", "non-deterministic"],
    doc: "Like spell:suggest, but returns spell:suggestion elements, which give each word's dictionary and distances.",
    run: (context, ...given: SuggestArguments) =>
      suggest(context, ...given).map((each) => suggestionElement(given[1], each)),
  }),
  builtin({
    signature: "spell:double-metaphone($word as xs:string) as xs:string*",
    effects: [],
    doc: "Returns the two keys that the Double Metaphone algorithm gives to the sound of a word.",
    run: (_, word: string) => soundsOf(word),
  }),
  builtin({
    signature: "spell:levenshtein-distance($first as xs:string, $second as xs:string) as xs:integer",
    effects: [],
    doc: "Counts the insertions, deletions and replacements that turn one string into the other.",
    run: (_, first: string, second: string) => distance(first, second),
  }),
];

let metaphone: typeof Metaphone | undefined;

function soundsOf(word: string): string[] {
  metaphone ??= createRequire(import.meta.url)("double-metaphone") as typeof Metaphone;
  return metaphone.doubleMetaphone(word).map((key) => key.toLowerCase());
}

/** Words with their sounds, once those are needed. */
type Words = Map<string, string[] | undefined>;

const wordsIn = rememberedByNode(
  (document): Words => new Map(entriesOf(document).map((entry) => [entry.stringValue().trim(), undefined])),
);

function wordsAt(context: CallContext, uri: string): Words {
  const document = transactionOf(context).doc(uri);
  if (!document) throw new CoppiceError("XDMP-DOCNOTFOUND", `There is no dictionary ${JSON.stringify(uri)}`);
  return wordsIn(document);
}

function entriesOf(document: XNode): XNode[] {
  return document
    .children()
    .flatMap((root) => root.children())
    .flatMap((child) =>
      child.kind === ARRAY
        ? child.children()
        : child.kind === ELEMENT && localOf(child.name) === "word"
          ? child
          : [],
    );
}

function suggest(context: CallContext, ...[uris, original, options]: SuggestArguments): Suggestion[] {
  const [maximum, threshold] = limitsOf(options);
  const wanted = soundsOf(original);
  const found = new Map<string, Suggestion>();
  for (const dictionary of uris) {
    const words = wordsAt(context, dictionary);
    for (const [word, known] of words) {
      const sounds = known ?? soundsOf(word);
      if (!known) words.set(word, sounds);
      const keys = Math.min(...sounds.flatMap((sound) => wanted.map((other) => distance(sound, other))));
      if (keys > 1 || found.has(word)) continue;
      const letters = distance(word.toLowerCase(), original.toLowerCase());
      const scores = {
        distance: keys * SOUND_COST + letters * LETTER_COST,
        "key-distance": keys,
        "levenshtein-distance": letters,
      };
      if (scores.distance < threshold) found.set(word, { dictionary, word, scores });
    }
  }
  return [...found.values()].sort((a, b) => a.scores.distance - b.scores.distance).slice(0, maximum);
}

function limitsOf(options: Item | undefined): number[] {
  const given = readKnownOptions(options, Object.keys(DEFAULTS));
  return Object.entries(DEFAULTS).map(([name, fallback]) => {
    const value = given.get(name) ?? String(fallback);
    if (/^\d+$/.test(value)) return Number(value);
    throw new CoppiceError(
      "XDMP-INVOPTVAL",
      `The option "${name}" is a whole number, not ${JSON.stringify(value)}`,
    );
  });
}

function suggestionElement(original: string, { dictionary, word, scores }: Suggestion): XNode {
  return elementOf(["suggestion", [["word", word, scores]], { original, dictionary }], NAMESPACE, "spell");
}
