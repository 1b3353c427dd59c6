import { PropertiesOrigin } from "../database/properties.ts";
import { rowOf } from "../index/columns/nodes.ts";
import { EVERYTHING, type Query, UNKNOWN } from "../index/query.ts";
import { lastAtMost } from "../index/sorted.ts";
import { CoppiceError } from "../model/errors.ts";
import { addToGroup } from "../model/grouping.ts";
import { isNode, type Sequence } from "../model/item.ts";
import { MarkLogicValue } from "../model/marklogic-values.ts";
import { isNameTestable } from "../model/nodes/axes.ts";
import { uriOfNode, XNode } from "../model/nodes/node.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { allOf, anyOf } from "./matcher.ts";

/** The nodes that a path selects from the document node at the row. */
type Selector = (table: NodeTable, row: number) => readonly XNode[];

/** The path that cts:search is given, not yet evaluated. The compiler passes it in place of the nodes. */
export class SearchPath extends MarkLogicValue {
  /** Whether the path selects anything in a document. */
  readonly index: Query;
  /** Absent if the path selects the documents themselves. */
  readonly select: Selector | undefined;
  /** False if it selects properties, about which the indexes know nothing. */
  readonly isIndexed: boolean;
  /** The name's id, if the path selects all nodes of one name, as `//report` does. */
  readonly name: number | undefined;

  constructor(
    index: Query = EVERYTHING,
    select?: Selector,
    { isIndexed = true, name }: { isIndexed?: boolean; name?: number } = {},
  ) {
    super();
    this.index = index;
    this.select = select;
    this.isIndexed = isIndexed;
    this.name = name;
  }

  /** What it selects from a document, or at least those nodes that have one of the anchors in them. */
  nodesIn(table: NodeTable, root: number, anchors: Float64Array | undefined): readonly XNode[] {
    if (!this.select) return [new XNode(table, root)];
    if (!anchors) return this.select(table, root);
    const rows = Array.from(anchors, (key) => root + rowOf(key));
    if (this.name === undefined) {
      return this.select(table, root).filter(({ row }) => rows[lastAtMost(rows, table.end(row) - 1)] >= row);
    }
    const named = new Set<number>();
    for (const anchor of rows) {
      for (let row = anchor; row > root; row = table.parent(row)) {
        if (table.name(row) === this.name && isNameTestable(table, row)) named.add(row);
      }
    }
    return [...named].sort((a, b) => a - b).map((row) => new XNode(table, row));
  }

  get type(): string {
    return "cts:path";
  }

  toString(): string {
    return `${this.type}()`;
  }
}

/** A path that could not be taken one document at a time, from its result. */
export function pathOfNodes(items: Sequence): SearchPath {
  const byUri = new Map<string, XNode[]>();
  for (const item of items) {
    const uri = isNode(item) ? uriOfNode(item) : undefined;
    if (!isNode(item) || uri === undefined) throw unsearchable();
    addToGroup(byUri, uri, item);
  }
  // A node that is handed out on the search's own table knows its score.
  const select: Selector = (table, root) =>
    (byUri.get(table.origin?.documentUri(root) ?? "") ?? []).map((node) =>
      node.table.order === table.order ? new XNode(table, node.row) : node,
    );
  const index = allOf(anyOf([...byUri.keys()].map((uri) => ({ kind: "uri", uri }))), UNKNOWN);
  const hasProperties = items.some((item) => (item as XNode).table.origin instanceof PropertiesOrigin);
  return new SearchPath(index, select, { isIndexed: !hasProperties });
}

export function unsearchable(): CoppiceError {
  return new CoppiceError(
    "XDMP-UNSEARCHABLE",
    "The expression is not searchable. Write in its place a path to documents or elements that starts " +
      "with a slash, fn:doc, fn:collection or xdmp:directory, such as //report.",
  );
}
