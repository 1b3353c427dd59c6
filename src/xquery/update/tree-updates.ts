// Merges the primitives for one tree. The standard lets one override another, so those are left out here,
// and the rest become edits that do not conflict.
import { CoppiceError } from "../../model/errors.ts";
import type { EditKind } from "../../model/nodes/edits.ts";
import { ATTRIBUTE, ELEMENT, isAttached } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { describeItem } from "../../model/types/describe.ts";
import type { Arena } from "../runtime/arena.ts";
import { attributeValue } from "../runtime/node-writer.ts";
import { NewBindings } from "./new-bindings.ts";
import type { CausedEdit, Primitive } from "./primitives.ts";

/** What a node can undergo only once. */
const ONCE = {
  rename: { code: "XUDY0015", what: "is renamed" },
  replace: { code: "XUDY0016", what: "is replaced" },
  value: { code: "XUDY0017", what: "has its value replaced" },
};

type Fate = Partial<Record<keyof typeof ONCE | "delete", Primitive>>;

/** Edits at one place apply in the order in which they are made. */
const INSERTIONS = ["attributes", "first", "before", "after", "into", "last"];

export class TreeUpdates {
  readonly root: XNode;
  private readonly table: NodeTable;
  private readonly fates = new Map<number, Fate>();
  private readonly insertions: Primitive[] = [];
  private readonly bindings = new NewBindings();
  private readonly lost = new Map<number, boolean>();

  constructor(root: XNode) {
    this.root = root;
    this.table = root.table;
  }

  add(primitive: Primitive): void {
    const { kind, target, location } = primitive;
    this.bindings.add(primitive);
    if (kind !== "delete" && kind !== "rename" && kind !== "replace" && kind !== "value")
      return void this.insertions.push(primitive);
    if (kind === "delete" && target.row === this.root.row) return;
    const fate = this.fates.get(target.row) ?? {};
    if (kind !== "delete" && fate[kind]) {
      const message = `The same node, ${describeItem(target)}, ${ONCE[kind].what} here and on line ${fate[kind].location.line}`;
      throw new CoppiceError(ONCE[kind].code, message, { location });
    }
    fate[kind] = primitive;
    this.fates.set(target.row, fate);
  }

  edits(arena: Arena, inheritsNamespaces: boolean): CausedEdit[] {
    this.checkAttributes();
    const inserted = INSERTIONS.flatMap((kind) => this.insertions.filter((each) => each.kind === kind));
    return [
      ...inserted.flatMap((primitive) => this.insertion(primitive)),
      ...[...this.fates].flatMap(([row, fate]) => (this.isLost(row) ? [] : this.editsOf(row, fate, arena))),
      ...this.bindings
        .undeclarations(arena, inheritsNamespaces)
        .filter(({ row }) => !this.losesWhatIsIn(row, false)),
    ];
  }

  private insertion(cause: Primitive): CausedEdit[] {
    const { kind, target, nodes } = cause;
    const { row } = target;
    const edit = (kind: EditKind, row: number): CausedEdit[] => [{ kind, row, nodes, cause }];
    if (kind === "before" || kind === "after") return this.isLost(row) ? [] : edit(kind, row);
    if (this.losesWhatIsIn(row, kind !== "attributes")) return [];
    const first = kind === "first" ? this.table.firstChild(row) : Infinity;
    return first < this.table.end(row) ? edit("before", first) : edit("append", row);
  }

  private editsOf(
    row: number,
    { replace, delete: deletion, rename, value }: Fate,
    arena: Arena,
  ): CausedEdit[] {
    const { table } = this;
    const edit = (kind: EditKind, cause: Primitive, nodes = cause.nodes): CausedEdit => ({
      kind,
      row,
      nodes,
      cause,
    });
    const removal = replace ?? deletion;
    if (removal) return [edit("replace", removal)];
    const own = new XNode(table, row);
    if (own.kind === ELEMENT) {
      const emptying = value
        ? own.children().map((child) => ({ ...edit("replace", value, []), row: child.row }))
        : [];
      return [
        ...(rename ? [edit("rename", rename)] : []),
        ...emptying,
        ...(value ? [edit("append", value)] : []),
      ];
    }
    const cause = value ?? rename;
    const named = rename?.nodes[0] ?? own;
    const text = (value?.nodes[0] ?? own).stringValue();
    const leaf = arena.leaf(
      own.kind,
      named.name,
      attributeValue(named.name, text),
      named.table.prefix(named.row),
    );
    return cause ? [edit("replace", cause, [leaf])] : [];
  }

  /** Whether the node goes with something around it. */
  private isLost(row: number): boolean {
    let isLost = this.lost.get(row);
    if (isLost === undefined) {
      isLost =
        row !== this.root.row &&
        this.losesWhatIsIn(this.table.parent(row), !isAttached(this.table.kind(row)));
      this.lost.set(row, isLost);
    }
    return isLost;
  }

  private losesWhatIsIn(row: number, isChild: boolean): boolean {
    const fate = this.fates.get(row);
    return Boolean(fate?.replace ?? fate?.delete ?? (isChild && fate?.value)) || this.isLost(row);
  }

  /** Also those of an element that is deleted, as the standard asks. */
  private checkAttributes(): void {
    const namesOfElements = new Map<number, Set<number>>();
    const check = (element: number, nodes: readonly XNode[], { location }: Primitive): void => {
      const names = namesOfElements.get(element) ?? this.untouchedAttributes(element);
      namesOfElements.set(element, names);
      const repeated = nodes.find(({ name }) => names.size === names.add(name).size);
      if (!repeated) return;
      const message = `The update gives <${localOf(this.table.name(element))}> two attributes named ${localOf(repeated.name)}`;
      throw new CoppiceError("XUDY0021", message, { location });
    };
    for (const [row, fate] of this.fates) {
      const cause = newNameIn(fate);
      if (cause && this.table.kind(row) === ATTRIBUTE && row !== this.root.row)
        check(this.table.parent(row), cause.nodes, cause);
    }
    for (const cause of this.insertions)
      if (cause.kind === "attributes") check(cause.target.row, cause.nodes, cause);
  }

  private untouchedAttributes(element: number): Set<number> {
    const { table } = this;
    const names = new Set<number>();
    for (let row = element + 1, end = table.firstChild(element); row < end; row++) {
      if (table.kind(row) === ATTRIBUTE && !newNameIn(this.fates.get(row))) names.add(table.name(row));
    }
    return names;
  }
}

/** What takes away an attribute's name. Its nodes have the names that come instead. */
function newNameIn(fate: Fate | undefined): Primitive | undefined {
  return fate?.replace ?? fate?.delete ?? fate?.rename;
}
