import { ATTRIBUTE, ELEMENT, NAMESPACE, tagOf } from "../../model/nodes/kinds.ts";
import { nameId, NO_NAME } from "../../model/nodes/names.ts";
import { EQUALS, GREATER_THAN, SLASH } from "../ascii.ts";
import { type AttributeList, collapseSpaces, type Dtd } from "./dtd.ts";
import { bindingFault, type XmlName } from "./names.ts";
import type { Scanner } from "./scanner.ts";
import { copyAttributeValue } from "./values.ts";

const CODE = "XDMP-DOCSTARTTAGCHAR";
const BYTES_PER_ROW = 16;

/**
 * Turns start tags into rows. Attributes are written as they come, as if they were in no namespace,
 * and corrected afterwards in the few tags that need it.
 */
export class StartTagReader {
  private readonly scanner: Scanner;
  /** The names of the rows after the element's. */
  private readonly attributes: XmlName[] = [];
  private attributeCount = 0;
  private usesNamespaces = false;
  private tagCount = 0;
  private tagStart = 0;

  constructor(scanner: Scanner) {
    this.scanner = scanner;
  }

  /** Opens the element, reading from its "<" up to its ">" or "/". */
  read(dtd: Dtd, depth: number): XmlName {
    const { scanner } = this;
    const { builder } = scanner;
    this.tagStart = scanner.position++;
    const name = scanner.name(CODE);
    const row = builder.open(ELEMENT, NO_NAME, name.prefix.id);
    this.tagCount++;
    this.attributeCount = 0;
    this.usesNamespaces = false;
    if (scanner.peek() !== GREATER_THAN) this.readAttributes(name, dtd);
    const list = dtd.attributeLists.size === 0 ? undefined : dtd.attributeLists.get(name);
    if (list !== undefined) this.applyDeclarations(row, list);
    if (this.usesNamespaces) this.applyNamespaces(row, depth);
    builder.table.tags[row] = tagOf(ELEMENT, this.resolve(name));
    return name;
  }

  private readAttributes(element: XmlName, dtd: Dtd): void {
    const { scanner } = this;
    for (let previous = element; ;) {
      const isSeparated = scanner.skipSpace();
      const byte = scanner.peek();
      if (byte === GREATER_THAN || byte === SLASH) return;
      if (!isSeparated) throw scanner.expected(CODE, 'white space, ">" or "/>"');
      let name = previous.nextAttribute;
      if (name === undefined || !scanner.acceptName(name)) name = previous.nextAttribute = scanner.name(CODE);
      if (name.seenInTag === this.tagCount) throw this.duplicate(name);
      this.addAttribute(name);
      if (scanner.peek() !== EQUALS) scanner.skipSpace();
      if (scanner.peek() !== EQUALS) throw scanner.expected(CODE, `"=" after the attribute ${name.text}`);
      scanner.position++;
      scanner.skipSpace();
      copyAttributeValue(scanner, dtd);
      previous = name;
    }
  }

  private addAttribute(name: XmlName): void {
    name.seenInTag = this.tagCount;
    this.attributes[this.attributeCount++] = name;
    if (name.hasPrefix || name.declares !== undefined) this.usesNamespaces = true;
    this.scanner.builder.add(ATTRIBUTE, name.unqualified());
  }

  private applyDeclarations(element: number, list: AttributeList): void {
    const { scanner } = this;
    if (list.tokenized.size > 0) {
      for (const [name, value] of this.takeAttributes(element)) {
        this.addAttribute(name);
        scanner.builder.appendText(list.tokenized.has(name) ? collapseSpaces(value) : value);
      }
    }
    for (const [name, value] of list.defaults) {
      if (name.seenInTag === this.tagCount) continue;
      scanner.countExpansion(BYTES_PER_ROW + value.length);
      this.addAttribute(name);
      scanner.builder.appendText(value);
    }
    scanner.reserveRest();
  }

  private applyNamespaces(element: number, depth: number): void {
    const { scanner, attributes } = this;
    const { table } = scanner.builder;
    this.putDeclarationsFirst(element);
    let prefixed: Set<number> | undefined;
    for (let index = 0, row = element + 1; index < this.attributeCount; index++, row++) {
      const name = attributes[index];
      if (name.declares !== undefined) {
        const uri = table.value(row);
        const fault = bindingFault(name.declares.text, uri);
        if (fault !== undefined) throw scanner.error("XDMP-DOCNSDECL", fault, this.tagStart);
        scanner.scope.bind(name.declares, uri, depth);
        table.tags[row] = tagOf(NAMESPACE, nameId("", name.declares.text));
      } else if (name.hasPrefix) {
        const id = this.resolve(name);
        if (prefixed?.has(id)) throw this.duplicate(name);
        if (index + 1 < this.attributeCount) (prefixed ??= new Set()).add(id);
        table.tags[row] = tagOf(ATTRIBUTE, id);
        scanner.builder.setPrefix(row, name.prefix.id);
      }
    }
  }

  private putDeclarationsFirst(element: number): void {
    const { attributes } = this;
    let index = 0;
    while (index < this.attributeCount && attributes[index].declares !== undefined) index++;
    while (index < this.attributeCount && attributes[index].declares === undefined) index++;
    if (index === this.attributeCount) return;
    const rank = (name: XmlName): number => (name.declares === undefined ? 1 : 0);
    for (const [name, value] of this.takeAttributes(element).sort(([a], [b]) => rank(a) - rank(b))) {
      this.addAttribute(name);
      this.scanner.builder.appendText(value);
    }
  }

  /** Removes the rows after the element's, and returns what they held. */
  private takeAttributes(element: number): [XmlName, string][] {
    const { table } = this.scanner.builder;
    const names = this.attributes.slice(0, this.attributeCount);
    this.attributeCount = 0;
    table.rowCount = element + 1;
    return names.map((name, index) => [name, table.value(element + 1 + index)]);
  }

  private resolve(name: XmlName): number {
    const id = name.resolve();
    if (id !== NO_NAME) return id;
    throw this.scanner.error("XDMP-DOCNONSBIND", `The prefix of ${name.text} is not declared`, this.tagStart);
  }

  private duplicate(name: XmlName): Error {
    return this.scanner.error(
      "XDMP-DOCDUPATTR",
      `The attribute ${name.text} occurs twice in one tag`,
      this.tagStart,
    );
  }
}
