// How the Update Facility appears in a tree.
import { QName } from "../../model/atomic/qname.ts";
import { XQUERY_NAMESPACE } from "../../model/namespaces.ts";
import type { Annotation, FunctionDeclaration } from "./declarations.ts";

/** A namespace that is written in a query loses its leading space. */
export const UPDATE_NAMESPACE = " update";

export type InsertPlace = "into" | "first" | "last" | "before" | "after";

export type UpdateOperation =
  InsertPlace | "delete" | "replace" | "value" | "rename" | "put" | "copy" | "modify" | "apply";

/** What `declare updating function` gives a function. */
export const UPDATING: Annotation = { name: new QName(XQUERY_NAMESPACE, "updating"), values: [] };

export function isUpdatingFunction({ annotations }: FunctionDeclaration): boolean {
  return annotations.some(({ name }) => name.equals(UPDATING.name));
}
