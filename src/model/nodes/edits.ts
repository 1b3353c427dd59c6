import type { XNode } from "./node.ts";
import type { NodeTable } from "./table.ts";

/** `replace` with no nodes deletes. `append` adds last children, or attributes. `rename` gives an element its node's name, and `declare` namespace rows. */
export type EditKind = "before" | "after" | "append" | "replace" | "rename" | "declare";

export interface Edit {
  readonly kind: EditKind;
  readonly row: number;
  readonly nodes: readonly XNode[];
}

const NO_EDITS: readonly Edit[] = [];

export function isOfTag({ kind }: Pick<Edit, "kind">): boolean {
  return kind === "rename" || kind === "declare";
}

/** Changes to one tree that wait to be applied together. Rows are those of the unchanged tree. */
export class TreeEdits {
  readonly table: NodeTable;
  readonly root: number;
  private readonly byRow = new Map<number, Edit[]>();
  /** For each row with a change inside, how many edits and changed children it has. */
  private readonly inside = new Map<number, number>();
  private readonly replaced = new Map<number, Edit>();

  constructor(table: NodeTable, root: number) {
    this.table = table;
    this.root = root;
  }

  get isEmpty(): boolean {
    return this.byRow.size === 0;
  }

  editsAt(row: number): readonly Edit[] {
    return this.byRow.get(row) ?? NO_EDITS;
  }

  hasEditsInside(row: number): boolean {
    return this.inside.has(row);
  }

  /** Whether one of two edits would be lost: a node is replaced twice, or replaced and changed inside. */
  conflictsWith(edit: Edit): boolean {
    if (edit.kind === "replace") {
      const earlier = this.replaced.get(edit.row);
      if (this.inside.has(edit.row) || (earlier && earlier.nodes.length + edit.nodes.length > 0)) return true;
    }
    // Nothing is replaced above a change that has passed this test.
    for (let row = this.containerOf(edit); row >= 0 && !this.inside.has(row); row = this.table.parent(row)) {
      if (this.replaced.has(row)) return true;
    }
    return false;
  }

  add(edit: Edit): void {
    const edits = this.byRow.get(edit.row);
    if (edits) edits.push(edit);
    else this.byRow.set(edit.row, [edit]);
    if (edit.kind === "replace" && !this.replaced.has(edit.row)) this.replaced.set(edit.row, edit);
    this.countInside(edit, 1);
  }

  /** Takes back the latest edit. */
  undo(edit: Edit): void {
    const edits = this.byRow.get(edit.row);
    edits?.pop();
    if (edits?.length === 0) this.byRow.delete(edit.row);
    if (this.replaced.get(edit.row) === edit) this.replaced.delete(edit.row);
    this.countInside(edit, -1);
  }

  private containerOf(edit: Edit): number {
    return edit.kind === "append" || isOfTag(edit) ? edit.row : this.table.parent(edit.row);
  }

  private countInside(edit: Edit, step: number): void {
    for (let row = this.containerOf(edit); row >= 0; row = this.table.parent(row)) {
      const before = this.inside.get(row) ?? 0;
      if (before + step === 0) this.inside.delete(row);
      else this.inside.set(row, before + step);
      if (before > 0 && before + step > 0) return;
    }
  }
}
