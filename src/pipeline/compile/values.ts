// Variables, options and parameters: the elements that compute a value.
import { splitQName } from "../../model/atomic/lexical.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Sequence } from "../../model/item.ts";
import { XPROC_NAMESPACE } from "../../model/namespaces.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { Frame, Value } from "../model.ts";
import { type Namespaces, resolveName } from "../names.ts";
import { namespacesOf } from "../trees.ts";
import { stringOfAll } from "../xpath.ts";
import { checked, compileContext } from "./bindings.ts";
import type { Element } from "./element.ts";
import { type Action, at, expressionsIn, type Scope } from "./scope.ts";

type NamespaceSource = (frame: Frame, context: XNode | undefined) => Namespaces;

export function compileValue(element: Element, scope: Scope): (frame: Frame) => Promise<Value> {
  const select = element.required("select");
  const expressions = expressionsIn(scope);
  const expression = element.value(select);
  const context = compileContext(element, scope, "XD0008");
  const copied = soleVariable(element, scope);
  const explicit = element.all("namespaces").map((child) => compileNamespaces(child, scope));
  if (explicit.length === 0) checked(element, expression, expressions, scope);
  return at(element, async (frame) => {
    const item = await context(frame);
    const given = explicit.length === 0 ? undefined : merge(explicit.map((source) => source(frame, item)));
    const namespaces = given ?? expression.namespaces;
    const items = expressions.evaluate({ ...expression, namespaces }, frame, { item });
    const implied = (copied && frame.values.get(copied)?.namespaces) ?? namespacesOfResult(items);
    return {
      ...expression,
      text: stringOfAll(items),
      select,
      namespaces: given ?? implied ?? expression.namespaces,
    };
  });
}

/** The declaration of the variable, if the element's expression is nothing but a reference to one. */
export function soleVariable(element: Element, scope: Scope): Element | undefined {
  const name = /^\s*\$(\S+)\s*$/.exec(element.required("select"))?.[1];
  if (name === undefined || !splitQName(name)) return undefined;
  return scope.variables.get(element.locating(() => resolveName(name, element.namespaces)).clarkName);
}

function namespacesOfResult([first]: Sequence): Namespaces | undefined {
  const element = isNode(first) ? (first.kind === ELEMENT ? first : first.parent()) : undefined;
  return element && namespacesOf(element);
}

function merge(all: readonly Namespaces[]): Namespaces {
  const merged = new Map<string, string>();
  for (const [prefix, uri] of all.flatMap((namespaces) => [...namespaces])) {
    if (prefix !== "" && (merged.get(prefix) ?? uri) !== uri) {
      throw new CoppiceError("XD0013", `The prefix ${prefix} is given two namespaces`);
    }
    merged.set(prefix, uri);
  }
  return merged;
}

function compileNamespaces(element: Element, scope: Scope): NamespaceSource {
  const source = namespaceSource(element, scope);
  const excluded = (element.attribute("except-prefixes")?.match(/\S+/g) ?? []).map(
    (prefix) =>
      element.namespaces.get(prefix) ?? element.fail("XS0051", `The prefix ${prefix} is not declared`),
  );
  return (frame, context) =>
    new Map([...source(frame, context)].filter(([, uri]) => !excluded.includes(uri)));
}

function namespaceSource(element: Element, scope: Scope): NamespaceSource {
  const [binding, select] = [element.attribute("binding"), element.attribute("element")];
  if (binding !== undefined) {
    if (select !== undefined) element.fail("XS0041", 'p:namespaces takes "binding" or "element", not both');
    const variable =
      scope.variables.get(element.qname("binding").clarkName) ??
      element.fail("XS0020", `There is no option or variable ${binding}`);
    return (frame) => frame.values.get(variable)?.namespaces ?? variable.namespaces;
  }
  if (select === undefined) return () => element.namespaces;
  const expressions = expressionsIn(scope);
  return (frame, item) => {
    const [first, ...rest] = expressions.evaluate(element.value(select), frame, { item });
    if (isNode(first) && first.kind === ELEMENT && rest.length === 0) return namespacesOf(first);
    return element.fail("XD0009", `"${select}" must select one element`);
  };
}

/** The scope after an option or a variable. It may hide one of an outer container. */
export function declare(element: Element, scope: Scope): Scope {
  const name = element.qname("name");
  if (name.namespace === XPROC_NAMESPACE)
    element.fail("XS0028", `${String(name)} cannot be in the XProc namespace`);
  const earlier = scope.variables.get(name.clarkName);
  if (earlier && earlier.parent === element.parent)
    element.fail("XS0004", `${String(name)} is declared twice`);
  return { ...scope, variables: new Map([...scope.variables, [name.clarkName, element]]) };
}

/** The container's variables, and the scope after them. */
export function compileVariables(container: Element, outer: Scope): { scope: Scope; assign: Action } {
  let scope = outer;
  const variables = container.all("variable").map((element) => {
    const compute = compileValue(element, scope);
    scope = declare(element, scope);
    return { element, compute };
  });
  const assign: Action = async (frame) => {
    for (const { element, compute } of variables) frame.values.set(element, await compute(frame));
  };
  return { scope, assign };
}
