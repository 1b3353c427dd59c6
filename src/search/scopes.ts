// Queries that say where to look: in an element, in certain documents, or in their properties.
import { propertiesDocument } from "../database/properties.ts";
import type { StoredDocument } from "../database/stored-block.ts";
import { type Query, UNKNOWN } from "../index/query.ts";
import { inCollections, inDirectories } from "../index/scopes.ts";
import { isNameTestable } from "../model/nodes/axes.ts";
import { ARRAY } from "../model/nodes/kinds.ts";
import type { XNode } from "../model/nodes/node.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { allOf, anyOf, type Match, matchAt, type Matcher, NOWHERE, somewhere } from "./matcher.ts";
import type { Names } from "./names.ts";
import { Tree } from "./tree.ts";

export function within(names: Names, inner: Matcher): Matcher {
  const nextScope = (tree: Tree, top: number, from: number): number => {
    const { table } = tree;
    for (let row = from, end = table.end(top); row < end; row++) {
      if (names.has(table, row) && isScope(table, row, top) && inner.test(tree, row)) return row;
    }
    return -1;
  };
  return {
    index: (isWhole) => somewhere(allOf(names.index, inner.index(false)), isWhole),
    anchors: (among, number) => inner.anchors?.(among, number),
    terms: inner.terms,
    test: (tree, top) => nextScope(tree, top, top) >= 0,
    matches(tree, top) {
      const found: (readonly Match[])[] = [];
      for (let row = top; (row = nextScope(tree, top, row)) >= 0; row = tree.table.end(row)) {
        const matches = inner.matches(tree, row);
        found.push(matches.length > 0 ? matches : [matchAt(tree, row)]);
      }
      return found.flat();
    },
  };
}

/** A JSON property whose value is an array is one scope, provided that the array has a value in it. */
function isScope(table: NodeTable, row: number, top: number): boolean {
  if (row > top && table.kind(table.parent(row)) === ARRAY) return false;
  let member = row;
  while (member < table.end(row) && table.kind(member) === ARRAY) member++;
  return member < table.end(row) && isNameTestable(table, member);
}

/** Matches all the nodes of some stored documents. */
export function ofDocuments(index: Query, test: (document: StoredDocument) => boolean): Matcher {
  return {
    index: () => index,
    terms: [],
    test: ({ document }) => !!document && test(document),
    matches: NOWHERE,
  };
}

export function atUris(uris: readonly string[]): Matcher {
  const wanted = new Set(uris);
  return ofDocuments(anyOf(uris.map((uri) => ({ kind: "uri", uri }))), ({ uri }) => wanted.has(uri));
}

export function collected(names: readonly string[]): Matcher {
  return ofDocuments(inCollections(names), ({ metadata }) =>
    metadata.collections.some((name) => names.includes(name)),
  );
}

export function below(directories: readonly string[], depth: string): Matcher {
  const holds = (directory: string, uri: string): boolean =>
    uri.startsWith(directory) && (depth === "infinity" || !uri.includes("/", directory.length));
  return ofDocuments(inDirectories(directories, depth), ({ uri }) =>
    directories.some((each) => holds(each, uri)),
  );
}

export function byProperties(inner: Matcher): Matcher {
  const index = allOf({ kind: "facet", facet: "properties" }, UNKNOWN);
  return ofDocuments(index, (document) => matchesNode(inner, propertiesDocument(document)));
}

export function byContent(inner: Matcher): Matcher {
  return {
    ...ofDocuments(inner.index(true), (document) => matchesNode(inner, document.node())),
    terms: inner.terms,
  };
}

export function matchesNode(matcher: Matcher, node: XNode | undefined): boolean {
  return node !== undefined && matcher.test(new Tree(node), node.row);
}
