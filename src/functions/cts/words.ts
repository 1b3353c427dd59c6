// Word lexicons. They need no configuration: the word index finds the documents, and these are read.
import { type Query, UNKNOWN } from "../../index/query.ts";
import { WordScanner } from "../../index/word-scanner.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { requireCollation } from "../../model/collation.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { MutableMap } from "../../model/marklogic-values.ts";
import { requireListedOptions, settingIn } from "../../model/options.ts";
import { fieldsOf } from "../../search/fields.ts";
import { allOf, anyOf } from "../../search/matcher.ts";
import { ALL_TEXT, attributeText, Names, ownText, type TextSource } from "../../search/names.ts";
import { Order } from "../../search/options.ts";
import { orderedNodes } from "../../search/ordering.ts";
import { Phrase } from "../../search/phrase.ts";
import { SearchPath } from "../../search/search-path.ts";
import { sensitivityOf } from "../../search/sensitivity.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";
import { inForests } from "../forests.ts";
import { searchFor } from "./searching.ts";

type NameList = readonly (QName | string)[];

interface Lexicon {
  /** What comes between "cts:" and "word". */
  readonly prefix: string;
  readonly parameters: readonly string[];
  readonly of: string;
  sources(context: CallContext, names: readonly NameList[]): TextSource[];
}

const LEXICONS: readonly Lexicon[] = [
  { prefix: "", parameters: [], of: "the database", sources: () => [ALL_TEXT] },
  {
    prefix: "element-",
    parameters: ["$element-names as xs:QName*"],
    of: "the elements",
    sources: (_, [names]) => [ownText(new Names(names))],
  },
  {
    prefix: "json-property-",
    parameters: ["$property-names as xs:string*"],
    of: "the JSON properties",
    sources: (_, [names]) => [ownText(new Names(names))],
  },
  {
    prefix: "element-attribute-",
    parameters: ["$element-names as xs:QName*", "$attribute-names as xs:QName*"],
    of: "the attributes",
    sources: (_, [elements, attributes]) => [attributeText(new Names(elements), new Names(attributes, true))],
  },
  {
    prefix: "field-",
    parameters: ["$field-names as xs:string*"],
    of: "the fields",
    sources: (context, [names]) =>
      fieldsOf(names.map(String), transactionOf(context)).map(({ text }) => text),
  },
];

const REST =
  "$options as xs:string*, $query as cts:query?, $quality-weight as xs:double?, $forests as item()*";
const SENSITIVITY = /^(?:case|diacritic)-(?:in)?sensitive$/;
const OPTIONS =
  /^(?:(?:a|de)scending|any|document|map|concurrent|(?:un)?checked|collation=\S+|(?:limit|skip)=\d+)$/;
const MATCH_OPTIONS = new RegExp(`${OPTIONS.source}|${SENSITIVITY.source}`);

export const wordLexiconFunctions = LEXICONS.flatMap((lexicon) => [
  rowOf(lexicon, false),
  rowOf(lexicon, true),
]);

function rowOf(lexicon: Lexicon, isMatch: boolean): Builtin {
  const { prefix, parameters } = lexicon;
  const name = isMatch ? "word-match" : "words";
  const all = [...parameters, `$${isMatch ? "pattern" : "start"} as xs:string?`, REST];
  return builtin({
    signature: `cts:${prefix}${name}(${all.join(", ")}) as item()*`,
    optional: isMatch ? 4 : 5,
    effects: ["reads-database"],
    doc: `Returns in order the distinct words of ${lexicon.of} ${isMatch ? "that fit a pattern with wildcards" : "from a start value on"}.`,
    run: (context, ...args: unknown[]) => {
      const sources = lexicon.sources(context, args as NameList[]);
      const [text = "", options = [], query, , forests] = args.slice(parameters.length) as [
        string?,
        string[]?,
        CtsQuery?,
        number?,
        Sequence?,
      ];
      requireListedOptions(`cts:${prefix}${name}`, options, isMatch ? MATCH_OPTIONS : OPTIONS);
      const words = wordsIn(
        context,
        sources,
        isMatch ? patternOf(text, options) : undefined,
        inForests(context, query, forests),
      );
      return arranged(context, words, isMatch ? "" : text, options);
    },
  });
}

function patternOf(text: string, options: readonly string[]): Phrase {
  const query = new CtsQuery("word", [[text], options.filter((option) => SENSITIVITY.test(option))]);
  return new Phrase(text, sensitivityOf(query, text, { stemmed: false, wildcarded: true }));
}

function wordsIn(
  context: CallContext,
  sources: TextSource[],
  pattern?: Phrase,
  query = new CtsQuery("true", []),
): string[] {
  const narrowing = ({ index = UNKNOWN, isAttribute }: TextSource): Query =>
    allOf(index, pattern && !isAttribute ? pattern.wordsIndex : UNKNOWN);
  const search = searchFor(context, new SearchPath(anyOf(sources.map(narrowing))), query, [new Order()]);
  const scanner = new WordScanner();
  const words = new Set<string>();
  for (const { table, row: root } of orderedNodes(search)) {
    const { bytes, offsets } = table;
    for (let row = root; row < table.end(root); row++) {
      if (!sources.some((source) => source.has(table, row, root))) continue;
      for (scanner.reset(bytes, offsets[row], offsets[row + 1]); scanner.next();) {
        const fits = !pattern || (pattern.words.length === 1 && pattern.words[0].fits(scanner, bytes));
        if (fits) words.add(bytes.toString("utf8", scanner.start, scanner.end));
      }
    }
  }
  return [...words];
}

function arranged(
  context: CallContext,
  words: string[],
  start: string,
  options: readonly string[],
): readonly Item[] {
  const collation = requireCollation(settingIn(options, "collation") ?? context.collation);
  const direction = options.includes("descending") ? -1 : 1;
  const compare = (a: string, b: string): number => direction * collation.compare(a, b);
  const skip = Number(settingIn(options, "skip") ?? 0);
  const chosen = words
    .filter((word) => start === "" || compare(word, start) >= 0)
    .sort(compare)
    .filter((word, at, sorted) => at === 0 || compare(sorted[at - 1], word) !== 0)
    .slice(skip, skip + Number(settingIn(options, "limit") ?? Infinity));
  if (!options.includes("map")) return chosen;
  const map = new MutableMap();
  for (const word of chosen) map.put(word, [word]);
  return [map];
}
