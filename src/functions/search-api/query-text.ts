// Parses what a person types into a search box, for search:parse and cts:parse alike.
import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import type { Comparer, Grammar, Joiner } from "./grammar.ts";

/** `source` is the node's own text. */
export type Syntax = { readonly source: string } & (
  | { readonly kind: "term"; readonly text: string; readonly options: readonly string[] }
  | { readonly kind: "tagged"; readonly tag: string; readonly comparer: Comparer; readonly value: Syntax }
  | { readonly kind: "group"; readonly open: string; readonly close: string; readonly inner: Syntax }
  | { readonly kind: "not"; readonly symbol: string; readonly inner: Syntax }
  | {
      readonly kind: "joined";
      readonly joiner: Joiner;
      /** The joiner as it was written. Empty for the implicit one. */
      readonly symbol: string;
      readonly distance?: number;
      readonly options: readonly string[];
      readonly operands: readonly Syntax[];
    }
);

export type SyntaxOf<Kind extends Syntax["kind"]> = Extract<Syntax, { kind: Kind }>;

export interface Dialect {
  readonly grammar: Grammar;
  /** The names that can stand before a comparer. After any other, it is part of a word. */
  readonly tags: readonly string[];
  /** That of cts:parse, which has [options] and refuses what the Search API passes over. */
  readonly isStrict?: boolean;
}

type Joint = Pick<SyntaxOf<"joined">, "joiner" | "symbol" | "distance" | "options">;

const MAX_DEPTH = 500;
const SPACE = /\s/;

/** Nothing if the text has no term. */
export function parseQueryText(text: string, dialect: Dialect): Syntax | undefined {
  return new TextParser(text, dialect).parse();
}

class TextParser {
  private readonly text: string;
  private readonly dialect: Dialect;
  private readonly grammar: Grammar;
  /** What ends each group that is open. */
  private readonly closers: string[] = [];
  private at = 0;
  private depth = 0;

  constructor(text: string, dialect: Dialect) {
    this.text = text;
    this.dialect = dialect;
    this.grammar = dialect.grammar;
  }

  parse(): Syntax | undefined {
    return this.expression(-Infinity);
  }

  /** Reads operands for as long as their joiners are stronger than `floor`. */
  private expression(floor: number): Syntax | undefined {
    const start = this.skipSpace();
    let left = this.operand();
    let chain: Syntax[] = [];
    while (left) {
      const end = this.at;
      const joint = this.joint();
      if (!joint || joint.joiner.strength <= floor) {
        this.at = end;
        break;
      }
      const right = this.nested(() => this.expression(joint.joiner.strength));
      if (!right) {
        if (joint.symbol !== "") this.complain(`a term after ${joint.symbol}`);
        continue;
      }
      const continues = left.kind === "joined" && left.operands === chain && isAssociative(left, joint);
      if (continues) chain.push(right);
      else chain = [left, right];
      left = { kind: "joined", ...joint, operands: chain, source: this.text.slice(start, this.at) };
    }
    return left;
  }

  /** The joiner that is written next, or the implicit one. Nothing at the end of the text or of a group. */
  private joint(): Joint | undefined {
    const start = this.skipSpace();
    if (this.atEnd()) return undefined;
    for (const joiner of this.grammar.joiners) {
      if (!this.sees(joiner.symbol)) continue;
      this.at += joiner.symbol.length;
      const digits = joiner.takesDistance ? this.match(/\d+/y) : undefined;
      const symbol = this.text.slice(start, this.at);
      const options = [...(joiner.options ?? []), ...this.options()];
      if ((digits !== undefined || !joiner.takesDistance) && (!joiner.isWord || this.atBoundary()))
        return { joiner, symbol, options, distance: digits === undefined ? undefined : Number(digits) };
      this.at = start;
    }
    return { joiner: this.grammar.implicit, symbol: "", options: [] };
  }

  private operand(): Syntax | undefined {
    for (;;) {
      const start = this.skipSpace();
      if (this.atEnd()) return undefined;
      const found = this.negation(start) ?? this.tagged(start) ?? this.primary(start);
      if (found) return found;
      // A stray symbol, or an empty group.
      if (this.at === start) this.complain("a term");
      this.at = Math.max(this.at, start + 1);
    }
  }

  private negation(start: number): Syntax | undefined {
    const negation = this.grammar.negations.find(({ symbol }) => this.sees(symbol));
    if (!negation) return undefined;
    this.at += negation.symbol.length;
    const isOperator = negation.isWord ? this.atBoundary() : !SPACE.test(this.text.charAt(this.at));
    const inner = isOperator ? this.nested(() => this.expression(negation.strength)) : undefined;
    if (inner)
      return { kind: "not", symbol: negation.symbol, inner, source: this.text.slice(start, this.at) };
    if (negation.isWord && !isOperator) this.at = start;
    return undefined;
  }

