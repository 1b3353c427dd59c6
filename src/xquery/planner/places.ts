import type { Step } from "../../index/query.ts";
import type { Location } from "../../model/errors.ts";
import { TEXT } from "../../model/nodes/kinds.ts";
import type { ExprOf } from "../syntax/tree.ts";
import { EVERY_DOCUMENT, type QueryTemplate } from "./query-template.ts";

/** What is known about the nodes that a path has reached. */
export interface Place {
  /** The child steps from the document node that select them. */
  readonly path?: readonly Step[];
  /** The name under which their values are indexed. */
  readonly name?: Step;
  /** They are the text children of nodes with that name. */
  readonly isText?: boolean;
}

export const DOCUMENT_PLACE: Place = { path: [] };

/** Where the step leads, leaving its predicates aside. */
export function placeAfter(place: Place, step: ExprOf<"step">): Place {
  const { axis, test } = step;
  if (axis === "child" && test.kind === "node" && test.nodeKind === TEXT)
    return { name: place.name, isText: true };
  const name = nameOf(step);
  const extendsPath = name && place.path && (axis === "child" || axis === "attribute");
  return { name, path: extendsPath ? [...place.path, name] : undefined };
}

export function nameOf({ axis, test }: ExprOf<"step">): Step | undefined {
  if (axis === "namespace" || test.kind !== "name") return undefined;
  const { namespace, local } = test;
  return namespace === undefined || local === undefined
    ? undefined
    : { namespace, local, attribute: axis === "attribute" };
}

/** True where a document has at most one node at the place; otherwise unknown. */
export function isSingle({ path }: Place, location: Location): QueryTemplate {
  if (!path) return { kind: "unknown", location };
  return path.length === 0 ? EVERY_DOCUMENT : { kind: "single", steps: path };
}
