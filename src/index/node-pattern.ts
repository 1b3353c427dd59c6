import { isNameTestable, isTransparent } from "../model/nodes/axes.ts";
import { nameId } from "../model/nodes/names.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import type { Name } from "./columns/definition.ts";
import type { Step } from "./query.ts";

/** A child or descendant step with a name test. With no name it is `*`. */
export interface PatternStep {
  readonly name?: Name;
  readonly deep: boolean;
}

/** The steps as the path index knows them, if they are all named child steps. */
export function rootedPath(steps: readonly PatternStep[]): Step[] | undefined {
  const path = steps.flatMap(({ name, deep }) => (name && !deep ? elementStep(name) : []));
  return path.length === steps.length ? path : undefined;
}

export function elementStep({ namespace, local }: Name): Step {
  return { namespace, local, attribute: false };
}

/** Follows steps backwards, from a node that they may have selected. */
export class NodePattern {
  private readonly steps: readonly PatternStep[];
  private readonly names: readonly (number | undefined)[];

  constructor(steps: readonly PatternStep[]) {
    this.steps = steps;
    this.names = steps.map(({ name }) => name && nameId(name.namespace, name.local));
  }

  /** Whether the steps up to `last` select the row from its root. */
  matches(table: NodeTable, row: number, last = this.steps.length - 1): boolean {
    if (last < 0) return table.parents[row] === 0;
    if (!this.passes(table, row, last)) return false;
    if (!this.steps[last].deep) return this.matches(table, namedParent(table, row), last - 1);
    if (last === 0) return true;
    for (let above = namedParent(table, row); above >= 0; above = namedParent(table, above)) {
      if (this.matches(table, above, last - 1)) return true;
    }
    return false;
  }

  /** For child steps: the row from which they select this one, or -1. */
  originOf(table: NodeTable, row: number): number {
    for (let step = this.steps.length - 1; step >= 0 && row >= 0; step--) {
      row = this.passes(table, row, step) ? namedParent(table, row) : -1;
    }
    return row;
  }

  private passes(table: NodeTable, row: number, step: number): boolean {
    const name = this.names[step];
    return (name === undefined || table.name(row) === name) && isNameTestable(table, row);
  }
}

function namedParent(table: NodeTable, row: number): number {
  do row = table.parent(row);
  while (row >= 0 && isTransparent(table, row));
  return row;
}
