// What an input, an output or the context of an expression is connected to.
import { baseUri } from "../../functions/fn/accessors.ts";
import { CoppiceError } from "../../model/errors.ts";
import { XPROC_NAMESPACE } from "../../model/namespaces.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { ELEMENT, TEXT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { resolveUri } from "../../model/uri.ts";
import { wrapData } from "../data.ts";
import type { Frame } from "../model.ts";
import { composeName, stepName } from "../names.ts";
import { contentTypeOfFile, loadDocument, readResource } from "../resources.ts";
import { asDocument, buildDocument, namespacesOf, openTag, tagOf } from "../trees.ts";
import type { Expression, Expressions } from "../xpath.ts";
import type { Element } from "./element.ts";
import { at, expressionsIn, readPort, type Scope, type Source } from "./scope.ts";

const BINDINGS: Record<string, (element: Element, scope: Scope) => Source> = {
  pipe: compilePipe,
  inline: compileInline,
  data: compileData,
  empty: () => () => [],
  document(element) {
    const uri = hrefOf(element);
    return at(element, async ({ environment }) => [await loadDocument(uri, environment.send)]);
  },
};

/** Undefined if the element has no connection in it. */
export function compileBindings(element: Element | undefined, scope: Scope): Source | undefined {
  const bindings = element?.children.filter(({ kind }) => Object.hasOwn(BINDINGS, kind)) ?? [];
  return bindings.length === 0
    ? undefined
    : concatenate(bindings.map((child) => BINDINGS[child.kind](child, scope)));
}

export function concatenate(sources: readonly Source[]): Source {
  if (sources.length === 1) return sources[0];
  return async (frame) => {
    const parts = [];
    for (const source of sources) parts.push(await source(frame));
    return parts.flat();
  };
}

/** The element's connections, or else the default readable port. */
export function compileSource(element: Element | undefined, scope: Scope, step: Element): Source {
  const source = compileBindings(element, scope) ?? (scope.defaultPort && readPort(scope.defaultPort, scope));
  return (
    source ?? step.fail("XS0032", "Its input is not connected, and no step before it has a primary output")
  );
}

/** Applies the element's select attribute, if it has one. */
export function selecting(source: Source, element: Element | undefined, scope: Scope): Source {
  if (element?.attribute("select") === undefined) return source;
  const expressions = expressionsIn(scope);
  const select = checked(element, element.value(element.required("select")), expressions, scope);
  return at(element, async (frame) =>
    (await source(frame))
      .flatMap((item) => expressions.evaluate(select, frame, { item }))
      .map((item) => asDocument(item)),
  );
}

/** Reports a mistake in an expression before anything runs, where nothing could catch it. */
export function checked(
  element: Element,
  expression: Expression,
  expressions: Expressions,
  scope: Scope,
): Expression {
  if (!scope.mayBeCaught) element.locating(() => expressions.check(expression));
  return expression;
}

/** The context item of an expression: one document, or none. */
export function compileContext(
  element: Element | undefined,
  scope: Scope,
  code: string,
): (frame: Frame) => Promise<XNode | undefined> {
  const source = compileBindings(element, scope) ?? (scope.defaultPort && readPort(scope.defaultPort, scope));
  return async (frame) => {
    const documents = (await source?.(frame)) ?? [];
    if (documents.length <= 1) return documents[0];
    throw new CoppiceError(
      code,
      `The context of an expression must be one document, not ${documents.length}`,
    );
  };
}

export function hrefOf(element: Element): string {
  return resolveUri(element.required("href").trim(), element.baseUri);
}

function compilePipe(element: Element, scope: Scope): Source {
  const [name, portName] = [element.required("step"), element.required("port")];
  const step =
    scope.steps.get(name) ?? element.fail("XS0022", `No step named "${name}" can be read from here`);
  const port = step.ports.find((each) => each.name === portName);
  if (port) return readPort(port, scope);
  if (element.isForwardsCompatible && step.element.kind !== "" && step.element.isCall) return () => [];
  return element.fail("XS0022", `The step "${name}" has no port "${portName}" that can be read from here`);
}

function compileData(element: Element): Source {
  const uri = hrefOf(element);
  const [name, prefix, namespace] = ["", "-prefix", "-namespace"].map((part) =>
    element.attribute(`wrapper${part}`),
  );
  return at(element, async ({ environment }) => {
    const isNamed = (name ?? prefix ?? namespace) !== undefined;
    const wrapper = isNamed
      ? composeName(name ?? "c:data", element.namespaces, prefix, namespace)
      : stepName("data");
    const resource = await readResource(uri, environment.send, "XD0029");
    const contentType = resource.contentType ?? element.attribute("content-type") ?? contentTypeOfFile(uri);
    return [wrapData(resource, contentType, wrapper)];
  });
}

function compileInline(element: Element): Source {
  const excluded = new Set(excludedNamespaces(element));
  const copy = (builder: TreeBuilder, node: XNode, isTop: boolean): void => {
    if (node.kind !== ELEMENT) return builder.copy(node.table, node.row);
    const tag = tagOf(node);
    const namespaces = [...(isTop ? namespacesOf(node) : tag.namespaces)].filter(
      ([, uri]) => !excluded.has(uri),
    );
    openTag(builder, { ...tag, namespaces: new Map(namespaces) });
    for (const child of node.children()) copy(builder, child, false);
    builder.close();
  };
  const document = buildDocument(baseUri(element.node), (builder) => {
    for (const node of element.node.children()) if (node.kind !== TEXT) copy(builder, node, true);
  });
  return () => [document];
}

/** The namespaces that documents written inside the element do not inherit. */
export function excludedNamespaces(element: Element | undefined): string[] {
  if (!element) return [XPROC_NAMESPACE];
  const prefixes = (!element.isCall && element.attribute("exclude-inline-prefixes")?.match(/\S+/g)) || [];
  const own = prefixes.flatMap((prefix) => {
    if (prefix === "#all") return [...element.namespaces.values()];
    const isDefault = prefix === "#default";
    const uri = element.namespaces.get(isDefault ? "" : prefix);
    return uri ?? element.fail(isDefault ? "XS0058" : "XS0057", `There is no namespace ${prefix} to exclude`);
  });
  return [...own, ...excludedNamespaces(element.parent)];
}
