import { splitQName } from "../../model/atomic/lexical.ts";
import { Binary } from "../../model/atomic/binary.ts";
import { QName } from "../../model/atomic/qname.ts";
import { castText } from "../../model/cast.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode } from "../../model/item.ts";
import { MarkLogicValue } from "../../model/marklogic-values.ts";
import { XML_NAMESPACE } from "../../model/namespaces.ts";
import * as kinds from "../../model/nodes/kinds.ts";
import { nameId, NO_NAME, prefixId } from "../../model/nodes/names.ts";
import { contentRow, XNode } from "../../model/nodes/node.ts";
import {
  attributePrefix,
  commentText,
  instructionTarget,
  instructionText,
  nodeName,
} from "../../xquery/runtime/node-names.ts";
import { NodeWriter } from "../../xquery/runtime/node-writer.ts";
import { jsonNode, toItems } from "../from-script.ts";
import { heldBy, type Member, type Realm, type ScriptClass } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { wrapNode } from "./nodes.ts";

/** One tree, from its first node to its last. It is an item, so that a built-in can be given one. */
export class Builder extends MarkLogicValue {
  readonly writer = new NodeWriter();
  readonly realm: Realm;
  /** The script's object, which each method returns. */
  readonly self: Crossing;

  constructor(realm: Realm) {
    super();
    this.realm = realm;
    this.self = realm.instance(NODE_BUILDER, this);
  }

  get type(): string {
    return "NodeBuilder";
  }

  toString(): string {
    return `${this.type}()`;
  }

  /** The writer, if a node may come next. */
  next(): NodeWriter {
    if (this.isOpen || this.writer.table.rowCount === 0) return this.writer;
    throw misuse("The tree is complete. A NodeBuilder makes one node");
  }

  get isOpen(): boolean {
    return this.writer.parent >= 0;
  }

  startDocument(uri: Crossing): void {
    if (this.isOpen) throw misuse("A document cannot be inside another node");
    const { table } = this.writer;
    this.next().open(kinds.DOCUMENT);
    const baseUri = uri === undefined ? undefined : this.realm.text(uri);
    table.origin = { documentUri: () => undefined, baseUri: () => baseUri };
  }

  startElement(name: Crossing, uri: Crossing): void {
    const { namespace, local, prefix } = this.nameFrom(name, uri, false);
    this.next().start(kinds.ELEMENT, nameId(namespace, local), prefixId(prefix));
  }

  end(kind: number): void {
    const { writer } = this;
    if (!this.isOpen || writer.table.kind(writer.parent) !== kind) {
      throw misuse(`There is no ${kinds.KIND_NAMES[kind]} to end here`);
    }
    writer.end();
  }

  addAttribute(name: Crossing, value: Crossing, uri: Crossing): void {
    const qname = this.nameFrom(name, uri, true);
    const id = nameId(qname.namespace, qname.local);
    const prefix = prefixId(attributePrefix(qname));
    const text = this.realm.text(value);
    if (this.isOpen) this.writer.addAttribute(id, prefix, text);
    else this.next().leaf(kinds.ATTRIBUTE, id, text, prefix);
  }

  addText(value: Crossing): void {
    const text = this.realm.text(value);
    if (this.isOpen) this.writer.addText(text);
    else this.next().leaf(kinds.TEXT, NO_NAME, text);
  }

  addContent(content: Crossing): void {
    if (typeof content === "function") this.realm.sandbox.call(content, this.self);
    else if (content !== undefined && content !== null) this.addText(content);
  }

  addNodes(value: Crossing): void {
    for (const item of toItems(this.realm, value)) this.addNode(isNode(item) ? item : jsonNode(item));
  }

  addNode({ table, row }: XNode): void {
    const { writer } = this;
    if (!this.isOpen) return this.next().copy(table, row);
    // JSON or a binary is all of its document.
    const isAlone =
      table.kind(contentRow(table, row)) >= kinds.BINARY &&
      writer.table.kind(writer.parent) === kinds.DOCUMENT;
    if (isAlone && writer.table.rowCount > 1)
      throw misuse("JSON or a binary must be the only node of its document");
    writer.addNode(table, row, this.realm.context);
  }

