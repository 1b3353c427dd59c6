import { CoppiceError } from "../../model/errors.ts";
import { XHTML_NAMESPACE } from "../../model/namespaces.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf, nameId, namespaceOf, NO_PREFIX, prefixText } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import type { SerializationParameters } from "./parameters.ts";
import { SPECIAL_IN_ATTRIBUTE, StyledXmlWriter } from "./styled-xml-writer.ts";

const UNPREFIXED_IN_HTML5 = [
  XHTML_NAMESPACE,
  "http://www.w3.org/2000/svg",
  "http://www.w3.org/1998/Math/MathML",
];

const names = (list: string): Set<string> => new Set(list.split(" "));
const VOID_IN_HTML4 = names("area base basefont br col embed frame hr img input isindex link meta param");
const VOID_IN_HTML5 = names("area base br col embed hr img input keygen link meta param source track wbr");
const RAW_TEXT = names("script style");
const PREFORMATTED = names("pre script style textarea title");
const INLINE = names(
  "a abbr acronym applet audio b basefont bdi bdo big br button canvas cite code data del dfn em embed font i iframe " +
    "img input ins kbd label map mark meter object output picture progress q ruby s samp select small span strike " +
    "strong sub sup textarea time tt u var video wbr",
);
const BOOLEAN_ATTRIBUTES = names(
  "async autofocus autoplay checked compact controls declare default defer disabled formnovalidate hidden ismap " +
    "loop multiple muted nohref noresize noshade novalidate nowrap open readonly required reversed selected",
);
const URI_ATTRIBUTES = names(
  "action archive background cite classid codebase data datasrc formaction href icon longdesc manifest poster profile src usemap",
);
const SPECIAL_IN_HTML_ATTRIBUTE = /&(?!\{)|["\p{Cc}]/gu;

/** The html and xhtml output methods. */
export class HtmlWriter extends StyledXmlWriter {
  private readonly isXhtml: boolean;
  private readonly version: number;
  /** The row after the latest script or style element, in which nothing is escaped. */
  private rawTextEnd = 0;

  constructor(document: XNode, parameters: SerializationParameters) {
    super(document, parameters);
    this.isXhtml = parameters.method === "xhtml";
    this.version = parameters.htmlVersion ?? (this.isXhtml ? 4 : Number(parameters.version ?? 5));
  }

  protected override prolog(): void {
    if (this.isXhtml) super.prolog();
    else if (![4, 4.01, 5].includes(this.version))
      throw new CoppiceError("SESU0013", "The HTML version must be 4 or 5");
  }

  protected override doctype(root: number): string | undefined {
    const { doctypePublic, doctypeSystem } = this.parameters;
    if (!this.isXhtml && (doctypePublic ?? doctypeSystem) !== undefined) return this.doctypeNamed("html");
    const local = localOf(this.table.name(root));
    const isHtml5 = this.version === 5 && this.htmlName(root) === "html" && doctypeSystem === undefined;
    return isHtml5 ? `<!DOCTYPE ${this.isXhtml ? local : "html"}>` : super.doctype(root);
  }

  protected override node(row: number, kind: number): number {
    return kind === ELEMENT && this.isReplacedMeta(row) ? this.table.end(row) : super.node(row, kind);
  }

  protected override finishStartTag(element: number, isEmpty: boolean): void {
    const name = this.htmlName(element);
    if (!this.isXhtml && RAW_TEXT.has(name ?? ""))
      this.rawTextEnd = Math.max(this.rawTextEnd, this.table.end(element));
    if (name === undefined && !this.isXhtml) return super.finishStartTag(element, isEmpty);
    const isVoid = isEmpty && (this.version === 5 ? VOID_IN_HTML5 : VOID_IN_HTML4).has(name ?? "");
    const voidEnd = this.isXhtml ? " />" : ">";
    this.markup(isVoid ? voidEnd : ">");
    if (this.getsContentType(element)) {
      const { mediaType = "text/html", encoding = "UTF-8" } = this.parameters;
      this.markup('<meta http-equiv="Content-Type" content="');
      this.escaped(`${mediaType}; charset=${encoding}`, SPECIAL_IN_ATTRIBUTE);
      this.markup(`"${voidEnd}`);
    }
    if (isEmpty && !isVoid) this.endTag(element);
  }

  protected override text(row: number): void {
    const text = this.table.value(row);
    if (!this.isXhtml && this.version < 5 && /[\x7f-\x9f]/.test(text)) {
      throw new CoppiceError(
        "SERE0014",
        "HTML 4 does not allow the control characters from U+007F to U+009F",
      );
    }
    if (this.isInRawText(row)) this.markup(this.characters.expand(text, String));
    else super.text(row);
  }

  protected override attribute(row: number): void {
    const { table } = this;
    if (this.isInRawText(row)) return this.attributeWithValue(row, table.value(row), /"/g);
    const isOfHtml = this.htmlName(table.parent(row)) !== undefined && table.prefix(row) === NO_PREFIX;
    if (!isOfHtml) return super.attribute(row);
    const name = localOf(table.name(row)).toLowerCase();
    let value = table.value(row);
    if (!this.isXhtml && BOOLEAN_ATTRIBUTES.has(name) && value.toLowerCase() === name) return this.name(row);
    if (URI_ATTRIBUTES.has(name) && this.parameters.escapeUriAttributes !== false) {
      value = value.normalize("NFC").replace(/[^ -~]+/g, encodeURIComponent);
    }
    this.attributeWithValue(row, value, this.isXhtml ? SPECIAL_IN_ATTRIBUTE : SPECIAL_IN_HTML_ATTRIBUTE);
  }

  protected override instruction(target: string, value: string): void {
    if (this.isXhtml) return super.instruction(target, value);
    if (value.includes(">"))
      throw new CoppiceError("SERE0015", 'In HTML, a processing instruction cannot contain ">"');
    this.markup(`<?${target} ${value}>`);
  }

  protected override isCdataElement(row: number): boolean {
    return (this.isXhtml || this.htmlName(row) === undefined) && super.isCdataElement(row);
  }

  protected override canIndentInside(parent: number): boolean {
    const name = this.htmlName(parent) ?? "";
    const isSuppressed = this.parameters.suppressIndentation?.some(
      (id) => localOf(id).toLowerCase() === name,
    );
    if (isSuppressed || PREFORMATTED.has(name) || INLINE.has(name) || !super.canIndentInside(parent))
      return false;
    const elements = new XNode(this.table, parent).children().filter(({ kind }) => kind === ELEMENT);
    return elements.length > 0 && !elements.some(({ row }) => INLINE.has(this.htmlName(row) ?? ""));
  }

  protected override prefixOf(row: number): number {
    const isUnprefixed =
      this.table.kind(row) === ELEMENT && this.losesPrefix(namespaceOf(this.table.name(row)));
    return isUnprefixed ? NO_PREFIX : super.prefixOf(row);
  }

  protected override bindingsOf(element: number): Map<string, string> {
    const { table } = this;
    const bindings = super.bindingsOf(element);
    const used = new Set<string>();
    for (let row = table.firstChild(element) - 1; row > element; row--)
      used.add(prefixText(table.prefix(row)));
    for (const [prefix, uri] of bindings) {
      if (prefix !== "" && !used.has(prefix) && this.losesPrefix(uri)) bindings.delete(prefix);
    }
    const namespace = namespaceOf(table.name(element));
    return this.losesPrefix(namespace) ? bindings.set("", namespace) : bindings;
  }

  private losesPrefix(namespace: string): boolean {
    return this.version === 5 && UNPREFIXED_IN_HTML5.includes(namespace);
  }

  /** The name in lower case, if the row is an element that counts as HTML. */
  private htmlName(row: number): string | undefined {
    const { table } = this;
    const namespace = namespaceOf(table.name(row));
    const isHtml =
      this.version === 5
        ? namespace === "" || namespace === XHTML_NAMESPACE
        : namespace === (this.isXhtml ? XHTML_NAMESPACE : "");
    return isHtml && table.kind(row) === ELEMENT ? localOf(table.name(row)).toLowerCase() : undefined;
  }

  private isInRawText(row: number): boolean {
    return row < this.rawTextEnd;
  }

  private getsContentType(element: number): boolean {
    return this.parameters.includeContentType !== false && this.htmlName(element) === "head";
  }

  private isReplacedMeta(element: number): boolean {
    const { table } = this;
    if (this.htmlName(element) !== "meta" || !this.getsContentType(table.parent(element))) return false;
    const header = table.attribute(element, nameId("", "http-equiv"));
    return header >= 0 && table.value(header).trim().toLowerCase() === "content-type";
  }
}
