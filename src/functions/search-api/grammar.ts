// The operators of query text. Options can replace them.
import type { KindName } from "../../model/cts/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { type Tag, unsupported } from "./tag.ts";

interface Operator {
  readonly symbol: string;
  /** It counts only with space around it. */
  readonly isWord: boolean;
}

export interface Joiner extends Operator {
  readonly kind: KindName;
  /** The stronger joins first. */
  readonly strength: number;
  readonly options?: readonly string[];
  /** A number follows the symbol. */
  readonly takesDistance?: boolean;
}

/** Stands between a constraint's name and its value. */
export interface Comparer extends Operator {
  /** EQ, LT and so on. Absent where the constraint decides what is meant. */
  readonly compare?: string;
}

export interface Grammar {
  readonly quotation?: string;
  /** Joins what has no joiner between. */
  readonly implicit: Joiner;
  readonly groups: readonly { readonly open: string; readonly close: string }[];
  readonly negations: readonly (Operator & { readonly strength: number })[];
  readonly joiners: readonly Joiner[];
  readonly comparers: readonly Comparer[];
}

const infix = (symbol: string, kind: KindName, strength: number): Joiner => ({
  symbol,
  kind,
  strength,
  isWord: true,
});

export const DEFAULT_GRAMMAR: Grammar = {
  quotation: '"',
  implicit: infix("", "and", 20),
  groups: [{ open: "(", close: ")" }],
  negations: [{ symbol: "-", isWord: false, strength: 40 }],
  joiners: [
    infix("OR", "or", 10),
    infix("AND", "and", 20),
    infix("NEAR", "near", 30),
    { ...infix("NEAR/", "near", 30), takesDistance: true },
    infix("BOOST", "boost", 32),
    infix("NOT_IN", "not-in", 35),
  ],
  comparers: [
    { symbol: ":", isWord: false },
    ...["LT", "LE", "GT", "GE", "NE"].map((symbol) => ({ symbol, isWord: true, compare: symbol })),
  ],
};

const JOINED: readonly KindName[] = ["and", "or", "near", "boost", "not-in", "and-not"];
const APPLIED = {
  starter: ["grouping", "prefix"],
  joiner: ["infix", "near2", "boost", "not-in", "constraint"],
};

/** A grammar replaces the default one whole. Without a quotation, for one, it has no phrases. */
export function readGrammar(grammar: Tag): Grammar {
  for (const [name, known] of Object.entries(APPLIED)) {
    const other = grammar.all(name).find((tag) => !known.includes(tag.require("apply")));
    if (other) throw unsupported(`a ${name} that applies ${other.require("apply")}`);
  }
  const applying = (name: string, apply: string): Tag[] =>
    grammar.all(name).filter((tag) => tag.get("apply") === apply);
  return {
    quotation: grammar.get("quotation") || undefined,
    implicit: implicitOf(grammar.first("implicit")),
    groups: applying("starter", "grouping").map((tag) => ({
      open: operatorOf(tag).symbol,
      close: tag.get("delimiter") || tag.lacks("delimiter"),
    })),
    negations: applying("starter", "prefix").map((tag) => {
      kindNamed(tag.require("element"), ["not"]);
      return operatorOf(tag);
    }),
    joiners: grammar.all("joiner").flatMap((tag) => (tag.get("apply") === "constraint" ? [] : joinerOf(tag))),
    comparers: applying("joiner", "constraint").map((tag) => ({
      ...operatorOf(tag),
      compare: tag.get("compare"),
    })),
  };
}

function operatorOf(tag: Tag): Operator & { strength: number } {
  return {
    symbol: tag.text.trim() || tag.lacks("text"),
    isWord: tag.get("tokenize") === "word",
    strength: tag.number("strength") ?? tag.lacks("strength"),
  };
}

function joinerOf(tag: Tag): Joiner {
  const takesDistance = tag.get("apply") === "near2";
  return {
    ...operatorOf(tag),
    ...(takesDistance && { isWord: true, takesDistance }),
    kind: kindNamed(tag.require("element"), JOINED),
    options: tag.get("options")?.split(/\s+/).filter(Boolean),
  };
}

function implicitOf(implicit: Tag | undefined): Joiner {
  const query = implicit?.content.find((each) => each instanceof XNode || each instanceof CtsQuery);
  if (!query) return DEFAULT_GRAMMAR.implicit;
  if (query instanceof CtsQuery) return infix("", kindNamed(query.type, JOINED), 20);
  return infix(
    "",
    kindNamed(localOf(query.name), JOINED),
    Number(query.attributeValue("", "strength") ?? 20),
  );
}

function kindNamed(element: string, kinds: readonly KindName[]): KindName {
  const kind = kinds.find((each) => element.replace(/^.*:/, "") === `${each}-query`);
  if (kind === undefined) throw unsupported(`${element} as an operator of a grammar`);
  return kind;
}
