import type { RangeQuery } from "../index/columns/range.ts";
import { elementStep, type PatternStep, rootedPath } from "../index/node-pattern.ts";
import { EVERYTHING, type Query, UNKNOWN } from "../index/query.ts";

/** A node passes if child steps lead from it to an entry that matches. With no steps, the entry is its own. */
export interface NodeTest {
  readonly query: RangeQuery;
  readonly steps: readonly PatternStep[];
  /** If not, some nodes that pass fail the condition that the test stands for. */
  readonly isExact: boolean;
}

/** The nodes that a pattern selects in the documents that may match a query, and that pass every test. */
export interface NodeSearch {
  readonly query: Query;
  readonly pattern: readonly PatternStep[];
  readonly tests: readonly NodeTest[];
}

/** The documents in which every matching entry is known to lie where the search wants it, under one node if below. */
export function wellPlaced({ pattern, tests }: NodeSearch): Query {
  const isAnywhere = pattern.length === 1 && pattern[0].deep;
  const parts = tests.map(({ steps }): Query => {
    if (isAnywhere && steps.length === 0) return EVERYTHING;
    const path = rootedPath([...pattern, ...steps]);
    const last = path?.at(-1);
    if (!path || !last) return UNKNOWN;
    const flaws: Query[] = [{ kind: "scattered-name", step: elementStep(last) }];
    if (steps.length > 0) flaws.push({ kind: "repeated-path", steps: path.slice(0, pattern.length) });
    return {
      kind: "and",
      queries: [
        { kind: "path", steps: path },
        { kind: "not", query: { kind: "or", queries: flaws } },
      ],
    };
  });
  return tests.length === 0 ? UNKNOWN : { kind: "and", queries: parts };
}
