import { describeCharacter } from "../../model/characters.ts";
import type { CoppiceError, Location } from "../../model/errors.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import { quote } from "../../model/types/describe.ts";
import { APOSTROPHE, CARRIAGE_RETURN, FIRST_NON_ASCII, LINE_FEED, QUOTE } from "../ascii.ts";
import { Cursor, type Source } from "../cursor.ts";
import { EXPANSION_ALLOWANCE, EXPANSION_RATIO, MAX_ENTITY_DEPTH } from "../limits.ts";
import { SpellingCache, spelledAt } from "../spelling-cache.ts";
import { encodedLength, locate } from "../utf8.ts";
import { isXmlCharacter, NAME_BYTE } from "./characters.ts";
import { NamespaceScope, XmlName } from "./names.ts";

export interface Entity {
  /** As it is written in a document: `&name;` or `%name;`. */
  readonly reference: string;
  /** The replacement text and a zero byte. An external entity has none. */
  readonly text: Buffer | undefined;
}

/** An input that waits while an entity's text is read. */
interface Suspended {
  readonly entity: Entity;
  readonly bytes: Buffer;
  readonly position: number;
  readonly end: number;
  /** How many elements were open at the reference. */
  readonly depth: number;
}

const NO_BUILDER = new TreeBuilder(0, 0);

/** Reads the tokens of XML from a document and the entities that it refers to, and copies values to a builder. */
export class Scanner extends Cursor {
  readonly scope = new NamespaceScope();
  readonly suspended: Suspended[] = [];
  builder = NO_BUILDER;
  /** The bytes added by entities and defaults, less what earlier parts of a streamed document have earned. */
  expanded = 0;
  private readonly names = new SpellingCache((text) => new XmlName(text, this.scope));

  start(builder: TreeBuilder, input: Uint8Array, source: Source): void {
    this.load(input, source);
    this.builder = builder;
    this.expanded = 0;
    if (this.inEntity()) this.suspended.length = 0;
    this.reserveRest();
  }

  /** Goes on with the next part of a streamed document, which starts at the current position. */
  resume(input: Uint8Array): void {
    const expanded = this.expanded - EXPANSION_RATIO * this.position;
    this.start(this.builder, input, { start: this.location(this.position), encoding: this.source.encoding });
    this.expanded = expanded;
  }

  override unload(): void {
    super.unload();
    this.builder = NO_BUILDER;
  }

  expect(ascii: string, code: string): void {
    if (!this.accept(ascii)) throw this.expected(code, `"${ascii}"`);
  }

  expectSpace(code: string): void {
    if (!this.skipSpace()) throw this.expected(code, "white space");
  }

  /** Steps over an opening quote, and returns it. */
  openQuote(code: string): number {
    const quote = this.peek();
    if (quote !== QUOTE && quote !== APOSTROPHE) throw this.expected(code, "a value in quotes");
    this.position++;
    return quote;
  }

  /** Reads what may be a name, unchecked. */
  token(code: string): XmlName {
    const { bytes, position: start } = this;
    let at = start;
    for (;;) {
      while (NAME_BYTE[bytes[at]] === 1) at++;
      this.position = at;
      if (bytes[at] < FIRST_NON_ASCII) break;
      at += encodedLength(this.codePoint());
    }
    if (at === start) throw this.expected(code, "a name");
    return this.names.find(bytes, start, at);
  }

  name(code: string): XmlName {
    const name = this.token(code);
    if (name.isValid) return name;
    throw this.error(code, `${quote(name.text)} is not an XML name`, this.position - name.spelling.length);
  }

  /** The name of an entity, a notation or a processing instruction. */
  nameWithoutColon(code: string): XmlName {
    const name = this.name(code);
    if (name.hasPrefix) throw this.error(code, `The name ${name.text} cannot have a colon here`);
    return name;
  }

  /** Steps over the name if it comes next. */
  acceptName(name: XmlName): boolean {
    const { bytes, position } = this;
    if (!spelledAt(name.spelling, bytes, position)) return false;
    const end = position + name.spelling.length;
    if (NAME_BYTE[bytes[end]] === 1 || bytes[end] >= FIRST_NON_ASCII) return false;
    this.position = end;
    return true;
  }

