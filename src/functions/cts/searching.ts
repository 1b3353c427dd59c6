import type { Snapshot } from "../../database/snapshot.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Sequence } from "../../model/item.ts";
import { MarkLogicValue } from "../../model/marklogic-values.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { compileQuery } from "../../search/compile.ts";
import { every, some } from "../../search/logic.ts";
import type { Matcher } from "../../search/matcher.ts";
import { searchOptions } from "../../search/options.ts";
import { orderedNodes } from "../../search/ordering.ts";
import { pathOfNodes, SearchPath } from "../../search/search-path.ts";
import { Search } from "../../search/search.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";

export const EVERY_DOCUMENT = new SearchPath();

/** The nodes of a search, found as they are asked for. */
export class Results extends MarkLogicValue implements Iterable<XNode> {
  readonly search: Search;

  constructor(search: Search) {
    super();
    this.search = search;
  }

  get type(): string {
    return "cts:results";
  }

  [Symbol.iterator](): Iterator<XNode> {
    return orderedNodes(this.search);
  }

  count(): number {
    return this.search.countNodes();
  }

  toString(): string {
    return `${this.type}()`;
  }
}

export function matcherFor(context: CallContext, query: CtsQuery): Matcher {
  return compileQuery(query, snapshotIfAny(context));
}

/** Matching a node that the query made itself needs no data folder. */
function snapshotIfAny({ documents }: CallContext): Snapshot | undefined {
  try {
    return documents.transaction?.snapshot;
  } catch (error) {
    if (error instanceof CoppiceError && error.code === "COPPICE-NODATA") return undefined;
    throw error;
  }
}

/** As in MarkLogic, a search for no query finds nothing. */
export function searchFor(
  context: CallContext,
  path: SearchPath,
  query: CtsQuery | undefined,
  options?: Sequence,
  qualityWeight?: number,
): Search {
  const matcher = query ? matcherFor(context, query) : some([]);
  return new Search(transactionOf(context), path, matcher, searchOptions(options, qualityWeight));
}

/** What the compiler passed for a function's path. */
export function pathOf(argument: Sequence): SearchPath {
  return argument[0] instanceof SearchPath ? argument[0] : pathOfNodes(argument);
}

/** The same, where the path may also be a call of cts:search. */
export function searchOf(context: CallContext, argument: Sequence): Search {
  if (argument[0] instanceof Results) return argument[0].search;
  return new Search(transactionOf(context), pathOf(argument), every([]), searchOptions());
}