  addLeaf(kind: number, write: (writer: NodeWriter) => void): void {
    const leaf = new NodeWriter(1);
    leaf.add(kind);
    write(leaf);
    this.addNode(new XNode(leaf.table, 0));
  }

  private nameFrom(name: Crossing, uri: Crossing, isAttribute: boolean): QName {
    const held = heldBy(name);
    if (held instanceof QName) return nodeName(held, this.realm.context.namespaces, isAttribute);
    const text = this.realm.text(name);
    const [prefix, local] = splitQName(text) ?? [];
    if (prefix === undefined || local === undefined)
      throw misuse(`${JSON.stringify(text)} is not a valid name`);
    const namespace = prefix === "xml" ? XML_NAMESPACE : this.realm.text(uri ?? "");
    if (prefix !== "" && namespace === "")
      throw misuse(`The name ${text} has a prefix, so it needs a namespace`);
    return nodeName(new QName(namespace, local, prefix), this.realm.context.namespaces, isAttribute);
  }
}

function misuse(message: string): CoppiceError {
  return new CoppiceError("XDMP-NODEBUILDER", message);
}

const STEPS: Readonly<Record<string, (builder: Builder, ...args: Crossing[]) => void>> = {
  startDocument: (builder, uri) => builder.startDocument(uri),
  endDocument: (builder) => builder.end(kinds.DOCUMENT),
  startElement: (builder, name, uri) => builder.startElement(name, uri),
  endElement: (builder) => builder.end(kinds.ELEMENT),
  addAttribute: (builder, name, value, uri) => builder.addAttribute(name, value, uri),
  addText: (builder, text) => builder.addText(text),
  addNode: (builder, node) => builder.addNodes(node),
  addNumber: (builder, number) => builder.addNodes(Number(builder.realm.text(number))),
  addBoolean: (builder, truth) => builder.addNodes(Boolean(truth)),
  addNull: (builder) => builder.addLeaf(kinds.NULL, () => {}),
  addDocument(builder, content, uri) {
    builder.startDocument(uri);
    builder.addContent(content);
    builder.end(kinds.DOCUMENT);
  },
  addElement(builder, name, content, uri) {
    builder.startElement(name, uri);
    builder.addContent(content);
    builder.end(kinds.ELEMENT);
  },
  addComment(builder, value) {
    const text = commentText(builder.realm.text(value));
    builder.next().leaf(kinds.COMMENT, NO_NAME, text);
  },
  addProcessingInstruction(builder, target, value) {
    const name = nameId("", instructionTarget(builder.realm.text(target)));
    const text = instructionText(builder.realm.text(value ?? ""));
    builder.next().leaf(kinds.PROCESSING_INSTRUCTION, name, text);
  },
  addBinary(builder, value) {
    const [given] = toItems(builder.realm, value);
    const { bytes } =
      given instanceof Binary ? given : (castText(builder.realm.text(value), "xs:hexBinary") as Binary);
    builder.addLeaf(kinds.BINARY, (leaf) => leaf.appendBytes(bytes, 0, bytes.length));
  },
};

function chained(step: (typeof STEPS)[string]): Member<Builder> {
  return (builder, _, ...args) => {
    step(builder, ...args);
    return builder.self;
  };
}

export const NODE_BUILDER: ScriptClass<Builder> = {
  name: "NodeBuilder",
  holds: (held) => held instanceof Builder,
  construct: (realm) => new Builder(realm).self,
  methods: {
    ...Object.fromEntries(Object.entries(STEPS).map(([name, step]) => [name, chained(step)])),
    toNode({ writer, isOpen }, realm) {
      if (isOpen) throw misuse("The tree is not complete: an element or the document is still open");
      return writer.table.rowCount === 0 ? undefined : wrapNode(realm, new XNode(writer.table, 0));
    },
  },
};
