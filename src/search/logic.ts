// Queries that combine others by their truth.
import { type Query, UNKNOWN } from "../index/query.ts";
import { allOf, anyOf, type Matcher, matchesIfAny, NOWHERE } from "./matcher.ts";
import type { Tree } from "./tree.ts";

export function every(parts: readonly Matcher[]): Matcher {
  return {
    index: (isWhole) => ({ kind: "and", queries: parts.map((part) => part.index(isWhole)) }),
    anchors: (among, number) =>
      parts.reduce<Float64Array | undefined>((fewest, part) => {
        const keys = part.anchors?.(among, number);
        return keys && keys.length < (fewest?.length ?? Infinity) ? keys : fewest;
      }, undefined),
    terms: parts.flatMap(({ terms }) => terms),
    test: (tree, row) => parts.every((part) => part.test(tree, row)),
    matches: (tree, row) => parts.flatMap((part) => part.matches(tree, row)),
  };
}

export function some(parts: readonly Matcher[]): Matcher {
  if (parts.length === 1) return parts[0];
  return {
    index: (isWhole) => anyOf(parts.map((part) => part.index(isWhole))),
    anchors(among, number) {
      const lists = parts.map((part) => part.anchors?.(among, number));
      return lists.every((keys) => keys !== undefined)
        ? Float64Array.from(lists.flatMap((keys) => [...keys])).sort()
        : undefined;
    },
    terms: parts.flatMap(({ terms }) => terms),
    test: (tree, row) => parts.some((part) => part.test(tree, row)),
    matches: (tree, row) => parts.flatMap((part) => matchesIfAny(part, tree, row)),
  };
}

export function none(part: Matcher): Matcher {
  return {
    index: (isWhole) => ({ kind: "not", query: part.index(isWhole) }),
    terms: [],
    test: (tree, row) => !part.test(tree, row),
    matches: NOWHERE,
  };
}

/** The options min-occurs and max-occurs. */
export function counted(part: Matcher, fewest: number, most: number): Matcher {
  const index = (isWhole: boolean): Query => (fewest > 0 ? allOf(part.index(isWhole), UNKNOWN) : UNKNOWN);
  const test = (tree: Tree, row: number): boolean => {
    const { length } = matchesIfAny(part, tree, row);
    return length >= fewest && length <= most;
  };
  return { ...part, index, test, anchors: undefined };
}
