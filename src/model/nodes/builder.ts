import { CoppiceError } from "../errors.ts";
import { collectGarbageFor, GIANT_BYTES } from "../garbage.ts";
import { copyBytes, copyColumn, encodeUtf8, grown } from "./bytes.ts";
import { ARRAY, ELEMENT, isJsonContainer, NAMESPACE, tagOf, TEXT } from "./kinds.ts";
import { nameId, NO_NAME, NO_PREFIX } from "./names.ts";
import { addOwnBindings, inheritsNamespaces, inScopeNamespaces } from "./namespaces.ts";
import { forgetResults } from "./remembered-by-node.ts";
import { NodeTable, type Columns } from "./table.ts";

const MAX_ROWS = 2 ** 28;
const MAX_BYTES = 2 ** 31 - 1;
const NO_PREFIXES = new Int32Array(0);

/**
 * Appends trees to one table. It checks no rules of XML or JSON: its callers do. They add an
 * element's namespaces, then its attributes, then its children.
 */
export class TreeBuilder {
  readonly table: NodeTable;
  /** The row of the innermost open container, or -1 between trees. */
  parent: number;

  /** V8 makes typed arrays of up to 64 bytes much more quickly, so the default stays within that. */
  constructor(rows: number = 15, bytes: number = 128) {
    this.table = new NodeTable(emptyColumns(rows, bytes), 0);
    this.parent = -1;
  }

  get byteCount(): number {
    return this.table.offsets[this.table.rowCount];
  }

  /** Makes room for that many more rows and bytes. */
  reserve(rows: number, bytes: number): void {
    const { table } = this;
    if (table.rowCount + rows > table.tags.length) this.growRows(table.rowCount + rows);
    if (this.byteCount + bytes > table.bytes.length) this.growBytes(this.byteCount + bytes);
  }

  /** Makes room for a subtree and an eighth more. Growing by doubling would hold a large one three times. */
  reserveForEdited({ sizes, offsets }: Columns, row: number): void {
    const bytes = offsets[row + sizes[row]] - offsets[row];
    this.reserve(sizes[row] + (sizes[row] >> 3), bytes + (bytes >> 3));
  }

  /** Adds a row with an empty value, and returns it. */
  add(kind: number, name: number = NO_NAME, prefix: number = NO_PREFIX): number {
    const { table } = this;
    const row = table.rowCount;
    if (row === table.tags.length) this.growRows(row + 1);
    table.tags[row] = tagOf(kind, name);
    table.parents[row] = this.parent < 0 ? 0 : row - this.parent;
    table.sizes[row] = 1;
    table.offsets[row + 1] = table.offsets[row];
    if (prefix !== NO_PREFIX) this.setPrefix(row, prefix);
    table.rowCount = row + 1;
    return row;
  }

  /** Starts a document, element, object or array. */
  open(kind: number, name: number = NO_NAME, prefix: number = NO_PREFIX): number {
    return (this.parent = this.add(kind, name, prefix));
  }

  /** Ends the innermost container, and returns its row. */
  close(): number {
    const { table, parent } = this;
    table.sizes[parent] = table.rowCount - parent;
    this.parent = table.parent(parent);
    return parent;
  }

  /** Adds a node that has a value and no children. */
  leaf(kind: number, name: number, value: string, prefix: number = NO_PREFIX): number {
    const row = this.add(kind, name, prefix);
    this.appendText(value);
    return row;
  }

  namespace(prefix: string, uri: string): void {
    this.leaf(NAMESPACE, nameId("", prefix), uri);
  }

  /** Adds XML text to the open container: it joins the text before it, and empty text is dropped. */
  text(value: string): void {
    if (value === "") return;
    this.startText();
    this.appendText(value);
  }

  /** Like `text`, from UTF-8. */
  textBytes(bytes: Uint8Array, start: number, end: number): void {
    if (start === end) return;
    this.startText();
    this.appendBytes(bytes, start, end);
  }

  /** Extends the value of the last row. */
  appendText(value: string): void {
    const { table } = this;
    this.reserve(0, value.length < 1024 ? value.length * 3 : Buffer.byteLength(value));
    table.offsets[table.rowCount] = encodeUtf8(value, table.bytes, this.byteCount);
  }

  /** Extends the value of the last row. */
  appendBytes(bytes: Uint8Array, start: number, end: number): void {
    const { table } = this;
    this.reserve(0, end - start);
    copyBytes(bytes, start, end, table.bytes, this.byteCount);
    table.offsets[table.rowCount] += end - start;
  }

