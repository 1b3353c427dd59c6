import { jsonText } from "../../model/nodes/json-text.ts";
import {
  ATTRIBUTE,
  BINARY,
  COMMENT,
  DOCUMENT,
  ELEMENT,
  NAMESPACE,
  PROCESSING_INSTRUCTION,
  TEXT,
} from "../../model/nodes/kinds.ts";
import { localOf, namespaceOf, NO_PREFIX, prefixId, prefixText } from "../../model/nodes/names.ts";
import { addOwnBindings, inheritsNamespaces, inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import { stringValue } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { COLON, EQUALS, GREATER_THAN, LESS_THAN, QUOTE, SLASH, SPACE } from "../ascii.ts";
import { type Drain, escapesOf, Sink } from "./sink.ts";

export const TEXT_ESCAPES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#xD;" };
export const ATTRIBUTE_ESCAPES = { ...TEXT_ESCAPES, '"': "&quot;", "\t": "&#x9;", "\n": "&#xA;" };

const IN_TEXT = escapesOf(TEXT_ESCAPES);
const IN_ATTRIBUTE = escapesOf(ATTRIBUTE_ESCAPES);
const XML_PREFIX = prefixId("xml");

/** A guess, in bytes, that spares most outputs from growing. */
const MARKUP_PER_ROW = 24;

/** By name id. */
const localSpellings: (Uint8Array | undefined)[] = [];

interface HiddenBinding {
  readonly element: number;
  readonly prefix: number;
  readonly uri: string | undefined;
}

/** Writes one tree as plain XML, declaring the namespaces that its names need. Subclasses add the options. */
export class XmlWriter {
  protected readonly out: Sink;
  protected readonly table: NodeTable;
  protected readonly root: number;
  /** The namespaces declared in the output so far, by prefix id. */
  private readonly bound: (string | undefined)[] = [undefined];
  private readonly hidden: HiddenBinding[] = [];

  constructor(table: NodeTable, root: number, drain?: Drain) {
    const textBytes = table.offsets[table.end(root)] - table.offsets[root];
    this.out = new Sink(textBytes + MARKUP_PER_ROW * table.sizes[root], drain);
    this.table = table;
    this.root = root;
  }

  write(): Sink {
    const { table, root } = this;
    const open: number[] = [];
    for (let row = root; row < table.end(root);) {
      const kind = table.kind(row);
      if (kind === ELEMENT) open.push(row);
      row = this.node(row, kind);
      while (open.length > 0 && table.end(open[open.length - 1]) === row) this.leave(open.pop() as number);
    }
    return this.out;
  }

  /** Writes a leaf or a start tag, and returns the next row to write. */
  protected node(row: number, kind: number): number {
    const { table } = this;
    if (kind === ELEMENT) return this.startTag(row);
    if (kind === DOCUMENT) return row + 1;
    if (kind === TEXT) this.text(row);
    else if (kind === COMMENT) this.markup(`<!--${table.value(row)}-->`);
    else if (kind === PROCESSING_INSTRUCTION) this.instruction(localOf(table.name(row)), table.value(row));
    else if (kind === ATTRIBUTE) this.attribute(row);
    else if (kind === NAMESPACE) this.declaration(localOf(table.name(row)), table.value(row));
    else this.markup(kind === BINARY ? stringValue(table, row) : jsonText(table, row));
    return table.end(row);
  }

  protected text(row: number): void {
    const { bytes, offsets } = this.table;
    this.out.escaped(bytes, offsets[row], offsets[row + 1], IN_TEXT);
  }

  /** Writes text in which nothing can be escaped. */
  protected markup(text: string): void {
    this.out.text(text);
  }

  protected instruction(target: string, value: string): void {
    this.markup(value === "" ? `<?${target}?>` : `<?${target} ${value}?>`);
  }

  protected attribute(row: number): void {
    const { out, table } = this;
    this.name(row);
    out.byte(EQUALS);
    out.byte(QUOTE);
    out.escaped(table.bytes, table.offsets[row], table.offsets[row + 1], IN_ATTRIBUTE);
    out.byte(QUOTE);
  }

  protected name(row: number): void {
    const prefix = this.prefixOf(row);
    if (prefix !== NO_PREFIX) {
      this.markup(prefixText(prefix));
      this.out.byte(COLON);
    }
    this.localName(this.table.name(row));
  }

  protected localName(name: number): void {
    this.out.bytes((localSpellings[name] ??= Buffer.from(localOf(name))));
  }

  protected prefixOf(row: number): number {
    return this.table.prefix(row);
  }

  protected finishStartTag(_element: number, isEmpty: boolean): void {
    if (isEmpty) this.out.byte(SLASH);
    this.out.byte(GREATER_THAN);
  }

  protected endElement(element: number, isEmpty: boolean): void {
    if (!isEmpty) this.endTag(element);
  }

  protected endTag(element: number): void {
    this.out.byte(LESS_THAN);
    this.out.byte(SLASH);
    this.name(element);
    this.out.byte(GREATER_THAN);
  }

  /** The namespaces to be in force at the element, by prefix, in the order in which they were declared. */
  protected bindingsOf(element: number): Map<string, string> {
    const { table } = this;
    const own = new Map<string, string>();
    addOwnBindings(table, element, own);
    const bindings =
      element === this.root ? inScopeNamespaces(table, table.parent(element)) : new Map<string, string>();
    for (let row = element + 1; row < table.end(element) && table.kind(row) === NAMESPACE; row++) {
      const prefix = localOf(table.name(row));
      if (own.has(prefix)) bindings.set(prefix, "");
    }
    for (const [prefix, uri] of own) bindings.set(prefix, uri);
    return bindings;
  }

  /** XML 1.0 cannot undeclare a prefix. */
  protected canUndeclare(prefix: string): boolean {
    return prefix === "";
  }

  private startTag(element: number): number {
    const { out, table } = this;
    const children = table.firstChild(element);
    out.byte(LESS_THAN);
    this.name(element);
    if (this.mayNeedDeclarations(element, children)) this.declareNamespaces(element);
    for (let row = element + 1; row < children; row++) {
      if (table.kind(row) !== ATTRIBUTE) continue;
      out.byte(SPACE);
      this.attribute(row);
    }
    this.finishStartTag(element, children === table.end(element));
    return children;
  }

  private leave(element: number): void {
    const { table, hidden } = this;
    this.endElement(element, table.firstChild(element) === table.end(element));
    while (hidden.length > 0 && hidden[hidden.length - 1].element === element) {
      const { prefix, uri } = hidden.pop() as HiddenBinding;
      this.bound[prefix] = uri;
    }
  }

  private mayNeedDeclarations(element: number, children: number): boolean {
    const { table } = this;
    if (!this.isBound(element) || (element === this.root && inheritsNamespaces(table, element))) return true;
    for (let row = element + 1; row < children; row++) {
      if (table.kind(row) === NAMESPACE || (table.prefix(row) !== NO_PREFIX && !this.isBound(row)))
        return true;
    }
    return false;
  }

  private isBound(row: number): boolean {
    const prefix = this.prefixOf(row);
    return prefix === XML_PREFIX || (this.bound[prefix] ?? "") === namespaceOf(this.table.name(row));
  }

  private declareNamespaces(element: number): void {
    for (const [text, uri] of this.bindingsOf(element)) {
      const prefix = prefixId(text);
      const outer = this.bound[prefix];
      if (uri === (outer ?? "") || (uri === "" && !this.canUndeclare(text))) continue;
      this.hidden.push({ element, prefix, uri: outer });
      this.bound[prefix] = uri;
      this.out.byte(SPACE);
      this.declaration(text, uri);
    }
  }

  private declaration(prefix: string, uri: string): void {
    const bytes = Buffer.from(uri);
    this.markup(prefix === "" ? 'xmlns="' : `xmlns:${prefix}="`);
    this.out.escaped(bytes, 0, bytes.length, IN_ATTRIBUTE);
    this.out.byte(QUOTE);
  }
}
