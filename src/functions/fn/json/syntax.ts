// The document parser cannot serve fn:parse-json, whose options need duplicate keys and characters that XML forbids.
import { BACKSLASH, QUOTE } from "../../../formats/ascii.ts";
import { describeCharacter } from "../../../model/characters.ts";
import { CoppiceError } from "../../../model/errors.ts";

/** What to make of each part of a JSON text, innermost first. */
export interface JsonMaker<Value> {
  map(keys: string[], values: Value[]): Value;
  array(members: Value[]): Value;
  /** A string's text is unescaped and converted. That of the others is as written. */
  scalar(kind: "string" | "number" | "boolean" | "null", text: string): Value;
  /** Applied to each string or key that has an escape, or a character that is not printable ASCII. */
  convert(text: string): string;
}

const MAX_DEPTH = 1000;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;

export function parseJsonSyntax<Value>(text: string, maker: JsonMaker<Value>): Value {
  return new JsonReader(text.startsWith("\uFEFF") ? text.slice(1) : text, maker).document();
}

class JsonReader<Value> {
  private readonly text: string;
  private readonly maker: JsonMaker<Value>;
  private position = 0;

  constructor(text: string, maker: JsonMaker<Value>) {
    this.text = text;
    this.maker = maker;
  }

  document(): Value {
    const value = this.value(0);
    if (this.peek() !== "") this.fail("the end");
    return value;
  }

  private value(depth: number): Value {
    if (depth > MAX_DEPTH) this.fail(`at most ${MAX_DEPTH} levels of nesting`);
    switch (this.peek()) {
      case "{":
        return this.map(depth + 1);
      case "[":
        return this.array(depth + 1);
      case '"':
        return this.maker.scalar("string", this.string());
      case "t":
        return this.maker.scalar("boolean", this.keyword("true"));
      case "f":
        return this.maker.scalar("boolean", this.keyword("false"));
      case "n":
        return this.maker.scalar("null", this.keyword("null"));
      default:
        return this.maker.scalar("number", this.number());
    }
  }

  private map(depth: number): Value {
    const keys: string[] = [];
    const values: Value[] = [];
    for (let isOpen = this.opens("}"); isOpen; isOpen = this.continues("}")) {
      keys.push(this.peek() === '"' ? this.string() : this.fail("a key in quotes"));
      values.push(this.accept(":") ? this.value(depth) : this.fail('":"'));
    }
    return this.maker.map(keys, values);
  }

  private array(depth: number): Value {
    const members: Value[] = [];
    for (let isOpen = this.opens("]"); isOpen; isOpen = this.continues("]")) members.push(this.value(depth));
    return this.maker.array(members);
  }

  private opens(closer: string): boolean {
    this.position++;
    return !this.accept(closer);
  }

  private continues(closer: string): boolean {
    return this.accept(",") || (!this.accept(closer) && this.fail(`"," or "${closer}"`));
  }

  private string(): string {
    const { text, position: start } = this;
    let end = start + 1;
    let isPlain = true;
    for (let unit = text.charCodeAt(end); unit !== QUOTE; unit = text.charCodeAt(end)) {
      if (!(unit >= 0x20)) this.fail("a string that ends, and has no control character");
      isPlain &&= unit !== BACKSLASH && unit < 0x7f;
      end += unit === BACKSLASH ? 2 : 1;
    }
    const value = isPlain
      ? text.slice(start + 1, end)
      : this.maker.convert(this.unescape(text.slice(start, end + 1)));
    this.position = end + 1;
    return value;
  }

  private unescape(literal: string): string {
    try {
      return JSON.parse(literal) as string;
    } catch {
      return this.fail("a string with valid escapes");
    }
  }

  private keyword(word: string): string {
    if (!this.text.startsWith(word, this.position)) this.fail("a value");
    this.position += word.length;
    return word;
  }

  private number(): string {
    const start = (NUMBER.lastIndex = this.position);
    if (!NUMBER.test(this.text)) this.fail("a value");
    return this.text.slice(start, (this.position = NUMBER.lastIndex));
  }

  /** The next character that is not white space, or "" at the end. */
  private peek(): string {
    for (; ; this.position++) {
      const character = this.text.charAt(this.position);
      if (character !== " " && character !== "\n" && character !== "\r" && character !== "\t")
        return character;
    }
  }

  private accept(character: string): boolean {
    if (this.peek() !== character) return false;
    this.position++;
    return true;
  }

  private fail(expected: string): never {
    const lines = this.text.slice(0, this.position).split("\n");
    const place = `line ${lines.length}, column ${lines[lines.length - 1].length + 1}`;
    const next = this.text.codePointAt(this.position);
    const found = next === undefined ? "the end of the input" : describeCharacter(next);
    throw new CoppiceError(
      "FOJS0001",
      `The JSON is malformed at ${place}: expected ${expected}, but found ${found}`,
    );
  }
}
