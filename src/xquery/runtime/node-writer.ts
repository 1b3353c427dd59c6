import { collapseWhitespace } from "../../model/atomic/lexical.ts";
import { isCallable, isNode, type Item } from "../../model/item.ts";
import { appendMarkup } from "../../model/marklogic-markup.ts";
import { JsonArray, MarkLogicValue, MutableMap } from "../../model/marklogic-values.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import {
  ATTRIBUTE,
  BINARY,
  DOCUMENT,
  ELEMENT,
  isAttached,
  isJsonContainer,
  KIND_NAMES,
  NAMESPACE,
  TEXT,
} from "../../model/nodes/kinds.ts";
import { localOf, nameId, namespaceOf, NO_PREFIX, prefixId, prefixText } from "../../model/nodes/names.ts";
import { addOwnBindings, inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import { stringValue } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { describeItem, quote } from "../../model/types/describe.ts";
import type { StaticContext } from "../syntax/static-context.ts";
import { fail } from "./errors.ts";

type CopyMode = Pick<StaticContext, "preserveNamespaces" | "inheritNamespaces">;

const XML_ID = nameId(XML_NAMESPACE, "id");

/** The value that an attribute of this name gets. */
export function attributeValue(name: number, value: string): string {
  return name === XML_ID ? collapseWhitespace(value) : value;
}

/** Adds content to the open element or document by XQuery's rules. */
export class NodeWriter extends TreeBuilder {
  /** The last thing added was an atomic value, so another one needs a space. */
  afterAtomic = false;

  start(kind: number, name: number, prefix: number): number {
    this.afterAtomic = false;
    return this.open(kind, name, prefix);
  }

  end(): void {
    this.afterAtomic = false;
    this.close();
  }

  addAtomic(text: string): void {
    if (this.afterAtomic) this.text(" ");
    this.text(text);
    this.afterAtomic = true;
  }

  addText(text: string): void {
    this.afterAtomic = false;
    this.text(text);
  }

  /** Extends the value of the last row with that of another. */
  appendValue({ bytes, offsets }: NodeTable, row: number): void {
    this.appendBytes(bytes, offsets[row], offsets[row + 1]);
  }

  addItem(item: Item, mode: CopyMode): void {
    if (isNode(item)) this.addNode(item.table, item.row, mode);
    else if (item instanceof MutableMap || item instanceof JsonArray) {
      this.afterAtomic = false;
      appendMarkup(this, item);
    } else if (item instanceof MarkLogicValue && item.appendXml) {
      this.afterAtomic = false;
      item.appendXml(this);
    } else if (!isCallable(item)) this.addAtomic(String(item));
    else if (item.family !== "array") fail("XQTY0105", `A node cannot contain ${describeItem(item)}`);
    else for (const member of item.members().flat()) this.addItem(member, mode);
  }

  addNode(source: NodeTable, row: number, mode: CopyMode): void {
    const kind = source.kind(row);
    this.afterAtomic = false;
    if (kind === ELEMENT) this.addElement(source, row, mode);
    else if (kind === TEXT) this.textBytes(source.bytes, source.offsets[row], source.offsets[row + 1]);
    else if (kind === ATTRIBUTE) this.addAttribute(source.name(row), source.prefix(row), source.value(row));
    else if (kind === NAMESPACE) this.addNamespace(localOf(source.name(row)), source.value(row));
    else if (kind === DOCUMENT) {
      for (let child = row + 1; child < source.end(row); child = source.end(child))
        this.addNode(source, child, mode);
    } else if (kind < BINARY || this.table.kind(this.parent) === DOCUMENT) this.copy(source, row);
    else if (kind !== BINARY && !isJsonContainer(kind)) this.text(stringValue(source, row));
    else
      fail("XPTY0004", `An element cannot contain a node of kind ${KIND_NAMES[kind]}`, "XDMP-CHILDNODEKIND");
  }

  addAttribute(name: number, prefix: number, value: string): void {
    const { table } = this;
    this.requireNoChildren("An attribute");
    for (let row = this.parent + 1; row < table.rowCount; row++) {
      if (table.name(row) === name && table.kind(row) === ATTRIBUTE) {
        fail("XQDY0025", `An element has two attributes named ${quote(localOf(name))}`);
      }
    }
    const usable = prefix === NO_PREFIX ? prefix : this.freePrefix(prefixText(prefix), namespaceOf(name));
    this.leaf(ATTRIBUTE, name, attributeValue(name, value), usable);
  }

  /** Namespace rows come first, so the attributes are taken out and added again after this one. */
  private addNamespace(prefix: string, uri: string): void {
    const { table, parent } = this;
    this.requireNoChildren("A namespace node");
    const attributes: [name: number, prefix: number, value: string][] = [];
    while (table.kind(table.rowCount - 1) === ATTRIBUTE) {
      const last = table.rowCount - 1;
      attributes.unshift([table.name(last), table.prefix(last), table.value(last)]);
      this.truncate(last);
    }
    this.parent = parent;
    this.releasePrefix(prefix, uri);
    const bound = this.ownBindings().get(prefix);
    if (bound === undefined && prefix !== "xml") this.namespace(prefix, uri);
    else if ((bound ?? uri) !== uri)
      fail("XQDY0102", `An element binds the prefix ${quote(prefix)} to two namespaces`);
    for (const attribute of attributes) this.addAttribute(...attribute);
  }

  /** Gives the open element another prefix, if only its name stands in the way of the binding. */
  private releasePrefix(prefix: string, uri: string): void {
    const { table, parent } = this;
    const namespace = namespaceOf(table.name(parent));
    if (prefixText(table.prefix(parent)) !== prefix || namespace === uri || namespace === "") return;
    this.setPrefix(parent, this.freePrefix(`${prefix || "ns"}_1`, namespace));
  }

  private addElement(source: NodeTable, element: number, mode: CopyMode): void {
    if (mode.preserveNamespaces && mode.inheritNamespaces) return this.copy(source, element);
    const kept = mode.preserveNamespaces ? inScopeNamespaces(source, element) : new Map<string, string>();
    const hidden = mode.inheritNamespaces ? [] : [...this.bindingsInScope().keys()];
    this.open(ELEMENT, source.name(element), source.prefix(element));
    const used = prefixesInUse(source, element);
    for (const prefix of hidden) if (!kept.has(prefix) && !used.has(prefix)) this.namespace(prefix, "");
    for (const [prefix, uri] of kept) this.namespace(prefix, uri);
    for (let row = element + 1; row < source.end(element); row = source.end(row)) {
      const kind = source.kind(row);
      if (kind === ELEMENT && !mode.preserveNamespaces)
        this.addElement(source, row, { ...mode, inheritNamespaces: true });
      else if (kind !== NAMESPACE) this.copyRows(source, row, source.end(row));
    }
    this.close();
  }

  private requireNoChildren(what: string): void {
    const { table, parent } = this;
    const last = table.rowCount - 1;
    this.afterAtomic = false;
    if (table.kind(parent) === DOCUMENT) fail("XPTY0004", `${what} cannot be the child of a document`);
    if (last !== parent && !(isAttached(table.kind(last)) && table.parent(last) === parent)) {
      fail("XQTY0024", `${what} must come before the other content of its element`, "XDMP-ATTRSEQ");
    }
  }

  /** The prefix, or one like it that the open element does not bind to another namespace. */
  private freePrefix(wanted: string, namespace: string): number {
    const bindings = this.ownBindings();
    let prefix = wanted;
    for (let count = 1; (bindings.get(prefix) ?? namespace) !== namespace; count++)
      prefix = `${wanted}_${count}`;
    return prefixId(prefix);
  }

  private ownBindings(): Map<string, string> {
    const bindings = new Map<string, string>();
    this.updateSize(this.parent);
    addOwnBindings(this.table, this.parent, bindings);
    return bindings;
  }

  private bindingsInScope(): Map<string, string> {
    for (let row = this.parent; row >= 0; row = this.table.parent(row)) this.updateSize(row);
    return inScopeNamespaces(this.table, this.parent);
  }

  /** Lets an open element be read like a finished one. */
  private updateSize(row: number): void {
    this.table.sizes[row] = this.table.rowCount - row;
  }
}

/** The prefixes in the names of the element and its attributes. */
function prefixesInUse(table: NodeTable, element: number): Set<string> {
  const prefixes = new Set([prefixText(table.prefix(element))]);
  for (let row = element + 1; row < table.firstChild(element); row++) {
    if (table.prefix(row) !== NO_PREFIX) prefixes.add(prefixText(table.prefix(row)));
  }
  return prefixes;
}
