import { decodeUtf8 } from "./bytes.ts";
import {
  ATTRIBUTE,
  DOCUMENT,
  ELEMENT,
  isAttached,
  isJsonContainer,
  KIND_BITS,
  KIND_MASK,
  tagOf,
  TEXT,
} from "./kinds.ts";
import { NO_PREFIX } from "./names.ts";
import type { TableLists } from "./table-lists.ts";

/** Knows where the trees of a table came from. Rows given to it are roots. */
export interface TreeOrigin {
  documentUri(root: number): string | undefined;
  baseUri(root: number): string | undefined;
  /** By row, for elements whose base URI is not their parent's although they have no xml:base. */
  readonly elementBaseUris?: ReadonlyMap<number, string>;
}

export interface Columns {
  tags: Int32Array;
  parents: Int32Array;
  sizes: Int32Array;
  offsets: Int32Array;
  prefixes: Int32Array;
  bytes: Buffer;
}

/** What the rows from `start` to `end` take in memory. */
export function decodedSize(columns: Columns, start: number, end: number): number {
  return 16 * (end - start) + columns.offsets[end] - columns.offsets[start];
}

// Stored tables take positive orders, from their place in the database.
let nextUnstoredOrder = -Number.MAX_SAFE_INTEGER;

/**
 * Trees as rows in document order. An element's namespace rows, then its attribute rows, come
 * before its children. Finished rows never change, but columns are replaced as a table grows.
 */
export class NodeTable implements Columns {
  /** Kind and name; see `tagOf`. */
  tags: Int32Array;
  /** The distance back to the parent, or 0 for a root. */
  parents: Int32Array;
  /** The rows in the subtree, this one included. */
  sizes: Int32Array;
  /** The value of row r is bytes[offsets[r]..offsets[r + 1]]. Containers have an empty one. */
  offsets: Int32Array;
  /** Prefix ids. Most tables need none, so this ends at some point after the last prefixed row. */
  prefixes: Int32Array;
  bytes: Buffer;
  rowCount: number;
  /** Identifies the table, and orders its nodes against those of other tables. */
  readonly order: number;
  origin: TreeOrigin | undefined;
  /** From a parsed document's DTD, and never stored: "ID", "IDREF" or "IDREFS" by "element-name attribute-name". */
  attributeTypes: ReadonlyMap<string, string> | undefined;
  /** Of a large table, once a query has asked for them. */
  lists: TableLists | undefined;

  constructor(columns: Columns, rowCount: number, order: number = nextUnstoredOrder++) {
    this.tags = columns.tags;
    this.parents = columns.parents;
    this.sizes = columns.sizes;
    this.offsets = columns.offsets;
    this.prefixes = columns.prefixes;
    this.bytes = columns.bytes;
    this.rowCount = rowCount;
    this.order = order;
    this.origin = undefined;
    this.attributeTypes = undefined;
    this.lists = undefined;
  }

  kind(row: number): number {
    return this.tags[row] & KIND_MASK;
  }

  name(row: number): number {
    return this.tags[row] >> KIND_BITS;
  }

  prefix(row: number): number {
    return row < this.prefixes.length ? this.prefixes[row] : NO_PREFIX;
  }

  /** -1 for a root. */
  parent(row: number): number {
    const distance = this.parents[row];
    return distance === 0 ? -1 : row - distance;
  }

  root(row: number): number {
    const { parents } = this;
    while (parents[row] !== 0) row -= parents[row];
    return row;
  }

  /** The row after the subtree. */
  end(row: number): number {
    return row + this.sizes[row];
  }

  /** The row after the namespaces and attributes: `end(row)` if there is no child. */
  firstChild(row: number): number {
    const end = this.end(row);
    let child = row + 1;
    while (child < end && isAttached(this.kind(child))) child++;
    return child;
  }

  /** The attribute's row, or -1. */
  attribute(row: number, name: number): number {
    const { tags } = this;
    const wanted = tagOf(ATTRIBUTE, name);
    for (let next = row + 1, end = this.end(row); next < end; next++) {
      if (tags[next] === wanted) return next;
      if (!isAttached(tags[next] & KIND_MASK)) break;
    }
    return -1;
  }

  /** The row's own text. */
  value(row: number): string {
    return decodeUtf8(this.bytes, this.offsets[row], this.offsets[row + 1]);
  }

  /** A view of the row's own bytes. */
  valueBytes(row: number): Buffer {
    return this.bytes.subarray(this.offsets[row], this.offsets[row + 1]);
  }

  /** The text of an XML node or JSON scalar, or that of all the text nodes below a container. */
  textContent(row: number): string {
    const kind = this.kind(row);
    if (kind !== ELEMENT && kind !== DOCUMENT && !isJsonContainer(kind)) return this.value(row);
    const end = this.end(row);
    const { bytes, offsets } = this;
    // The bytes of neighbouring text nodes lie together, unless another row between them has a value.
    let text = "";
    let start = offsets[row + 1];
    for (let next = row + 1; next < end; next++) {
      if (this.kind(next) === TEXT || offsets[next] === offsets[next + 1]) continue;
      if (start < offsets[next]) text += decodeUtf8(bytes, start, offsets[next]);
      start = offsets[next + 1];
    }
    return text + decodeUtf8(bytes, start, offsets[end]);
  }
}
