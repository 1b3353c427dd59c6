import { CoppiceError } from "../../../model/errors.ts";
import type { Sequence } from "../../../model/item.ts";
import type { EditKind } from "../../../model/nodes/edits.ts";
import type { XNode } from "../../../model/nodes/node.ts";

/** One step of a patch, in either format. */
export interface Instruction {
  /** The XPath of what is replaced or deleted. */
  readonly select?: string;
  /** The XPath of where to insert, if nothing is selected. */
  readonly context?: string;
  readonly position?: EditKind;
  readonly namespaces: Readonly<Record<string, string>>;
  readonly cardinality?: string;
  /** The function that computes the new value. */
  readonly apply?: string;
  /** What it means for metadata, if that differs. */
  readonly onMetadata?: Instruction;
  readonly arguments: () => Sequence;
  /** The edits that put the content, or what the function gave, in place of the target or beside it. */
  readonly edits: (kind: EditKind, target: XNode, computed?: Sequence) => NodeEdit[];
}

export interface NodeEdit {
  readonly kind: EditKind;
  readonly target: XNode;
  readonly nodes: readonly XNode[];
}

export interface Patch {
  readonly instructions: readonly Instruction[];
  /** The module that has the functions to apply. */
  readonly library?: { readonly path: string; readonly namespace?: string };
}

type Fields = Pick<Instruction, "select" | "context" | "position" | "cardinality" | "apply">;

const POSITIONS = new Map<string, EditKind>([
  ["before", "before"],
  ["after", "after"],
  ["last-child", "append"],
]);

const REQUIRED = new Map([
  ["insert", ["context", "position"]],
  ["replace", ["select"]],
  ["replace-insert", ["select", "context", "position"]],
  ["delete", ["select"]],
]);

/** `field` gives an attribute or a property of the instruction. */
export function readFields(name: string, field: (name: string) => string | undefined): Fields {
  const required = REQUIRED.get(name);
  if (!required)
    fail(`There is no operation ${JSON.stringify(name)}. Use: ${[...REQUIRED.keys()].join(", ")}`);
  const [select, context, position] = ["select", "context", "position"].map((each) => {
    if (!required.includes(each)) return undefined;
    return field(each) ?? fail(`The operation ${name} needs "${each}"`);
  });
  return {
    select,
    context,
    position:
      position === undefined
        ? undefined
        : (POSITIONS.get(position) ?? fail(`The position ${position} is not before, after or last-child`)),
    cardinality: field("cardinality"),
    apply: field("apply"),
  };
}

export function fail(message: string): never {
  throw new CoppiceError("RESTAPI-INVALIDREQ", `The patch cannot be applied. ${message}`);
}
