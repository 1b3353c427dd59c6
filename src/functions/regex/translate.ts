import { escapeCodePoint } from "../../model/character-ranges.ts";
import { CoppiceError } from "../../model/errors.ts";
import { quote } from "../../model/types/describe.ts";
import { caseVariants, multiCharacterEscape, propertyEscape } from "./character-sets.ts";

interface PatternOptions {
  readonly dotAll: boolean;
  readonly multiline: boolean;
  readonly ignoreWhitespace: boolean;
  /** Write each letter in all its cases, for patterns that JavaScript's i flag would get wrong. */
  readonly spellOutCases: boolean;
}

interface Translation {
  /** For a JavaScript RegExp with the u flag. */
  readonly source: string;
  /** For each capturing group, the one that encloses it. Group 0 is the whole match. */
  readonly groupParents: readonly number[];
}

const CONTROL_ESCAPES: Readonly<Partial<Record<string, string>>> = { n: "\n", r: "\r", t: "\t" };
const SELF_ESCAPES = new Set("\\|.?*+(){}-[]^$");
const WHITESPACE = new Set(" \t\n\r");
// JavaScript's m flag also breaks lines at CR, U+2028 and U+2029, and sees a line after a final newline.
const LINE_START = "(?:^|(?<=\\n)(?!$))";
const LINE_END = "(?:(?=\\n)|(?<!\\n)$)";

/** Checks an XPath regular expression, and rewrites it in JavaScript's syntax. */
export function translatePattern(pattern: string, options: PatternOptions): Translation {
  return new Translator(pattern, options).translate();
}

class Translator {
  private readonly characters: readonly string[];
  private readonly options: PatternOptions;
  private readonly groupParents = [0];
  private readonly openGroups = [0];
  private position = 0;
  private classDepth = 0;

  constructor(pattern: string, options: PatternOptions) {
    this.characters = Array.from(pattern);
    this.options = options;
  }

  translate(): Translation {
    const source = this.alternatives();
    if (this.peek() !== "") this.fail('")" closes no group');
    return { source, groupParents: this.groupParents };
  }

  private alternatives(): string {
    let source = "";
    while (this.peek() !== "" && this.peek() !== ")") {
      source += this.accept("|") ? "|" : this.atom() + this.quantifier();
    }
    return source;
  }

  private atom(): string {
    const character = this.next();
    switch (character) {
      case "(":
        return this.group();
      case "[":
        return this.characterClass();
      case ".":
        return this.options.dotAll ? "[^]" : "[^\\n\\r]";
      case "^":
        return this.options.multiline ? LINE_START : "(?:^)";
      case "$":
        return this.options.multiline ? LINE_END : "(?:$)";
      case "\\":
        if (/[1-9]/.test(this.peek())) return this.backReference();
        return `[${this.setEscape() ?? this.range(this.characterEscape())}]`;
      default:
        if ("?*+{}]".includes(character)) this.fail(`"${character}" needs a backslash here`);
        return this.options.spellOutCases ? `[${this.range(character)}]` : escapeCodePoint(codeOf(character));
    }
  }

  private quantifier(): string {
    const character = this.peek();
    if (character === "" || !"?*+{".includes(character)) return "";
    this.next();
    return (character === "{" ? this.bounds() : character) + (this.accept("?") ? "?" : "");
  }

  private bounds(): string {
    const text = this.upTo("}");
    const match = /^(\d+)(?:,(\d+)?)?$/.exec(text);
    if (match === null || Number(match[2]) < Number(match[1]))
      this.fail(`{${text}} is not a valid repetition`);
    return `{${text}}`;
  }

  private group(): string {
    const captures = !this.accept("?");
    if (!captures && !this.accept(":")) this.fail('"(?" must be followed by ":"');
    if (captures) this.openGroups.unshift(this.groupParents.push(this.openGroups[0]) - 1);
    const body = this.alternatives();
    if (!this.accept(")")) this.fail('a group has no ")"');
    if (captures) this.openGroups.shift();
    return captures ? `(${body})` : `(?:${body})`;
  }

