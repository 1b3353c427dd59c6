// Splits a path over the database at the nodes that columns can find.
import type { PatternStep } from "../../../index/node-pattern.ts";
import type { Expr } from "../../syntax/tree.ts";
import { type Link, isPositional, staysInDocument } from "../chains.ts";
import { patternStep } from "./comparands.ts";

export interface Anchor {
  /** The steps to the nodes, none of which has predicates but the last. */
  readonly pattern: readonly PatternStep[];
  /** On the last step and after it, in order. None depends on positions. */
  readonly predicates: readonly Expr[];
  /** What follows. */
  readonly rest: readonly Link[];
}

/** The first nodes that have predicates, or else the last that plain steps reach. */
export function anchorOf(links: readonly Link[]): Anchor {
  const pattern: PatternStep[] = [];
  const predicates: Expr[] = [];
  let taken = 0;
  for (const link of links) {
    if (!staysInDocument(link)) break;
    if (link.kind === "filter") predicates.push(link.predicate);
    else {
      if (predicates.length > 0 || link.right.kind !== "step" || link.right.predicates.some(isPositional))
        break;
      const step = patternStep(link.right);
      if (!step) break;
      pattern.push(step);
      predicates.push(...link.right.predicates);
    }
    taken++;
  }
  return { pattern, predicates, rest: links.slice(taken) };
}

/** A predicate that some node of a document must meet for the links to select anything, and the child steps to that node. */
interface Requirement {
  readonly steps: readonly PatternStep[];
  readonly predicate: Expr;
}

export function requirementsOf(links: readonly Link[]): Requirement[] {
  const found: Requirement[] = [];
  let steps: PatternStep[] = [];
  for (const link of links) {
    if (!staysInDocument(link)) break;
    if (link.kind === "filter") found.push({ steps, predicate: link.predicate });
    else {
      const step = link.right.kind === "step" ? patternStep(link.right) : undefined;
      if (!step || step.deep || link.right.kind !== "step") break;
      steps = [...steps, step];
      found.push(...link.right.predicates.map((predicate) => ({ steps, predicate })));
    }
  }
  return found;
}
