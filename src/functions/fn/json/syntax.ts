// The document parser cannot serve fn:parse-json, whose options need duplicate keys and characters that XML forbids.
import { CoppiceError } from "../../../model/errors.ts";

export type JsonValue =
  | { readonly kind: "map"; readonly entries: readonly (readonly [string, JsonValue])[] }
  | { readonly kind: "array"; readonly members: readonly JsonValue[] }
  /** A string's text is unescaped. That of the others is as written. */
  | { readonly kind: "string" | "number" | "boolean" | "null"; readonly text: string };

const MAX_DEPTH = 1000;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const KEYWORD = /true|false|null/y;
const QUOTE = 0x22;
const BACKSLASH = 0x5c;

export function parseJsonSyntax(text: string): JsonValue {
  return new JsonReader(text.startsWith("\uFEFF") ? text.slice(1) : text).document();
}

class JsonReader {
  private readonly text: string;
  private position = 0;

  constructor(text: string) {
    this.text = text;
  }

  document(): JsonValue {
    const value = this.value(0);
    if (this.peek() !== "") this.fail("the end");
    return value;
  }

  private value(depth: number): JsonValue {
    if (depth > MAX_DEPTH) this.fail(`at most ${MAX_DEPTH} levels of nesting`);
    if (this.accept("{")) return { kind: "map", entries: this.list("}", () => this.entry(depth + 1)) };
    if (this.accept("[")) return { kind: "array", members: this.list("]", () => this.value(depth + 1)) };
    if (this.peek() === '"') return { kind: "string", text: this.string() };
    const number = this.match(NUMBER);
    if (number !== undefined) return { kind: "number", text: number };
    const text = this.match(KEYWORD) ?? this.fail("a value");
    return { kind: text === "null" ? "null" : "boolean", text };
  }

  private list<T>(closer: string, read: () => T): T[] {
    const list: T[] = [];
    if (this.accept(closer)) return list;
    do list.push(read());
    while (this.accept(","));
    return this.accept(closer) ? list : this.fail(`"," or "${closer}"`);
  }

  private entry(depth: number): [string, JsonValue] {
    const key = this.peek() === '"' ? this.string() : this.fail("a key in quotes");
    return this.accept(":") ? [key, this.value(depth)] : this.fail('":"');
  }

  private string(): string {
    const { text, position: start } = this;
    let end = start + 1;
    let isPlain = true;
    for (let unit = text.charCodeAt(end); unit !== QUOTE; unit = text.charCodeAt(end)) {
      if (!(unit >= 0x20)) this.fail("a string that ends, and has no control character");
      isPlain &&= unit !== BACKSLASH;
      end += unit === BACKSLASH ? 2 : 1;
    }
    const value = isPlain ? text.slice(start + 1, end) : this.unescape(text.slice(start, end + 1));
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

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.position;
    const token = pattern.exec(this.text)?.[0];
    this.position += token?.length ?? 0;
    return token;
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
    throw new CoppiceError("FOJS0001", `The JSON is malformed at ${place}: expected ${expected}`);
  }
}
