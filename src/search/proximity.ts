// Queries that combine others by where they match.
import { UNKNOWN } from "../index/query.ts";
import { firstWhere } from "../index/sorted.ts";
import { every } from "./logic.ts";
import { allOf, type Match, type Matcher, matchesIfAny } from "./matcher.ts";
import type { Tree } from "./tree.ts";

/** Distances are in words: neighbours are 1 apart, and matches that overlap 0. */
interface Nearness {
  readonly least: number;
  readonly most: number;
  readonly ordered: boolean;
}

/** Narrows a matcher to those of its places that `refine` gives. Undefined means that it does not match. */
function refined(loose: Matcher, refine: (tree: Tree, row: number) => readonly Match[] | undefined): Matcher {
  return {
    index: (isWhole) => allOf(loose.index(isWhole), UNKNOWN),
    terms: loose.terms,
    test: (tree, row) => loose.test(tree, row) && refine(tree, row) !== undefined,
    matches: (tree, row) => refine(tree, row) ?? [],
  };
}

export function near(parts: readonly Matcher[], nearness: Nearness): Matcher {
  return refined(every(parts), (tree, row) => {
    // A part that matches at no place, such as a collection query, is near everything.
    const lists = parts.map((part) => part.matches(tree, row)).filter(({ length }) => length > 0);
    if (lists.length < 2) return lists.flat();
    const found = nearness.ordered ? inOrder(lists, nearness) : inAnyOrder(lists, nearness);
    return found.length > 0 ? found : undefined;
  });
}

export function notIn(positive: Matcher, negative: Matcher): Matcher {
  return refined(positive, (tree, row) => {
    const wanted = positive.matches(tree, row);
    if (wanted.length === 0) return negative.test(tree, row) ? undefined : wanted;
    const covered = new Set(matchesIfAny(negative, tree, row).flatMap(positionsOf));
    const left = wanted.filter((match) => !positionsOf(match).some((position) => covered.has(position)));
    return left.length > 0 ? left : undefined;
  });
}

function positionsOf({ first, last }: Match): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** For each match of the first list, the closest matches of the others that follow it in turn. */
function inOrder([anchors, ...others]: readonly (readonly Match[])[], { least, most }: Nearness): Match[] {
  const lists = others.map((list) => list.toSorted((a, b) => a.first - b.first));
  return anchors.flatMap((anchor) => {
    const chain = [anchor];
    for (const list of lists) {
      const previous = chain[chain.length - 1];
      const from = least > 0 ? previous.last + least : previous.first;
      const next = list.at(firstWhere(list.length, (index) => list[index].first >= from));
      if (!next || next.first - anchor.last > most) return [];
      chain.push(next);
    }
    return [joined(chain)];
  });
}

/** Takes each match as the one that ends first, and finds in each other list one that starts soon enough after. */
function inAnyOrder(given: readonly (readonly Match[])[], { least, most }: Nearness): Match[] {
  const lists = given.map((list) => list.toSorted((a, b) => a.last - b.last));
  const longest = lists.flat().reduce((length, { first, last }) => Math.max(length, last - first), 0);
  const partnersIn = (list: readonly Match[], anchor: Match): Match[] => {
    const from = firstWhere(list.length, (index) => list[index].last >= anchor.last + least);
    const to = firstWhere(list.length, (index) => list[index].last > anchor.last + most + longest);
    return list
      .slice(from, Math.min(to, from + MAX_PARTNERS))
      .filter(({ first }) => first - anchor.last <= most && Math.max(0, first - anchor.last) >= least);
  };
  return lists.flatMap((anchors) =>
    anchors.flatMap((anchor) => {
      const partners = lists.map((list) => (list === anchors ? [anchor] : partnersIn(list, anchor)));
      return partners.every(({ length }) => length > 0) ? [joined(partners.flat())] : [];
    }),
  );
}

/** Keeps a huge distance over a common word from taking quadratic time. */
const MAX_PARTNERS = 256;

function joined(matches: readonly Match[]): Match {
  return {
    first: Math.min(...matches.map(({ first }) => first)),
    last: Math.max(...matches.map(({ last }) => last)),
    hits: matches.flatMap(({ hits }) => hits),
  };
}