  /**
   * Appends characters to the last row's value, checking them, until an ASCII byte that is not in
   * `plain`, which it returns. That is 0 at the end of the input.
   */
  copyCharacters(plain: Uint8Array): number {
    const { table } = this.builder;
    let byte = this.copyRun(plain, table);
    while (byte >= FIRST_NON_ASCII) {
      this.copyCharacter(encodedLength(this.xmlCharacter()), table);
      byte = this.copyRun(plain, table);
    }
    return byte;
  }

  /** Appends the next character, whatever it is, with a line ending as a line feed. */
  copyNext(): void {
    const codePoint = this.xmlCharacter();
    // In an entity's text, a carriage return can only have come from a character reference.
    if (codePoint !== CARRIAGE_RETURN || this.inEntity()) {
      this.copyCharacter(encodedLength(codePoint), this.builder.table);
    } else if (this.bytes[++this.position] !== LINE_FEED) {
      this.builder.appendText("\n");
    }
  }

  /** Removes the last row, which was only borrowed to read a value, and returns that value. */
  takeValue(): string {
    const { table } = this.builder;
    return table.value(--table.rowCount);
  }

  inEntity(): boolean {
    return this.suspended.length > 0;
  }

  /** Reads on in the entity's text, until `leaveEntity`. */
  enterEntity(entity: Entity, depth: number): void {
    const { reference, text } = entity;
    if (text === undefined) {
      throw this.error("XDMP-DOCENTITYREF", `${reference} is an external entity, which is not read`);
    }
    if (this.suspended.some((outer) => outer.entity === entity)) {
      throw this.error("XDMP-DOCENTITYREF", `The entity ${reference} refers to itself`);
    }
    if (this.suspended.length === MAX_ENTITY_DEPTH) {
      throw this.error(
        "XDMP-DOCENTITYLIMIT",
        `Entities nest deeper than the limit of ${MAX_ENTITY_DEPTH} levels`,
      );
    }
    this.countExpansion(text.length + this.suspended.length);
    this.suspended.push({ entity, bytes: this.bytes, position: this.position, end: this.end, depth });
    this.bytes = text;
    this.position = 0;
    this.end = text.length - 1;
    this.reserveRest();
  }

  /** Returns to the input that referred to the entity. `depth` elements must be open, as they were then. */
  leaveEntity(depth: number): void {
    const outer = this.suspended[this.suspended.length - 1];
    if (outer.depth !== depth)
      throw this.error("XDMP-DOCNOENDTAG", "An element that starts in an entity must end in it");
    this.suspended.pop();
    this.bytes = outer.bytes;
    this.position = outer.position;
    this.end = outer.end;
    this.reserveRest();
  }

  /** How many elements were open when the current input began. */
  depthAtEntry(): number {
    return this.inEntity() ? this.suspended[this.suspended.length - 1].depth : 0;
  }

  countExpansion(bytes: number): void {
    this.expanded += bytes;
    const read = this.inEntity() ? this.suspended[0].position : this.position;
    if (this.expanded <= EXPANSION_ALLOWANCE + EXPANSION_RATIO * read) return;
    const limit = `${EXPANSION_ALLOWANCE / 1e6} MB plus ${EXPANSION_RATIO} times the document's size`;
    throw this.error(
      "XDMP-DOCENTITYLIMIT",
      `Entities and attribute defaults expand past the limit of ${limit}`,
    );
  }

  /** Makes room for copying all that is left of the current input. */
  reserveRest(): void {
    this.builder.reserve(0, this.end - this.position);
  }

  /** Inside an entity, the place is that of the reference in the document. */
  override location(at: number): Location {
    if (!this.inEntity()) return super.location(at);
    const { bytes, position, entity } = this.suspended[0];
    return locate(bytes, position - Buffer.byteLength(entity.reference), this.source.start);
  }

  override error(code: string, message: string, at?: number): CoppiceError {
    const entity = this.suspended.at(-1)?.entity;
    return super.error(code, entity === undefined ? message : `${message} (in ${entity.reference})`, at);
  }

  override expected(code: string, what: string): CoppiceError {
    return super.expected(this.atEnd() ? "XDMP-DOCUNEOF" : code, what);
  }

  private xmlCharacter(): number {
    const codePoint = this.codePoint();
    if (isXmlCharacter(codePoint)) return codePoint;
    throw this.error("XDMP-DOCBADCHAR", `XML does not allow the character ${describeCharacter(codePoint)}`);
  }
}
