// From a parsed query back to its text: search:unparse and search:remove-constraint.
import { QUERY_KINDS } from "../../model/cts/kinds.ts";
import { CTS_NAMESPACE } from "../../model/namespaces.ts";
import { buildNode } from "../../model/nodes/build.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { childElements } from "../../model/nodes/children.ts";
import { ATTRIBUTE, ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf, nameId, prefixId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { allOf } from "./combine.ts";
import { DEFAULT_GRAMMAR } from "./grammar.ts";
import type { QueryOptions } from "./options.ts";
import { parseQueryText, type Syntax } from "./query-text.ts";
import { structuredOf } from "./string-query.ts";
import { queriesIn, queryElement } from "./structured.ts";
import { invalid, leaf, Tag } from "./tag.ts";

type Notes = Readonly<Record<string, string | number | undefined>>;

/** The XML form of the texts' query, in which each part remembers how it was written. */
export function annotatedQuery(texts: readonly string[], options: QueryOptions): XNode {
  const parsed = texts.flatMap((text) => parseQueryText(text, options.dialect) ?? []);
  return buildNode((builder) => {
    const appendAll = (): void => parsed.forEach((syntax) => appendAnnotated(builder, syntax, options));
    if (parsed.length === 1 && parsed[0].kind !== "tagged") appendAll();
    else element(builder, "and-query", { qtextjoin: "" }, appendAll);
  });
}

function element(builder: TreeBuilder, local: string, notes: Notes, fill?: () => void): void {
  builder.open(ELEMENT, nameId(CTS_NAMESPACE, local), prefixId("cts"));
  for (const [name, value] of Object.entries(notes))
    if (value !== undefined) builder.leaf(ATTRIBUTE, nameId("", name), String(value));
  fill?.();
  builder.close();
}

function appendAnnotated(
  builder: TreeBuilder,
  syntax: Syntax,
  options: QueryOptions,
  notes: Notes = {},
): void {
  const append = (inner: Syntax): void => appendAnnotated(builder, inner, options);
  if (syntax.kind === "group") {
    appendAnnotated(builder, syntax.inner, options, { qtextgroup: `${syntax.open} ${syntax.close}` });
  } else if (syntax.kind === "not") {
    const qtextpre = syntax.symbol + (/\w$/.test(syntax.symbol) ? " " : "");
    element(builder, "not-query", { ...notes, qtextpre }, () => append(syntax.inner));
  } else if (syntax.kind === "joined") {
    const { joiner, symbol, distance, operands } = syntax;
    const { parts } = QUERY_KINDS[joiner.kind];
    element(builder, `${joiner.kind}-query`, { ...notes, qtextjoin: symbol, distance }, () => {
      if (parts[1].role !== "second") operands.forEach(append);
      else operands.forEach((operand, at) => element(builder, parts[at].xml, {}, () => append(operand)));
      for (const option of syntax.options) element(builder, "option", {}, () => builder.text(option));
    });
  } else {
    appendLeaf(builder, structuredOf(syntax, options), options, { ...notes, qtextconst: syntax.source });
  }
}

function appendLeaf(builder: TreeBuilder, structured: Tag, options: QueryOptions, notes: Notes): void {
  if (structured.name === "operator-state") return appendState(builder, structured, notes);
  const query = queryElement(allOf(queriesIn(new Tag("query", [structured]), options)));
  const own = query
    .attributes()
    .map((attribute) => [localOf(attribute.name), attribute.stringValue()] as const);
  element(builder, localOf(query.name), { ...Object.fromEntries(own), ...notes }, () =>
    builder.copyRows(query.table, query.table.firstChild(query.row), query.table.end(query.row)),
  );
}

function appendState(builder: TreeBuilder, state: Tag, notes: Notes): void {
  const [operator, name] = [state.get("operator-name"), state.get("state-name")];
  element(builder, "annotation", { "operator-ref": operator, "state-ref": name, ...notes });
}

/** A query's XML form that also carries the states chosen, so that search:resolve applies them. */
export function withStates(query: XNode, states: readonly Tag[]): XNode {
  if (states.length === 0) return query;
  return buildNode((builder) =>
    element(builder, "and-query", {}, () => {
      builder.copy(query.table, query.row);
      for (const state of states)
        appendState(builder, state, {
          qtextconst: `${state.get("operator-name")}:${state.get("state-name")}`,
        });
    }),
  );
}

export function statesIn(query: XNode): Tag[] {
  const [operator, state] = ["operator-ref", "state-ref"].map((name) => query.attributeValue("", name));
  if (operator === undefined) return childElements(query).flatMap(statesIn);
  return [new Tag("operator-state", [leaf("operator-name", operator), leaf("state-name", state)])];
}

/** Words and operators that have no annotation are written in the default grammar. */
export function unparse(query: XNode, isNested = false): string {
  const note = (name: string): string | undefined => query.attributeValue("", name);
  const local = localOf(query.name);
  const joiner = DEFAULT_GRAMMAR.joiners.find(({ kind }) => local === `${kind}-query`);
  const needsGroup =
    isNested && joiner && note("qtextjoin") === undefined && note("qtextconst") === undefined;
  const [open = "", close = ""] = (note("qtextgroup") ?? (needsGroup ? "( )" : "")).split(" ");
  const parts = (): string[] =>
    childElements(query)
      .flatMap((child) =>
        /^(?:positive|negative|matching-query|boosting-query)$/.test(localOf(child.name))
          ? childElements(child)
          : child,
      )
      .filter(
        (child) =>
          localOf(child.name).endsWith("-query") || child.attributeValue("", "qtextconst") !== undefined,
      )
      .map((child) => unparse(child, true));
  const symbol =
    note("qtextjoin") ?? (local === "near-query" ? `NEAR/${note("distance") ?? 10}` : joiner?.symbol);
  const text = (): string => {
    if (symbol !== undefined) return parts().join(symbol === "" ? " " : ` ${symbol} `);
    if (local === "not-query") return (note("qtextpre") ?? "-") + parts().join(" ");
    const words = childElements(query).filter((child) => localOf(child.name) === "text");
    if (local === "word-query" && words.length === 1) return asTerm(words[0].stringValue());
    throw invalid(`search:unparse cannot write a ${local} that was not parsed as a "cts:annotated-query"`);
  };
  return open + (note("qtextconst") ?? text()) + close;
}

/** Quotes text that would not be read as one term. */
export function asTerm(text: string, quotation = '"'): string {
  return /[\s():]|^-|^(?:AND|OR|NEAR|BOOST|NOT_IN)$/.test(text) ? quotation + text + quotation : text;
}

/** The text without the terms that are written as `unwanted`, nor the operators that these leave idle. */
export function removeConstraint(text: string, unwanted: string, { dialect }: QueryOptions): string {
  const target = parseQueryText(unwanted, dialect);
  const isUnwanted = (syntax: Syntax): boolean => target !== undefined && keyOf(syntax) === keyOf(target);
  const rest = (syntax: Syntax): { text: string; isJoined?: boolean } | undefined => {
    if (isUnwanted(syntax)) return undefined;
    if (syntax.kind === "joined") {
      const kept = syntax.operands.flatMap((operand) => rest(operand) ?? []);
      const between = syntax.symbol === "" ? " " : ` ${syntax.symbol} `;
      return kept.length < 2
        ? kept.at(0)
        : { text: kept.map((each) => each.text).join(between), isJoined: true };
    }
    if (syntax.kind !== "group" && syntax.kind !== "not") return { text: syntax.source };
    const inner = rest(syntax.inner);
    if (syntax.kind === "group")
      return inner?.isJoined ? { text: syntax.open + inner.text + syntax.close } : inner;
    return (
      inner && {
        text:
          syntax.source.slice(0, syntax.source.indexOf(syntax.inner.source, syntax.symbol.length)) +
          inner.text,
      }
    );
  };
  const syntax = parseQueryText(text, dialect);
  return (syntax && rest(syntax)?.text) ?? "";
}

/** Alike for terms that differ only in quotes and spaces. */
function keyOf(syntax: Syntax): string {
  if (syntax.kind === "tagged") return `${syntax.tag} ${syntax.comparer.symbol} ${keyOf(syntax.value)}`;
  return syntax.kind === "term" ? `"${syntax.text}` : syntax.source;
}
