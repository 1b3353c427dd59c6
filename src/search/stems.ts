// English stems, by dictionary and inflection: "ran" and "running" are forms of "run", and "runner" is not.
import { createRequire } from "node:module";

type Dictionary<Value> = Readonly<Record<string, Value | undefined>>;

interface PartOfSpeech {
  /** WordNet's first and last category for it. */
  readonly categories: readonly [number, number];
  /** Regular endings, each with what it replaces. The first that gives a known word counts. */
  readonly endings: readonly (readonly string[])[];
  readonly irregular: Dictionary<string>;
}

interface Lexicon {
  readonly numbers: Dictionary<number>;
  readonly categories: readonly (readonly number[])[];
  readonly partsOfSpeech: readonly PartOfSpeech[];
  readonly irregularForms: ReadonlyMap<string, readonly string[]>;
}

let loaded: Lexicon | undefined;

function loadLexicon(): Lexicon {
  const read = <Value>(name: string): Value =>
    createRequire(import.meta.url)(`wink-lexicon/src/wn-${name}.js`) as Value;
  const part = (name: string, categories: [number, number], endings: string): PartOfSpeech => ({
    categories,
    endings: endings.split(" ").map((pair) => pair.split(">")),
    irregular: read(`${name}-exceptions`),
  });
  const partsOfSpeech = [
    part("verb", [29, 43], "s> ies>y es> ed>e ed> ing>e ing>"),
    part("noun", [3, 28], "s> ses>s xes>x zes>z ches>ch shes>sh men>man ies>y"),
    part("adjective", [0, 1], "er>e er> est>e est>"),
  ];
  const irregularForms = new Map<string, string[]>();
  for (const { irregular } of partsOfSpeech) {
    for (const [form, stem = form] of Object.entries(irregular)) {
      irregularForms.set(stem, [...(irregularForms.get(stem) ?? []), form]);
    }
  }
  return { numbers: read("words"), categories: read("word-senses"), partsOfSpeech, irregularForms };
}

const lexicon = (): Lexicon => (loaded ??= loadLexicon());

function isKnown(word: string, { categories: [first, last] }: PartOfSpeech): boolean {
  const number = lexicon().numbers[word];
  return number !== undefined && lexicon().categories[number].some((each) => each >= first && each <= last);
}

function stemAs(word: string, part: PartOfSpeech): string | undefined {
  const irregular = part.irregular[word];
  // "Number" is a noun, rather than more numb, and "boss" is not a plural.
  const [verb, noun] = lexicon().partsOfSpeech;
  const isOwnStem = /(?:er|est|ss)$/.test(word) && (isKnown(word, verb) || isKnown(word, noun));
  if (irregular !== undefined || isOwnStem) return irregular;
  return part.endings
    .filter(([ending]) => word.endsWith(ending) && word.length > ending.length + 1)
    .map(([ending, replaced]) => word.slice(0, -ending.length) + replaced)
    .find((stem) => isKnown(stem, part));
}

/** The words that a lower-case word is an inflection of, or else the word itself. */
export function stemsOf(word: string): string[] {
  const stems = new Set(lexicon().partsOfSpeech.flatMap((part) => stemAs(word, part) ?? []));
  return stems.size > 0 ? [...stems] : [word];
}

/** The word, its stems, and all their inflections. */
export function formsOf(word: string): string[] {
  const { partsOfSpeech, irregularForms } = lexicon();
  const forms = [word, ...stemsOf(word)].flatMap((stem) => {
    const regular = partsOfSpeech
      .flatMap(({ endings }) => endings)
      .filter(([, replaced]) => stem.endsWith(replaced))
      .map(([ending, replaced]) => stem.slice(0, stem.length - replaced.length) + ending);
    return [
      stem,
      ...(irregularForms.get(stem) ?? []),
      ...regular.filter((form) => stemsOf(form).includes(stem)),
    ];
  });
  return [...new Set(forms)].filter((form) => form === word || /^[a-z]+$/.test(form));
}
