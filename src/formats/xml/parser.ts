import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { EXCLAMATION_MARK, GREATER_THAN, LESS_THAN, QUESTION_MARK, SLASH } from "../ascii.ts";
import type { Source } from "../cursor.ts";
import { MAX_DEPTH } from "../limits.ts";
import { readTextDeclaration, readXmlDeclaration } from "./declaration.ts";
import { readDtd } from "./dtd-reader.ts";
import { Dtd } from "./dtd.ts";
import type { XmlName } from "./names.ts";
import { Scanner } from "./scanner.ts";
import { StartTagReader } from "./start-tag.ts";
import { addCommentOrInstruction, copyText, copyUntil } from "./values.ts";

const NO_DTD = new Dtd();

/** Reads XML 1.0 with namespaces from UTF-8, into the open document of a builder. */
export class XmlParser {
  readonly scanner = new Scanner();
  /** How many elements are open. */
  depth = 0;
  private readonly openNames: XmlName[] = [];
  private readonly startTags = new StartTagReader(this.scanner);
  private dtd = NO_DTD;

  parse(builder: TreeBuilder, input: Uint8Array, source: Source): void {
    this.start(builder, input, source);
    this.readProlog();
    do this.step();
    while (this.depth > 0);
    this.readEpilog();
    this.scanner.unload();
  }

  parseFragment(builder: TreeBuilder, input: Uint8Array, source: Source): void {
    const { scanner } = this;
    this.start(builder, input, source);
    readTextDeclaration(scanner);
    while (this.depth > 0 || !scanner.atEnd()) this.step();
    scanner.unload();
  }

  start(builder: TreeBuilder, input: Uint8Array, source: Source): void {
    this.scanner.start(builder, input, source);
    this.dtd = NO_DTD;
    this.returnToDepth(0);
  }

  /** Forgets the elements that were opened below that depth. */
  returnToDepth(depth: number): void {
    this.depth = depth;
    this.scanner.scope.leave(depth);
  }

  /** Reads up to the root element. */
  readProlog(): void {
    const { scanner } = this;
    if (scanner.atEnd()) throw scanner.error("XDMP-DOCUNEOF", "The document is empty");
    const isStandalone = readXmlDeclaration(scanner);
    this.readMiscellany();
    if (scanner.accept("<!DOCTYPE")) {
      this.dtd = readDtd(scanner, isStandalone);
      // In a table of many documents, one document's types would pass for those of the others.
      if (scanner.builder.parent === 0) scanner.builder.table.attributeTypes = this.dtd.identifierTypes;
      this.readMiscellany();
    }
    if (scanner.peek() !== LESS_THAN || scanner.lookingAt("<!")) {
      throw scanner.expected("XDMP-DOCROOTTEXT", "the root element");
    }
  }

  /** Reads what follows the root element. */
  readEpilog(): void {
    const { scanner } = this;
    this.readMiscellany();
    for (; scanner.lookingAt("</"); this.readMiscellany()) this.readEndTag();
    if (scanner.atEnd()) return;
    if (scanner.peek() === LESS_THAN && !scanner.lookingAt("<!")) {
      throw scanner.error("XDMP-MULTIROOT", "A document can have only one root element");
    }
    throw scanner.expected("XDMP-DOCROOTTEXT", "nothing after the root element");
  }

  /** Reads one tag, run of text, comment, CDATA section or processing instruction. */
  step(): void {
    const { scanner } = this;
    if (scanner.peek() !== LESS_THAN) return scanner.atEnd() ? this.endInput() : this.readText(false);
    const next = scanner.bytes[scanner.position + 1];
    if (next === SLASH) this.readEndTag();
    else if (next !== EXCLAMATION_MARK && next !== QUESTION_MARK) this.readStartTag();
    else if (scanner.accept("<![CDATA[")) this.readText(true);
    else if (!addCommentOrInstruction(scanner)) {
      throw scanner.error("XDMP-DOCSTARTTAGCHAR", 'Here "<!" can only start a comment or a CDATA section');
    }
  }

  private readMiscellany(): void {
    do this.scanner.skipSpace();
    while (addCommentOrInstruction(this.scanner));
  }

  private readText(isCdata: boolean): void {
    const { scanner } = this;
    const { builder } = scanner;
    const { table } = builder;
    builder.startText();
    if (isCdata) copyUntil(scanner, "]]>");
    else copyText(scanner, this.dtd, this.depth);
    if (table.offsets[table.rowCount] === table.offsets[table.rowCount - 1]) table.rowCount--;
  }

  private readStartTag(): void {
    const { scanner } = this;
    if (this.depth === MAX_DEPTH) throw scanner.tooDeep();
    const name = this.startTags.read(this.dtd, this.depth);
    this.openNames[this.depth++] = name;
    if (scanner.bytes[scanner.position++] === GREATER_THAN) return;
    scanner.expect(">", "XDMP-DOCSTARTTAGCHAR");
    this.closeElement();
  }

  private readEndTag(): void {
    const { scanner } = this;
    const start = scanner.position;
    scanner.position += 2;
    const isStray = this.depth === scanner.depthAtEntry();
    if (isStray && !scanner.source.repair) {
      const { text } = scanner.name("XDMP-DOCUNENDTAG");
      throw scanner.error("XDMP-DOCUNENDTAG", `The end tag </${text}> has no start tag`, start);
    }
    const name = this.openNames[this.depth - 1];
    if (!isStray && scanner.acceptName(name)) this.closeElement();
    else {
      const { text } = scanner.name("XDMP-DOCNOENDTAG");
      if (!scanner.source.repair)
        throw scanner.error("XDMP-DOCNOENDTAG", `Expected </${name.text}>, but found </${text}>`, start);
      this.closeThrough(text);
    }
    scanner.skipSpace();
    scanner.expect(">", "XDMP-DOCNOENDTAG");
  }

  /** Closes the innermost element of that name, if one is open, and those within it. */
  private closeThrough(name: string): void {
    const depth = this.openNames.slice(0, this.depth).findLastIndex(({ text }) => text === name);
    while (depth >= this.scanner.depthAtEntry() && this.depth > depth) this.closeElement();
  }

  private closeElement(): void {
    this.scanner.builder.close();
    this.returnToDepth(this.depth - 1);
  }

  private endInput(): void {
    const { scanner } = this;
    if (scanner.inEntity()) scanner.leaveEntity(this.depth);
    else if (scanner.source.repair) this.closeElement();
    else throw scanner.expected("XDMP-DOCUNEOF", `</${this.openNames[this.depth - 1].text}>`);
  }
}
