// Visits the text that a query matches, for cts:walk and cts:highlight.
import type { CtsQuery } from "../model/cts/query.ts";
import { TEXT } from "../model/nodes/kinds.ts";
import type { XNode } from "../model/nodes/node.ts";
import { type Matcher, matchesIfAny } from "./matcher.ts";
import { Tree } from "./tree.ts";

/** Bytes of a text node's table, with the queries that match there. */
export interface Stretch {
  readonly row: number;
  readonly start: number;
  end: number;
  readonly queries: CtsQuery[];
}

/** In document order. Matches that overlap make one stretch. */
export function matchingText(node: XNode, matcher: Matcher): Stretch[] {
  const hits = matchesIfAny(matcher, new Tree(node), node.row)
    .flatMap((match) => match.hits)
    .filter(({ row, start, end }) => node.table.kind(row) === TEXT && start < end)
    .sort((a, b) => a.start - b.start);
  const stretches: Stretch[] = [];
  for (const { row, start, end, query } of hits) {
    const last = stretches.at(-1);
    if (last && start < last.end) {
      last.end = Math.max(last.end, end);
      if (!last.queries.includes(query)) last.queries.push(query);
    } else {
      stretches.push({ row, start, end, queries: [query] });
    }
  }
  return stretches;
}
