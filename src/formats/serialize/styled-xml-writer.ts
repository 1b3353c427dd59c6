import { trimWhitespace } from "../../model/atomic/lexical.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { DOCUMENT, ELEMENT, TEXT } from "../../model/nodes/kinds.ts";
import { localOf, nameId, prefixText } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { characterReference, CharacterRules } from "./characters.ts";
import type { SerializationParameters } from "./parameters.ts";
import type { Sink } from "./sink.ts";
import { ATTRIBUTE_ESCAPES, XmlWriter } from "./xml-writer.ts";

// Beside markup, these are the controls and line ends that a parser might not read back as they are.
const SPECIAL_IN_TEXT = /[&<>\u2028]|[^\P{Cc}\t\n]/gu;
export const SPECIAL_IN_ATTRIBUTE = /[&<>"\u2028\p{Cc}]/gu;

const ESCAPES: Readonly<Record<string, string | undefined>> = ATTRIBUTE_ESCAPES;
const XML_SPACE = nameId(XML_NAMESPACE, "space");
const INDENT = "  ";

/** The xml output method of XSLT and XQuery Serialization 3.1, for a document node. */
export class StyledXmlWriter extends XmlWriter {
  protected readonly parameters: SerializationParameters;
  protected readonly characters: CharacterRules;
  /** For the document and each open element, whether its children go on lines of their own. */
  private readonly indented: boolean[] = [];
  private hasStartedRoot = false;

  constructor(document: XNode, parameters: SerializationParameters) {
    super(document.table, document.row);
    this.parameters = parameters;
    this.characters = new CharacterRules(parameters);
  }

  override write(): Sink {
    this.prolog();
    return super.write();
  }

  protected prolog(): void {
    const {
      version = "1.0",
      encoding = "UTF-8",
      standalone,
      doctypeSystem,
      undeclarePrefixes,
    } = this.parameters;
    if (version !== "1.0" && version !== "1.1") {
      throw new CoppiceError("SESU0013", `XML version ${version} is not supported`);
    }
    if (undeclarePrefixes && version === "1.0") {
      throw new CoppiceError("SEPM0010", "XML 1.0 cannot undeclare prefixes");
    }
    if (standalone !== undefined || doctypeSystem !== undefined) this.requireOneRoot();
    const needsDeclaration = standalone !== undefined || (version !== "1.0" && doctypeSystem !== undefined);
    if (this.parameters.omitXmlDeclaration ?? !needsDeclaration) {
      if (!needsDeclaration) return;
      throw new CoppiceError("SEPM0009", "These parameters need the XML declaration, which is to be omitted");
    }
    const alone = standalone === undefined ? "" : ` standalone="${standalone ? "yes" : "no"}"`;
    this.markup(`<?xml version="${version}" encoding="${encoding}"${alone}?>`);
  }

  /** The document type declaration, if one is wanted. */
  protected doctype(root: number): string | undefined {
    return this.parameters.doctypeSystem === undefined
      ? undefined
      : this.doctypeNamed(this.lexicalName(root));
  }

  protected doctypeNamed(name: string): string {
    const { doctypePublic, doctypeSystem } = this.parameters;
    const keyword =
      doctypePublic !== undefined ? "PUBLIC" : doctypeSystem !== undefined ? "SYSTEM" : undefined;
    const ids = [doctypePublic, doctypeSystem].map((id) => id && (id.includes('"') ? `'${id}'` : `"${id}"`));
    return `<!DOCTYPE ${[name, keyword, ...ids].filter(Boolean).join(" ")}>`;
  }

  protected override node(row: number, kind: number): number {
    if (kind === ELEMENT && !this.hasStartedRoot) this.startRoot(row);
    if (this.indented.at(-1)) {
      if (kind === TEXT) return row + 1;
      this.newLine();
    }
    const next = super.node(row, kind);
    if (kind === ELEMENT || kind === DOCUMENT) {
      this.indented.push(
        (this.indented.at(-1) ?? this.parameters.indent === true) && this.canIndentInside(row),
      );
    }
    return next;
  }

  protected override endElement(element: number, isEmpty: boolean): void {
    if (this.indented.pop() && !isEmpty) this.newLine();
    super.endElement(element, isEmpty);
  }

  protected canIndentInside(parent: number): boolean {
    const { table } = this;
    const space = table.attribute(parent, XML_SPACE);
    if (space >= 0 && table.value(space) === "preserve") return false;
    if (this.parameters.suppressIndentation?.includes(table.name(parent))) return false;
    const children = new XNode(table, parent).children();
    const texts = children.filter(({ kind }) => kind === TEXT);
    return texts.length < children.length && texts.every((text) => trimWhitespace(text.stringValue()) === "");
  }

  protected override text(row: number): void {
    const { table, characters } = this;
    if (!this.isCdataElement(table.parent(row))) {
      return this.isPlain(row) ? super.text(row) : this.escaped(table.value(row), SPECIAL_IN_TEXT);
    }
    const text = characters.normalize(table.value(row)).replaceAll("]]>", "]]]]><![CDATA[>");
    const outside = (character: string): string => `]]>${characterReference(character)}<![CDATA[`;
    const sections = `<![CDATA[${characters.escapeUnencodable(text, outside).replaceAll("\r", outside)}]]>`;
    this.out.text(sections.replaceAll("<![CDATA[]]>", ""));
  }

  protected isCdataElement(row: number): boolean {
    return this.parameters.cdataSectionElements?.includes(this.table.name(row)) === true;
  }

  protected override attribute(row: number): void {
    if (this.isPlain(row)) super.attribute(row);
    else this.attributeWithValue(row, this.table.value(row), SPECIAL_IN_ATTRIBUTE);
  }

  protected attributeWithValue(row: number, value: string, special: RegExp): void {
    this.name(row);
    this.markup('="');
    this.escaped(value, special);
    this.markup('"');
  }

  protected override markup(text: string): void {
    super.markup(this.characters.requireEncodable(text));
  }

  protected override localName(name: number): void {
    if (this.characters.changesNothing) super.localName(name);
    else this.markup(localOf(name));
  }

  protected override canUndeclare(prefix: string): boolean {
    return prefix === "" || this.parameters.undeclarePrefixes === true;
  }

  protected escaped(text: string, special: RegExp): void {
    const { characters } = this;
    const escape = (character: string): string => ESCAPES[character] ?? characterReference(character);
    this.markup(
      characters.expand(text, (run) => characters.escapeUnencodable(run.replace(special, escape), escape)),
    );
  }

  /** Whether the row's value has no character that the plain writer would write differently. */
  private isPlain(row: number): boolean {
    const { bytes, offsets } = this.table;
    for (let at = offsets[row]; at < offsets[row + 1]; at++) {
      const byte = bytes[at];
      const startsControl = byte < 0x20 ? byte !== 0x0a && byte !== 0x09 : byte === 0x7f || byte === 0xc2;
      if (startsControl || (byte === 0xe2 && bytes[at + 1] === 0x80 && bytes[at + 2] === 0xa8)) return false;
    }
    return this.characters.changesNothing;
  }

  private startRoot(root: number): void {
    this.hasStartedRoot = true;
    const doctype = this.doctype(root);
    if (doctype === undefined) return;
    if (this.indented.at(-1)) this.newLine();
    this.markup(doctype);
  }

  private newLine(): void {
    if (this.out.length > 0) this.out.text(`\n${INDENT.repeat(this.indented.length - 1)}`);
  }

  private lexicalName(row: number): string {
    const prefix = prefixText(this.prefixOf(row));
    return (prefix === "" ? "" : `${prefix}:`) + localOf(this.table.name(row));
  }

  private requireOneRoot(): void {
    const kinds = new XNode(this.table, this.root).children().map(({ kind }) => kind);
    if (kinds.includes(TEXT) || kinds.indexOf(ELEMENT) !== kinds.lastIndexOf(ELEMENT)) {
      throw new CoppiceError(
        "SEPM0004",
        "With standalone or doctype-system, the output must have one root element",
      );
    }
  }
}
