// Nodes that both the parser and later passes make.
import type { QName } from "../../model/atomic/qname.ts";
import type { Location } from "../../model/errors.ts";
import type { Atomic } from "../../model/item.ts";
import type { SequenceType } from "../../model/sequence-type.ts";
import type { Expr, Variable } from "./tree.ts";

export function literal(value: Atomic, location: Location): Expr {
  return { kind: "literal", value, location };
}

export function emptySequence(location: Location): Expr {
  return { kind: "sequence", items: [], location };
}

export function localVariable(name: QName, location: Location, type?: SequenceType): Variable {
  return { name, type, location, global: false, assigned: false };
}
