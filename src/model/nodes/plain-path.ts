import { isNameTestable, isTransparent, nextNamedChild } from "./axes.ts";
import { ELEMENT, isAttached, KIND_BITS, KIND_MASK, NAMESPACE, TEXT } from "./kinds.ts";
import type { NodeTable } from "./table.ts";

/** Steps down by name, as in a/b, of which the last may also be an attribute's name or text(). */
export class PlainPath {
  /** The tag of the element, attribute or text that each step selects. */
  readonly tags: readonly number[];
  /** How many rows its walks have passed. */
  protected walked = 0;

  constructor(tags: readonly number[]) {
    this.tags = tags;
  }

  /** The first row that it selects from the origin, or -1. */
  first(table: NodeTable, origin: number): number {
    return this.seek(table, origin, 0, origin, origin + 1);
  }

  next(table: NodeTable, origin: number, previous: number): number {
    const level = this.tags.length - 1;
    if (level === 0) return this.child(table, origin, this.tags[0], table.end(previous));
    return this.seek(table, origin, level, parentOfStep(table, previous), table.end(previous));
  }

  /** Goes on from the row, with the step at that level among the children of `parent`. */
  private seek(table: NodeTable, origin: number, level: number, parent: number, row: number): number {
    for (;;) {
      row = this.child(table, parent, this.tags[level], row);
      if (row >= 0) {
        if (++level === this.tags.length) return row;
        parent = row++;
      } else {
        if (--level < 0) return -1;
        row = table.end(parent);
        parent = level === 0 ? origin : parentOfStep(table, parent);
      }
    }
  }

  private child(table: NodeTable, parent: number, wanted: number, row: number): number {
    const { tags, sizes } = table;
    const end = parent + sizes[parent];
    const kind = wanted & KIND_MASK;
    let walked = 1;
    if (kind === ELEMENT) {
      for (; row < end; walked++) {
        const tag = tags[row];
        if (tag === wanted || ((tag ^ wanted) >> KIND_BITS === 0 && isNameTestable(table, row))) break;
        row = (tag & KIND_MASK) <= NAMESPACE ? row + sizes[row] : nextNamedChild(table, row);
      }
    } else if (kind === TEXT) {
      for (; row < end && (tags[row] & KIND_MASK) !== TEXT; walked++) row += sizes[row];
    } else {
      while (row < end && tags[row] !== wanted) row = isAttached(tags[row] & KIND_MASK) ? row + 1 : end;
    }
    this.walked += walked;
    return row < end ? row : -1;
  }
}

/** The node from which a step found the row. In JSON, arrays can lie between them. */
function parentOfStep(table: NodeTable, row: number): number {
  let parent = table.parent(row);
  while (isTransparent(table, parent)) parent = table.parent(parent);
  return parent;
}