  private tagged(start: number): Syntax | undefined {
    const from = this.at;
    for (const tag of this.dialect.tags.filter((each) => each !== "" && this.sees(each))) {
      this.at = from + tag.length;
      const comparer = this.comparer();
      const value = comparer && this.primary(this.skipSpace(), true);
      if (comparer && value)
        return { kind: "tagged", tag, comparer, value, source: this.text.slice(start, this.at) };
    }
    this.at = from;
    return undefined;
  }

  private comparer(): Comparer | undefined {
    const end = this.at;
    const start = this.skipSpace();
    return this.grammar.comparers.find(({ symbol, isWord }) => {
      this.at = start + symbol.length;
      return this.text.startsWith(symbol, start) && (!isWord || (start > end && this.atBoundary()));
    });
  }

  private primary(start: number, isValue = false): Syntax | undefined {
    const group = this.grammar.groups.find(({ open }) => this.sees(open));
    if (group) {
      this.at += group.open.length;
      this.closers.push(group.close);
      const inner = this.nested(() => this.expression(-Infinity));
      this.closers.pop();
      this.skipSpace();
      if (this.sees(group.close)) this.at += group.close.length;
      else this.complain(quote(group.close));
      return inner && { kind: "group", ...group, inner, source: this.text.slice(start, this.at) };
    }
    const text = this.phrase() ?? (isValue ? this.match(/\[[^[\]]*\]/y) : undefined) ?? this.word();
    if (text === undefined) return undefined;
    return { kind: "term", text, options: this.options(), source: this.text.slice(start, this.at) };
  }

  /** A phrase that is never closed runs to the end. */
  private phrase(): string | undefined {
    const { quotation } = this.grammar;
    if (quotation === undefined || !this.sees(quotation)) return undefined;
    const start = this.at + quotation.length;
    const end = this.text.indexOf(quotation, start);
    this.at = end < 0 ? this.text.length : end + quotation.length;
    if (end < 0) this.complain("the end of the phrase");
    return this.text.slice(start, end < 0 ? undefined : end);
  }

  private word(): string | undefined {
    const start = this.at;
    const atJoiner = (): boolean =>
      this.grammar.joiners.some(({ symbol, isWord }) => !isWord && this.sees(symbol));
    const atOptions = (): boolean => this.dialect.isStrict === true && this.sees("[");
    while (!this.atBoundary() && !atJoiner() && !atOptions()) this.at++;
    return this.at > start ? this.text.slice(start, this.at) : undefined;
  }

  private options(): string[] {
    const list = this.dialect.isStrict ? this.match(/\[[^[\]]*\]/y) : undefined;
    return (
      list
        ?.slice(1, -1)
        .split(/[\s,]+/)
        .filter(Boolean) ?? []
    );
  }

  private nested(parse: () => Syntax | undefined): Syntax | undefined {
    if (++this.depth > MAX_DEPTH) {
      throw new CoppiceError("XDMP-UNEXPECTED", `Query text can be nested at most ${MAX_DEPTH} deep`);
    }
    const syntax = parse();
    this.depth--;
    return syntax;
  }

  private atBoundary(): boolean {
    const { groups, quotation } = this.grammar;
    return (
      this.at >= this.text.length ||
      SPACE.test(this.text[this.at]) ||
      (quotation !== undefined && this.sees(quotation)) ||
      groups.some(({ open, close }) => this.sees(open) || this.sees(close))
    );
  }

  private atEnd(): boolean {
    const closer = this.closers.at(-1);
    return this.at >= this.text.length || (closer !== undefined && this.sees(closer));
  }

  private sees(symbol: string): boolean {
    return this.text.startsWith(symbol, this.at);
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }

  private skipSpace(): number {
    this.match(/\s+/y);
    return this.at;
  }

  private complain(expected: string): void {
    if (!this.dialect.isStrict) return;
    throw new CoppiceError(
      "XDMP-UNEXPECTED",
      `Expected ${expected} at character ${this.at + 1} of ${quote(this.text)}`,
    );
  }
}

/** Whether `a AND b AND c` can be one query of three. */
function isAssociative(left: Joint, next: Joint): boolean {
  const isList = next.joiner.kind === "and" || next.joiner.kind === "or";
  return isList && left.symbol === next.symbol && String(left.options) === String(next.options);
}
