import { PropertiesOrigin } from "../database/properties.ts";
import { EVERYTHING, type Query, UNKNOWN } from "../index/query.ts";
import { CoppiceError } from "../model/errors.ts";
import { isNode, type Sequence } from "../model/item.ts";
import { MarkLogicValue } from "../model/marklogic-values.ts";
import { XNode } from "../model/nodes/node.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { allOf, anyOf } from "./matcher.ts";

/** The nodes that a path selects from the document node at the row. */
export type Selector = (table: NodeTable, row: number) => readonly XNode[];

/** The path that cts:search is given, not yet evaluated. The compiler passes it in place of the nodes. */
export class SearchPath extends MarkLogicValue {
  /** Whether the path selects anything in a document. */
  readonly index: Query;
  /** Absent if the path selects the documents themselves. */
  readonly select: Selector | undefined;
  /** False if it selects properties, about which the indexes know nothing. */
  readonly isIndexed: boolean;

  constructor(index: Query = EVERYTHING, select?: Selector, isIndexed = true) {
    super();
    this.index = index;
    this.select = select;
    this.isIndexed = isIndexed;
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
    const uri = isNode(item) ? item.table.origin?.documentUri(item.table.root(item.row)) : undefined;
    if (!isNode(item) || uri === undefined) throw unsearchable();
    if (!byUri.get(uri)?.push(item)) byUri.set(uri, [item]);
  }
  // A node that is handed out on the search's own table knows its score.
  const select: Selector = (table, root) =>
    (byUri.get(table.origin?.documentUri(root) ?? "") ?? []).map((node) =>
      node.table.order === table.order ? new XNode(table, node.row) : node,
    );
  const index = allOf(anyOf([...byUri.keys()].map((uri) => ({ kind: "uri", uri }))), UNKNOWN);
  const hasProperties = items.some((item) => (item as XNode).table.origin instanceof PropertiesOrigin);
  return new SearchPath(index, select, !hasProperties);
}

export function unsearchable(): CoppiceError {
  return new CoppiceError(
    "XDMP-UNSEARCHABLE",
    "The expression is not searchable. Write in its place a path to documents or elements that starts " +
      "with a slash, fn:doc, fn:collection or xdmp:directory, such as //report.",
  );
}
