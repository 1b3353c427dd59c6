import { isNmtoken } from "../../model/atomic/lexical.ts";
import { TEXT } from "../../model/nodes/kinds.ts";
import { AMPERSAND, APOSTROPHE, QUOTE } from "../ascii.ts";
import { MAX_DEPTH } from "../limits.ts";
import { plainBytesExcept } from "./characters.ts";
import { type AttributeList, collapseSpaces, Dtd } from "./dtd.ts";
import type { XmlName } from "./names.ts";
import type { Entity, Scanner } from "./scanner.ts";
import {
  addCommentOrInstruction,
  copyAttributeValue,
  copyCharacterReference,
  readEntityName,
} from "./values.ts";

const CODE = "XDMP-DOCDOCTYPE";
const PLAIN_IN_LITERAL = plainBytesExcept("&%\"'");
const PUBLIC_ID = /^[\n \w\-'()+,./:=?;!*#@$%]*$/;
const ATTRIBUTE_TYPES = ["CDATA", "IDREFS", "IDREF", "ID", "ENTITY", "ENTITIES", "NMTOKENS", "NMTOKEN"];

/** Reads a document type declaration, from after "<!DOCTYPE". */
export function readDtd(scanner: Scanner, isStandalone: boolean): Dtd {
  return new DtdReader(scanner, isStandalone).read();
}

class DtdReader {
  private readonly scanner: Scanner;
  private readonly isStandalone: boolean;
  private readonly dtd = new Dtd();
  private readonly parameterEntities = new Map<string, Entity>();

  constructor(scanner: Scanner, isStandalone: boolean) {
    this.scanner = scanner;
    this.isStandalone = isStandalone;
  }

  read(): Dtd {
    const { scanner } = this;
    scanner.expectSpace(CODE);
    scanner.name(CODE);
    this.dtd.hasExternalSubset = scanner.skipSpace() && this.acceptExternalId(false) !== undefined;
    scanner.skipSpace();
    if (scanner.accept("[")) this.internalSubset();
    this.endDeclaration();
    return this.dtd;
  }

  private internalSubset(): void {
    const { scanner } = this;
    for (;;) {
      scanner.skipSpace();
      if (!scanner.inEntity() && scanner.accept("]")) return;
      if (scanner.inEntity() && scanner.atEnd()) scanner.leaveEntity(0);
      else if (scanner.lookingAt("%")) this.parameterReference();
      else if (addCommentOrInstruction(scanner)) scanner.takeValue();
      else this.declaration();
    }
  }

  private parameterReference(): void {
    const { scanner, dtd } = this;
    const name = readEntityName(scanner);
    const entity = this.parameterEntities.get(name);
    if (entity === undefined)
      throw scanner.error("XDMP-DOCENTITYREF", `The entity %${name}; is not declared`);
    dtd.toleratesUndeclaredEntities = !this.isStandalone && !dtd.hasExternalSubset;
    scanner.enterEntity(entity, 0);
  }

  private declaration(): void {
    if (this.acceptKeyword("<!ELEMENT")) this.elementDeclaration();
    else if (this.acceptKeyword("<!ATTLIST")) this.attributeListDeclaration();
    else if (this.acceptKeyword("<!ENTITY")) this.entityDeclaration();
    else if (this.acceptKeyword("<!NOTATION")) this.notationDeclaration();
    else throw this.scanner.expected(CODE, 'a declaration or "]"');
    this.endDeclaration();
  }

  private elementDeclaration(): void {
    const { scanner } = this;
    scanner.name(CODE);
    scanner.expectSpace(CODE);
    if (scanner.accept("EMPTY") || scanner.accept("ANY")) return;
    scanner.expect("(", CODE);
    scanner.skipSpace();
    if (scanner.accept("#PCDATA")) this.mixedContent();
    else this.elementContent();
  }

  private mixedContent(): void {
    const { scanner } = this;
    const hasNames = this.moreAlternatives(() => scanner.name(CODE));
    if (hasNames) scanner.expect("*", CODE);
    else scanner.accept("*");
  }

  /** Checks nested groups of names, from inside the outermost one. */
  private elementContent(): void {
    const { scanner } = this;
    // For each open group: "|", ",", or "" while it has one member.
    const separators = [""];
    for (;;) {
      for (scanner.skipSpace(); scanner.accept("("); scanner.skipSpace()) {
        if (separators.push("") > MAX_DEPTH) throw scanner.tooDeep();
      }
      scanner.name(CODE);
      for (;;) {
        ["?", "*", "+"].some((occurrence) => scanner.accept(occurrence));
        if (separators.length === 0) return;
        scanner.skipSpace();
        if (!scanner.accept(")")) break;
        separators.pop();
      }
      const separator = separators.pop() || (scanner.lookingAt("|") ? "|" : ",");
      scanner.expect(separator, CODE);
      separators.push(separator);
    }
  }

  /** Reads the rest of `(a | b | c)` after its first member, and returns whether there were more. */
  private moreAlternatives(readMember: () => unknown): boolean {
    const { scanner } = this;
    let found = false;
    for (scanner.skipSpace(); scanner.accept("|"); scanner.skipSpace()) {
      scanner.skipSpace();
      readMember();
      found = true;
    }
    scanner.expect(")", CODE);
    return found;
  }

  private attributeListDeclaration(): void {
    const { scanner } = this;
    const element = scanner.name(CODE);
    const list = this.attributeList(element);
    while (scanner.skipSpace() && !scanner.lookingAt(">")) {
      const name = scanner.name(CODE);
      scanner.expectSpace(CODE);
      const type = this.attributeType();
      const isTokenized = type !== "CDATA";
      scanner.expectSpace(CODE);
      const value = this.defaultValue();
      if (list.declared.has(name)) continue;
      list.declared.add(name);
      if (type.startsWith("ID")) this.dtd.identifierTypes.set(`${element.text} ${name.text}`, type);
      if (isTokenized) list.tokenized.add(name);
      if (value !== undefined) list.defaults.set(name, isTokenized ? collapseSpaces(value) : value);
    }
  }

  private attributeList(element: XmlName): AttributeList {
    const { attributeLists } = this.dtd;
    const list = attributeLists.get(element) ?? {
      declared: new Set(),
      tokenized: new Set(),
      defaults: new Map(),
    };
    attributeLists.set(element, list);
    return list;
  }

  private attributeType(): string {
    const { scanner } = this;
    const named = ATTRIBUTE_TYPES.find((type) => scanner.accept(type));
    if (named !== undefined) return named;
    const readMember = this.acceptKeyword("NOTATION") ? () => scanner.name(CODE) : () => this.nameToken();
    if (!scanner.accept("(")) throw scanner.expected(CODE, "an attribute type");
    scanner.skipSpace();
    readMember();
    this.moreAlternatives(readMember);
    return "NMTOKEN";
  }

  private nameToken(): void {
    const { text } = this.scanner.token(CODE);
    if (!isNmtoken(text)) throw this.scanner.error(CODE, `${JSON.stringify(text)} is not a name token`);
  }

  private defaultValue(): string | undefined {
    const { scanner } = this;
    if (scanner.accept("#REQUIRED") || scanner.accept("#IMPLIED")) return undefined;
    this.acceptKeyword("#FIXED");
    scanner.builder.add(TEXT);
    copyAttributeValue(scanner, this.dtd);
    return scanner.takeValue();
  }

  private entityDeclaration(): void {
    const { scanner } = this;
    const isParameter = this.acceptKeyword("%");
    const name = scanner.nameWithoutColon(CODE).text;
    scanner.expectSpace(CODE);
    const systemId = this.acceptExternalId(false);
    const value =
      systemId === undefined ? this.literal(true) : isParameter ? undefined : this.externalText(systemId);
    const text = value === undefined ? undefined : Buffer.from(`${value}\0`);
    const entities = isParameter ? this.parameterEntities : this.dtd.entities;
    if (!entities.has(name)) entities.set(name, { reference: `${isParameter ? "%" : "&"}${name};`, text });
  }

  private externalText(systemId: string): string | undefined {
    const { scanner } = this;
    if (!scanner.skipSpace() || !this.acceptKeyword("NDATA")) return scanner.source.readEntity?.(systemId);
    scanner.name(CODE);
    return undefined;
  }

  private notationDeclaration(): void {
    const { scanner } = this;
    scanner.nameWithoutColon(CODE);
    scanner.expectSpace(CODE);
    if (this.acceptExternalId(true) === undefined) throw scanner.expected(CODE, "SYSTEM or PUBLIC");
  }

  /** Returns the system id, which is empty if it may be left out and is. */
  private acceptExternalId(mayLackSystemId: boolean): string | undefined {
    const { scanner } = this;
    if (this.acceptKeyword("PUBLIC")) {
      if (!PUBLIC_ID.test(this.literal(false)))
        throw scanner.error(CODE, "The public id has a forbidden character");
      const hasSystemId = scanner.skipSpace() && (scanner.peek() === QUOTE || scanner.peek() === APOSTROPHE);
      if (!hasSystemId && mayLackSystemId) return "";
      if (!hasSystemId) throw scanner.expected(CODE, "white space and a system id");
    } else if (!this.acceptKeyword("SYSTEM")) {
      return undefined;
    }
    return this.literal(false);
  }

  private literal(isEntityValue: boolean): string {
    const { scanner } = this;
    const quote = scanner.openQuote(CODE);
    scanner.builder.add(TEXT);
    for (let byte; (byte = scanner.copyCharacters(PLAIN_IN_LITERAL)) !== quote;) {
      if (scanner.atEnd()) throw scanner.expected(CODE, "the closing quote");
      if (isEntityValue && scanner.lookingAt("%")) {
        throw scanner.error(CODE, 'An entity value in a document cannot contain "%"; write "&#37;"');
      }
      if (!isEntityValue || byte !== AMPERSAND) scanner.copyNext();
      else if (scanner.lookingAt("&#")) copyCharacterReference(scanner);
      else scanner.builder.appendText(`&${readEntityName(scanner)};`);
    }
    scanner.position++;
    return scanner.takeValue();
  }

  /** Steps over the keyword, if it comes next, and the white space that must follow it. */
  private acceptKeyword(keyword: string): boolean {
    const found = this.scanner.accept(keyword);
    if (found) this.scanner.expectSpace(CODE);
    return found;
  }

  private endDeclaration(): void {
    this.scanner.skipSpace();
    this.scanner.expect(">", CODE);
  }
}