  private backReference(): string {
    const groups = this.groupParents.length - 1;
    let group = Number(this.next());
    while (/\d/.test(this.peek()) && group * 10 + Number(this.peek()) <= groups) {
      group = group * 10 + Number(this.next());
    }
    if (group > groups || this.openGroups.includes(group)) this.fail(`group ${group} has not ended yet`);
    return `(?:\\${group})`;
  }

  private characterClass(): string {
    this.classDepth++;
    const negation = this.accept("^") ? "^" : "";
    let members = this.classMember();
    while (this.peek() !== "]" && !this.atSubtraction()) members += this.classMember();
    let source = `[${negation}${members}]`;
    if (this.accept("-") && this.accept("[")) source = `(?:(?!${this.characterClass()})${source})`;
    if (!this.accept("]")) this.fail("a subtraction must end its character class");
    this.classDepth--;
    return source;
  }

  private classMember(): string {
    const start = this.position;
    const set = this.accept("\\") ? this.setEscape() : undefined;
    if (set !== undefined) return set;
    this.position = start;
    const first = this.classCharacter();
    if (!this.atRangeHyphen()) return this.range(first);
    this.next();
    const last = this.classCharacter();
    if (codeOf(last) < codeOf(first)) this.fail(`the range ${first}-${last} runs backwards`);
    return this.range(first, last);
  }

  private classCharacter(): string {
    const character = this.next();
    if (character === "[" || character === "]") this.fail(`"${character}" needs a backslash here`);
    return character === "\\" ? this.characterEscape() : character;
  }

  private atSubtraction(): boolean {
    return this.peek() === "-" && this.characters[this.position + 1] === "[";
  }

  private atRangeHyphen(): boolean {
    const following = this.characters.slice(this.position, this.position + 3).join("");
    return /^-(?![[\]]|-\[)/.test(following);
  }

  private range(first: string, last: string = first): string {
    const [from, to] = [codeOf(first), codeOf(last)];
    const members = from === to ? escapeCodePoint(from) : `${escapeCodePoint(from)}-${escapeCodePoint(to)}`;
    return this.options.spellOutCases ? members + caseVariants(from, to) : members;
  }

  /** The members of an escape such as \d or \p{Lu}, if one follows the backslash. */
  private setEscape(): string | undefined {
    const letter = this.peek();
    if (letter !== "p" && letter !== "P") {
      const members = multiCharacterEscape(letter);
      if (members !== undefined) this.next();
      return members;
    }
    this.next();
    if (!this.accept("{")) this.fail(`\\${letter} must be followed by "{"`);
    const name = this.upTo("}");
    return propertyEscape(name, letter === "P") ?? this.fail(`"${name}" is not a Unicode category or block`);
  }

  private characterEscape(): string {
    const character = this.next();
    if (SELF_ESCAPES.has(character)) return character;
    return CONTROL_ESCAPES[character] ?? this.fail(`\\${character} is not allowed here`);
  }

  private upTo(closer: string): string {
    let text = "";
    while (!this.accept(closer)) text += this.next();
    return text;
  }

  /** The next character, or "" at the end. */
  private peek(): string {
    if (this.options.ignoreWhitespace && this.classDepth === 0) {
      while (WHITESPACE.has(this.characters[this.position])) this.position++;
    }
    return this.characters[this.position] ?? "";
  }

  private next(): string {
    if (this.peek() === "") this.fail("it ends too early");
    return this.characters[this.position++];
  }

  private accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.position++;
    return true;
  }

  private fail(reason: string): never {
    const pattern = quote(this.characters.join(""));
    throw new CoppiceError(
      "FORX0002",
      `The regular expression ${pattern} is invalid at character ${this.position}: ${reason}`,
      { markLogicCode: "XDMP-REGEX" },
    );
  }
}

function codeOf(character: string): number {
  return character.codePointAt(0) ?? 0;
}
