import type { CoppiceError } from "../../model/errors.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { ARRAY, BOOLEAN, NULL, NUMBER, OBJECT, TEXT } from "../../model/nodes/kinds.ts";
import { localOf, nameId, NO_NAME } from "../../model/nodes/names.ts";
import {
  BACKSLASH,
  byteSet,
  CLOSE_BRACE,
  CLOSE_BRACKET,
  COLON,
  COMMA,
  FIRST_NON_ASCII,
  OPEN_BRACE,
  OPEN_BRACKET,
  QUOTE,
} from "../ascii.ts";
import { Cursor, type Source } from "../cursor.ts";
import { MAX_DEPTH } from "../limits.ts";
import { SpellingCache } from "../spelling-cache.ts";
import { encodedLength } from "../utf8.ts";

interface Key {
  readonly spelling: Uint8Array;
  readonly name: number;
  /** Numbers the last object in which this key was checked. */
  seenIn: number;
}

const PLAIN_IN_STRING = byteSet(/[ !#-[\]-\x7f]/);
const DIGIT = byteSet(/\d/);
const ESCAPES = new Map(
  [...'"\\/bfnrt'].map((letter, index) => [letter.charCodeAt(0), '"\\/\b\f\n\r\t'[index]]),
);

const COMMON_MISTAKES: readonly (readonly [next: RegExp, name: string])[] = [
  [/^(NaN|Infinity)/, "NaN or Infinity"],
  [/^\/[/*]/, "comments"],
  [/^```/, "Markdown fences"],
];

/** Reads JSON into MarkLogic's JSON nodes. Numbers keep their digits. */
export class JsonParser {
  private readonly cursor = new Cursor();
  private readonly keys = new SpellingCache<Key>((text) => ({
    spelling: Buffer.from(text),
    name: nameId("", text),
    seenIn: 0,
  }));
  /** The keys of all open objects, where each starts in the input, and where each open container's keys begin. */
  private readonly openKeys: Key[] = [];
  private readonly keyPositions: number[] = [];
  private readonly firstKeys: number[] = [];
  private keyCount = 0;
  private depth = 0;
  private objectCount = 0;

  /** Adds the value to the builder's open document. */
  parse(builder: TreeBuilder, input: Uint8Array, source: Source): void {
    const { cursor } = this;
    cursor.load(input, source);
    this.keyCount = this.depth = 0;
    cursor.skipSpace();
    if (cursor.atEnd()) throw cursor.error("XDMP-JSONDOC", "The document is empty");
    builder.reserve(0, input.length);
    let hasOpened = this.value(builder, NO_NAME);
    while (this.depth > 0) hasOpened = this.nextMember(builder, hasOpened);
    cursor.skipSpace();
    if (!cursor.atEnd()) throw cursor.expected("XDMP-JSONDOC", "nothing after the JSON value");
    cursor.unload();
  }

  /** Reads a member of the open container, or its end. Returns whether that opened another container. */
  private nextMember(builder: TreeBuilder, isFirst: boolean): boolean {
    const { cursor } = this;
    const isObject = builder.table.kind(builder.parent) === OBJECT;
    cursor.skipSpace();
    const closer = isObject ? CLOSE_BRACE : CLOSE_BRACKET;
    if (cursor.peek() === closer) {
      this.close(builder);
      return false;
    }
    if (!isFirst) this.skip(COMMA, isObject ? '"," or "}"' : '"," or "]"');
    if (cursor.peek() === closer)
      throw cursor.error("XDMP-JSONCHAR", "JSON does not allow a comma after the last member");
    return this.value(builder, isObject ? this.key(builder) : builder.table.name(builder.parent));
  }

  private value(builder: TreeBuilder, name: number): boolean {
    const { cursor } = this;
    const start = cursor.position;
    const byte = cursor.peek();
    if (byte === OPEN_BRACE || byte === OPEN_BRACKET) {
      if (this.depth === MAX_DEPTH) throw cursor.tooDeep();
      this.firstKeys[this.depth++] = this.keyCount;
      cursor.position++;
      builder.open(byte === OPEN_BRACE ? OBJECT : ARRAY, name);
      return true;
    }
    if (byte === QUOTE) {
      builder.add(TEXT, name);
      this.appendString(builder);
    } else if (cursor.accept("null")) {
      builder.add(NULL, name);
    } else {
      const isBoolean = cursor.accept("true") || cursor.accept("false");
      if (!isBoolean) this.skipNumber();
      builder.add(isBoolean ? BOOLEAN : NUMBER, name);
      builder.appendBytes(cursor.bytes, start, cursor.position);
    }
    return false;
  }

  private close(builder: TreeBuilder): void {
    const first = this.firstKeys[--this.depth];
    const object = ++this.objectCount;
    for (let index = first; index < this.keyCount; index++) {
      const key = this.openKeys[index];
      if (key.seenIn === object) {
        const message = `The key ${JSON.stringify(localOf(key.name))} occurs twice in one object`;
        throw this.cursor.error("XDMP-JSONDUPKEY", message, this.keyPositions[index]);
      }
      key.seenIn = object;
    }
    this.keyCount = first;
    this.cursor.position++;
    builder.close();
  }

  private key(builder: TreeBuilder): number {
    const { cursor } = this;
    const { table } = builder;
    if (cursor.peek() !== QUOTE) throw this.expected("a key in double quotes");
    this.keyPositions[this.keyCount] = cursor.position;
    // The key borrows a row while its escapes are read.
    const row = builder.add(TEXT);
    this.appendString(builder);
    const key = this.keys.find(table.bytes, table.offsets[row], table.offsets[row + 1]);
    table.rowCount = row;
    this.openKeys[this.keyCount++] = key;
    cursor.skipSpace();
    this.skip(COLON, '":"');
    return key.name;
  }

  private appendString(builder: TreeBuilder): void {
    const { cursor } = this;
    cursor.position++;
    for (;;) {
      const byte = cursor.copyRun(PLAIN_IN_STRING, builder.table);
      if (byte === QUOTE) break;
      if (byte === BACKSLASH) {
        builder.appendText(this.escape());
      } else if (byte >= FIRST_NON_ASCII) {
        cursor.copyCharacter(encodedLength(cursor.codePoint()), builder.table);
      } else {
        throw this.expected("the string's closing quote");
      }
    }
    cursor.position++;
  }

  private escape(): string {
    const { cursor } = this;
    const start = cursor.position;
    const simple = ESCAPES.get(cursor.bytes[start + 1]);
    if (simple !== undefined) {
      cursor.position += 2;
      return simple;
    }
    const unit = this.escapedUnit();
    if (unit < 0xd800 || unit > 0xdfff) return String.fromCharCode(unit);
    const low = unit < 0xdc00 && cursor.lookingAt("\\u") ? this.escapedUnit() : 0;
    if (low >= 0xdc00 && low <= 0xdfff) return String.fromCharCode(unit, low);
    throw cursor.error("XDMP-JSONCHAR", "The escape is half of a surrogate pair", start);
  }

  private escapedUnit(): number {
    const { cursor } = this;
    const escape = cursor.bytes.toString("latin1", cursor.position, cursor.position + 6);
    if (!/^\\u[\da-fA-F]{4}$/.test(escape)) {
      throw cursor.error("XDMP-JSONCHAR", "This is not a JSON escape; write a backslash as \\\\");
    }
    cursor.position += escape.length;
    return Number.parseInt(escape.slice(2), 16);
  }

  private skipNumber(): void {
    const { cursor } = this;
    if (!cursor.accept("-") && DIGIT[cursor.peek()] === 0) throw this.expected("a JSON value");
    if (!cursor.accept("0")) this.skipDigits();
    if (cursor.accept(".")) this.skipDigits();
    if (cursor.accept("e") || cursor.accept("E")) {
      if (!cursor.accept("+")) cursor.accept("-");
      this.skipDigits();
    }
  }

  private skipDigits(): void {
    const { cursor } = this;
    if (DIGIT[cursor.peek()] === 0) throw this.expected("a digit");
    while (DIGIT[cursor.peek()] === 1) cursor.position++;
  }

  /** Steps over the punctuation and the space after it. */
  private skip(byte: number, what: string): void {
    if (this.cursor.peek() !== byte) throw this.expected(what);
    this.cursor.position++;
    this.cursor.skipSpace();
  }

  private expected(what: string): CoppiceError {
    const { cursor } = this;
    const next = cursor.bytes.toString("latin1", cursor.position, Math.min(cursor.end, cursor.position + 9));
    const mistake = COMMON_MISTAKES.find(([pattern]) => pattern.test(next))?.[1];
    if (mistake !== undefined) return cursor.error("XDMP-JSONCHAR", `JSON does not allow ${mistake}`);
    return cursor.expected(cursor.atEnd() ? "XDMP-JSONDOC" : "XDMP-JSONCHAR", what);
  }
}