  /**
   * Copies a subtree into the open container, or as a new tree. An element keeps the namespaces it
   * inherited, and XML text joins the text before it. A JSON node takes the name `key`.
   */
  copy(source: NodeTable, row: number, key: number = NO_NAME): void {
    const kind = source.kind(row);
    const inXml = this.parent >= 0 && !isJsonContainer(this.table.kind(this.parent));
    if (kind === ELEMENT && inheritsNamespaces(source, row)) {
      this.copyWithInheritedNamespaces(source, row);
    } else if (kind === TEXT && inXml) {
      this.textBytes(source.bytes, source.offsets[row], source.offsets[row + 1]);
    } else {
      const copy = this.table.rowCount;
      this.copyRows(source, row, source.end(row));
      if (kind === TEXT || kind > NAMESPACE) this.rename(copy, key);
    }
  }

  /** Copies a run of sibling subtrees just as they are. */
  copyRows(source: Columns, start: number, end: number): void {
    const { table } = this;
    const { tags, parents, sizes, offsets } = source;
    this.reserve(end - start, offsets[end] - offsets[start]);
    const shift = table.rowCount - start;
    const byteShift = this.byteCount - offsets[start];
    copyBytes(source.bytes, offsets[start], offsets[end], table.bytes, this.byteCount);
    copyColumn(tags, start, end, table.tags, start + shift);
    copyColumn(parents, start, end, table.parents, start + shift);
    copyColumn(sizes, start, end, table.sizes, start + shift);
    const ends = table.offsets;
    for (let row = start + 1; row <= end; row++) ends[row + shift] = offsets[row] + byteShift;
    for (let row = start; row < end; row += sizes[row]) {
      table.parents[row + shift] = this.parent < 0 ? 0 : row + shift - this.parent;
    }
    for (let row = start; row < end && row < source.prefixes.length; row++) {
      if (source.prefixes[row] !== NO_PREFIX) this.setPrefix(row + shift, source.prefixes[row]);
    }
    table.rowCount = end + shift;
  }

  /** Forgets the tree that starts at `root`, finished or not, and all after it. */
  truncate(root: number): void {
    this.table.prefixes.fill(NO_PREFIX, root, this.table.rowCount);
    this.table.rowCount = root;
    this.table.lists?.expire();
    forgetResults(this.table);
    this.parent = -1;
  }

  /** Forgets all trees, and gives back the room of a giant. */
  clear(): void {
    const { tags, bytes } = this.table;
    const room = 4 * tags.byteLength + bytes.length;
    this.truncate(0);
    if (room >= GIANT_BYTES) Object.assign(this.table, emptyColumns(0, 0));
    collectGarbageFor(room);
  }

  setPrefix(row: number, prefix: number): void {
    const { table } = this;
    if (row >= table.prefixes.length) table.prefixes = grown(table.prefixes, table.tags.length);
    table.prefixes[row] = prefix;
  }

  /** Makes the last row a text node of the open container, adding an empty one if need be. */
  startText(): void {
    const { table } = this;
    const last = table.rowCount - 1;
    if (last < 0 || this.parent < 0 || table.tags[last] !== TEXT || table.parent(last) !== this.parent) {
      this.add(TEXT);
    }
  }

  private rename(row: number, key: number): void {
    const { table } = this;
    if (table.name(row) === key) return;
    table.tags[row] = tagOf(table.kind(row), key);
    if (table.kind(row) !== ARRAY) return;
    for (let member = row + 1; member < table.end(row); member = table.end(member)) this.rename(member, key);
  }

  private copyWithInheritedNamespaces(source: NodeTable, element: number): void {
    const own = new Map<string, string>();
    addOwnBindings(source, element, own);
    this.open(ELEMENT, source.name(element), source.prefix(element));
    for (const [prefix, uri] of inScopeNamespaces(source, source.parent(element))) {
      if (!own.has(prefix)) this.namespace(prefix, uri);
    }
    this.copyRows(source, element + 1, source.end(element));
    this.close();
  }

  private growRows(needed: number): void {
    const { table } = this;
    const rows = capacityFor(needed, table.tags.length, MAX_ROWS, "nodes");
    table.tags = grown(table.tags, rows);
    table.parents = grown(table.parents, rows);
    table.sizes = grown(table.sizes, rows);
    table.offsets = grown(table.offsets, rows + 1);
  }

  private growBytes(needed: number): void {
    const { table } = this;
    collectGarbageFor(needed);
    const bytes = Buffer.allocUnsafe(capacityFor(needed, table.bytes.length, MAX_BYTES, "bytes of text"));
    // A parser may have written part of a value past the last offset.
    table.bytes.copy(bytes);
    table.bytes = bytes;
  }
}

function emptyColumns(rows: number, bytes: number): Columns {
  return {
    tags: new Int32Array(rows),
    parents: new Int32Array(rows),
    sizes: new Int32Array(rows),
    offsets: new Int32Array(rows + 1),
    prefixes: NO_PREFIXES,
    bytes: Buffer.allocUnsafe(bytes),
  };
}

function capacityFor(needed: number, current: number, limit: number, unit: string): number {
  if (needed > limit) {
    throw new CoppiceError("XDMP-FRAGTOOLARGE", `A document can hold at most ${limit} ${unit}`);
  }
  return Math.min(limit, Math.max(needed, current * 2));
}
