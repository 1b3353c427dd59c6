// The name of an element or attribute binds its own prefix, whether or not a namespace row says so.
// So an element keeps its name wherever it is copied, and the serializer declares what is missing.
import { ATTRIBUTE, ELEMENT, NAMESPACE } from "./kinds.ts";
import { localOf, namespaceOf, NO_PREFIX, prefixText } from "./names.ts";
import type { NodeTable } from "./table.ts";

/** Adds the element's own bindings, for prefixes that `bindings` lacks. An empty URI undeclares. */
export function addOwnBindings(table: NodeTable, element: number, bindings: Map<string, string>): void {
  const add = (prefix: string, uri: string): void => {
    if (prefix !== "xml" && !bindings.has(prefix)) bindings.set(prefix, uri);
  };
  add(prefixText(table.prefix(element)), namespaceOf(table.name(element)));
  const children = table.firstChild(element);
  for (let row = element + 1; row < children; row++) {
    if (table.kind(row) === ATTRIBUTE && table.prefix(row) !== NO_PREFIX) {
      add(prefixText(table.prefix(row)), namespaceOf(table.name(row)));
    }
  }
  for (let row = element + 1; row < children && table.kind(row) === NAMESPACE; row++) {
    add(localOf(table.name(row)), table.value(row));
  }
}

/** Prefix to URI, with "" for the default namespace. The xml prefix, always bound, is left out. */
export function inScopeNamespaces(table: NodeTable, element: number): Map<string, string> {
  const bindings = new Map<string, string>();
  for (let row = element; row >= 0 && table.kind(row) === ELEMENT; row = table.parent(row)) {
    addOwnBindings(table, row, bindings);
  }
  for (const [prefix, uri] of bindings) if (uri === "") bindings.delete(prefix);
  return bindings;
}

/** Whether an ancestor of the element may bind a prefix. It allocates nothing, so it can guard every copy. */
export function inheritsNamespaces(table: NodeTable, element: number): boolean {
  for (let row = table.parent(element); row >= 0 && table.kind(row) === ELEMENT; row = table.parent(row)) {
    if (table.kind(row + 1) === NAMESPACE || namespaceOf(table.name(row)) !== "") return true;
    for (let next = row + 1; next < table.prefixes.length && table.kind(next) === ATTRIBUTE; next++) {
      if (table.prefix(next) !== NO_PREFIX) return true;
    }
  }
  return false;
}
