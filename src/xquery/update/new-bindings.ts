import { CoppiceError } from "../../model/errors.ts";
import { ATTRIBUTE, ELEMENT, NAMESPACE } from "../../model/nodes/kinds.ts";
import { nameId, namespaceOf, prefixText } from "../../model/nodes/names.ts";
import { addOwnBindings, inScopeNamespaces } from "../../model/nodes/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { quote } from "../../model/types/describe.ts";
import type { Arena } from "../runtime/arena.ts";
import type { CausedEdit, Primitive } from "./primitives.ts";

interface Bindings {
  readonly element: XNode;
  readonly cause: Primitive;
  readonly old: ReadonlyMap<string, string>;
  readonly added: Map<string, string>;
}

/** The prefixes that new names bind on the elements of one tree. */
export class NewBindings {
  private readonly byElement = new Map<number, Bindings>();

  /** Throws if a prefix is bound in a second way. */
  add(cause: Primitive): void {
    const { kind, target, nodes, location } = cause;
    if (kind !== "rename" && nodes.at(0)?.kind !== ATTRIBUTE) return;
    const element = target.kind === ATTRIBUTE ? target.parent() : target;
    if (element?.kind !== ELEMENT) return;
    for (const node of nodes) {
      const [prefix, uri] = [prefixText(node.table.prefix(node.row)), namespaceOf(node.name)];
      if (prefix === "xml" || (prefix === "" && node.kind === ATTRIBUTE)) continue;
      const { old, added } = this.bindingsOf(element, cause);
      const bound = old.get(prefix) ?? added.get(prefix) ?? uri;
      if (bound !== uri) {
        const [code, who] = old.has(prefix) ? ["XUDY0023", "the element"] : ["XUDY0024", "another update"];
        const what = prefix === "" ? "the default namespace" : `the prefix ${prefix}`;
        throw new CoppiceError(
          code,
          `The new name binds ${what} to ${quote(uri)}, but ${who} binds it to ${quote(bound)}`,
          { location },
        );
      }
      if (!old.has(prefix)) added.set(prefix, uri);
    }
  }

  /** Children never get a new default namespace, and get a new prefix only if namespaces are inherited. */
  undeclarations(arena: Arena, inherits: boolean): CausedEdit[] {
    return [...this.byElement.values()].flatMap(({ element, cause, added }) => {
      const hidden = [...added].flatMap(([prefix, uri]) =>
        uri === "" || (inherits && prefix !== "") ? [] : prefix,
      );
      if (hidden.length === 0) return [];
      return element.children().flatMap(({ kind, table, row }): CausedEdit[] => {
        if (kind !== ELEMENT) return [];
        const own = new Map(this.byElement.get(row)?.added);
        addOwnBindings(table, row, own);
        const nodes = hidden
          .filter((prefix) => !own.has(prefix))
          .map((prefix) => arena.leaf(NAMESPACE, nameId("", prefix), ""));
        return nodes.length > 0 ? [{ kind: "declare", row, nodes, cause }] : [];
      });
    });
  }

  private bindingsOf(element: XNode, cause: Primitive): Bindings {
    const { table, row } = element;
    const bindings = this.byElement.get(row) ?? {
      element,
      cause,
      old: inScopeNamespaces(table, row),
      added: new Map(),
    };
    this.byElement.set(row, bindings);
    return bindings;
  }
}
