import { lastAtMost } from "../../index/sorted.ts";
import { NAME_CHARACTERS, NAME_START_CHARACTERS } from "../../model/atomic/lexical.ts";
import { CoppiceError, type Location } from "../../model/errors.ts";
import { describeCharacter, isXmlSpace, remarkOnInvisible } from "../../model/characters.ts";

const NCNAME = new RegExp(`[${NAME_START_CHARACTERS}][${NAME_CHARACTERS}]*`, "uy");
const ASCII_NCNAME = /[A-Za-z_][\w.-]*/y;
const COMMENT_DELIMITER = /\(:|:\)/g;
const NO_BREAK_SPACE = 0xa0;
const MAX_QUOTED_LENGTH = 40;

/**
 * Reads query text. XQuery has no reserved words and its tokens depend on the grammar's state, so the
 * parser asks for what it expects. Methods skip leading space and comments unless they say "here".
 */
export class Scanner {
  readonly text: string;
  readonly uri: string | undefined;
  position = 0;
  /** Code that was copied from a web page is indented with no-break spaces. */
  skipsNoBreakSpace = false;
  private readonly lineStarts = [0];
  private wordPosition = -1;
  private word = "";

  constructor(text: string, uri: string | undefined) {
    this.text = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
    this.uri = uri;
    for (let end = this.text.indexOf("\n"); end >= 0; end = this.text.indexOf("\n", end + 1)) {
      this.lineStarts.push(end + 1);
    }
  }

  /** Skips space and comments, and returns the position of the next token. */
  skipSpace(): number {
    for (;;) {
      const code = this.text.charCodeAt(this.position);
      if (isXmlSpace(code) || (code === NO_BREAK_SPACE && this.skipsNoBreakSpace)) this.position++;
      else if (code === 0x28 && this.text.charCodeAt(this.position + 1) === 0x3a) this.skipComment();
      else return this.position;
    }
  }

  /** Skips space but not comments, as inside a tag. Returns whether there was any. */
  skipSpaceHere(): boolean {
    const start = this.position;
    for (;;) {
      const code = this.text.charCodeAt(this.position);
      if (!isXmlSpace(code) && !(code === NO_BREAK_SPACE && this.skipsNoBreakSpace))
        return this.position > start;
      this.position++;
    }
  }

  atEnd(): boolean {
    return this.skipSpace() >= this.text.length;
  }

  /** The next character, or "" at the end. */
  peek(): string {
    return this.text.charAt(this.skipSpace());
  }

  at(symbol: string): boolean {
    return this.text.startsWith(symbol, this.skipSpace());
  }

  atHere(symbol: string): boolean {
    return this.text.startsWith(symbol, this.position);
  }

  take(symbol: string): boolean {
    this.skipSpace();
    return this.takeHere(symbol);
  }

  takeHere(symbol: string): boolean {
    if (!this.atHere(symbol)) return false;
    this.position += symbol.length;
    return true;
  }

  expect(symbol: string): void {
    if (!this.take(symbol)) throw this.expected(`"${symbol}"`);
  }

  expectHere(symbol: string): void {
    if (!this.takeHere(symbol)) throw this.expected(`"${symbol}"`);
  }

  /** Takes what a sticky pattern matches, or returns "". */
  takePatternHere(pattern: RegExp): string {
    const match = this.matchAt(pattern, this.position);
    this.position += match.length;
    return match;
  }

  /** Takes the text before the delimiter, and skips the delimiter. */
  takeUntil(delimiter: string, what: string): string {
    const end = this.text.indexOf(delimiter, this.position);
    if (end < 0) throw this.syntaxError(`This ${what} is never closed with ${delimiter}.`);
    const taken = this.text.slice(this.position, end);
    this.position = end + delimiter.length;
    return taken;
  }

  /** The name without a colon that starts at a position, or "". */
  wordAt(position: number): string {
    if (position !== this.wordPosition) {
      // Most names are ASCII, whose pattern is much quicker to compile and to run.
      const ascii = this.matchAt(ASCII_NCNAME, position);
      this.word =
        this.text.charCodeAt(position + ascii.length) >= 0x80 ? this.matchAt(NCNAME, position) : ascii;
      this.wordPosition = position;
    }
    return this.word;
  }

  peekWord(): string {
    return this.wordAt(this.skipSpace());
  }

  takeWordHere(what: string): string {
    const word = this.wordAt(this.position);
    if (word === "") throw this.expected(what);
    this.position += word.length;
    return word;
  }

  takeWord(what: string): string {
    this.skipSpace();
    return this.takeWordHere(what);
  }

  takeKeyword(keyword: string): boolean {
    if (this.peekWord() !== keyword) return false;
    this.position += keyword.length;
    return true;
  }

  expectKeyword(keyword: string): void {
    this.expectOneOf(keyword);
  }

  expectOneOf<Keyword extends string>(...keywords: Keyword[]): Keyword {
    const found = keywords.find((keyword) => this.takeKeyword(keyword));
    if (found === undefined) throw this.expected(keywords.map((keyword) => `"${keyword}"`).join(" or "));
    return found;
  }

  /** Runs a test on what follows, and then goes back. */
  lookAhead<Result>(test: () => Result): Result {
    const start = this.position;
    const result = test();
    this.position = start;
    return result;
  }

  /** The token after the next word: a word, or else one character. */
  peekAfterWord(): string {
    const start = this.skipSpace();
    this.position += this.wordAt(start).length;
    const token = this.peekWord() || this.peek();
    this.position = start;
    return token;
  }

  /** The place of the next token. */
  location(): Location {
    return this.locationAt(this.skipSpace());
  }

  locationAt(position: number): Location {
    const index = lastAtMost(this.lineStarts, position);
    return { uri: this.uri, line: index + 1, column: position - this.lineStarts[index] + 1 };
  }

  syntaxError(message: string, location: Location = this.locationAt(this.position)): CoppiceError {
    return new CoppiceError("XPST0003", message, { location });
  }

  expected(what: string): CoppiceError {
    const remark = remarkOnInvisible(this.wordAt(this.position));
    return this.syntaxError(`Expected ${what}, but found ${this.describeHere()}.${remark}`);
  }

  private matchAt(pattern: RegExp, position: number): string {
    pattern.lastIndex = position;
    return pattern.test(this.text) ? this.text.slice(position, pattern.lastIndex) : "";
  }

  private describeHere(): string {
    const code = this.text.codePointAt(this.position);
    if (code === undefined) return "the end of the query";
    if (isXmlSpace(code)) return "white space";
    const word = this.wordAt(this.position);
    return word === "" ? describeCharacter(code) : `"${word.slice(0, MAX_QUOTED_LENGTH)}"`;
  }

  private skipComment(): void {
    COMMENT_DELIMITER.lastIndex = this.position;
    let depth = 0;
    do {
      const delimiter = COMMENT_DELIMITER.exec(this.text);
      if (delimiter === null) throw this.syntaxError("This comment is never closed with :).");
      depth += delimiter[0] === "(:" ? 1 : -1;
    } while (depth > 0);
    this.position = COMMENT_DELIMITER.lastIndex;
  }
}
