// The parts of a result that extract-document-data and extract-metadata ask for.
import { lastAtMost } from "../../index/sorted.ts";
import { buildDocumentNode, buildNode } from "../../model/nodes/build.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import { ARRAY, ATTRIBUTE, ELEMENT, isAttached, OBJECT } from "../../model/nodes/kinds.ts";
import { localOf, nameId, NO_NAME } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { quote } from "../../model/types/describe.ts";
import { transactionOf } from "../database-access.ts";
import { itemOf } from "../lexicons/frequency.ts";
import { lexiconOf } from "../lexicons/lexicon.ts";
import { readablePath } from "../xdmp/nodes.ts";
import { type Hit, nodeOf } from "./matches.ts";
import { definitionOf, type QueryOptions } from "./options.ts";
import { pathMatcher } from "./paths.ts";
import { type Json, jsonDocument } from "./tag-json.ts";
import { appendTag, type Content, contentOf, invalid, Tag } from "./tag.ts";
import { referenceOf } from "./targets.ts";

const SELECTIONS = ["include", "include-with-ancestors", "exclude", "all"];

export interface Extract {
  readonly isJson: boolean;
  /** The selected nodes themselves, rather than one copy of the result with more or less in it. */
  readonly isList: boolean;
  readonly nodes: readonly XNode[];
}

export function selectionOf(setting: Tag): string {
  const selected = setting.get("selected") ?? "include";
  if (SELECTIONS.includes(selected)) return selected;
  throw invalid(`extract-document-data selects one of ${SELECTIONS.join(", ")}, not ${quote(selected)}`);
}

export function extractFrom(node: XNode, setting: Tag): Extract {
  const { table } = node;
  const content = contentOf(node);
  const isJson = contentOf(node.root()).kind >= OBJECT;
  const selected = selectionOf(setting);
  if (selected === "all") return { isJson, isList: false, nodes: [content] };

  const found = setting.all("extract-path").flatMap((path) => [...pathMatcher(path)(table, node.row)]);
  const rows = [...new Set(found.map((row) => (row === node.row ? content.row : row)))].sort((a, b) => a - b);
  if (selected === "include")
    return { isJson, isList: true, nodes: rows.map((row) => new XNode(table, row)) };
  const keeps = selected === "exclude" ? !rows.includes(content.row) : rows.length > 0;
  const copy = (): XNode =>
    buildNode((builder) => appendPruned(builder, content, rows, selected === "exclude"));
  return { isJson, isList: false, nodes: keeps ? [copy()] : [] };
}

/** Copies a node without the selected rows, or with only them and their ancestors. */
function appendPruned(builder: TreeBuilder, top: XNode, rows: readonly number[], excludes: boolean): void {
  const { table } = top;
  const selected = new Set(rows);
  const append = (row: number): void => {
    const kind = table.kind(row);
    if (rows[lastAtMost(rows, table.end(row) - 1)] > row && !selected.has(row)) {
      builder.open(kind, table.name(row), table.prefix(row));
      for (let child = row + 1; child < table.end(row); child = table.end(child)) append(child);
      builder.close();
    } else if (selected.has(row) ? !excludes : excludes || isAttached(kind)) {
      builder.copyRows(table, row, table.end(row));
    }
  };
  append(top.row);
}

/** In a list, a JSON value comes with its property's name. */
export function extractAsJson({ isJson, isList, nodes }: Extract): Json[] {
  return nodes.map((node) =>
    isJson && isList && node.name !== NO_NAME ? { [localOf(node.name)]: node } : node,
  );
}

export function extractAsXml({ nodes }: Extract): Content[] {
  return nodes.map((node) =>
    node.kind === ATTRIBUTE
      ? new Tag("attribute", [], { [localOf(node.name)]: node.stringValue() })
      : node.kind === ELEMENT
        ? node
        : node.stringValue(),
  );
}

/** What stands for a result when whole nodes are asked for. Text and binaries have nothing to extract from. */
export function extractedDocument(node: XNode, setting: Tag): XNode {
  const { kind } = contentOf(node);
  if (kind !== ELEMENT && kind !== OBJECT && kind !== ARRAY) return node;
  const extract = extractFrom(node, setting);
  const { isJson, isList, nodes } = extract;
  const context = readablePath(node, true);
  const name = nodes.length === 0 ? "extracted-none" : "extracted";
  const isWhole = !isList && nodes.length > 0;
  if (isJson)
    return jsonDocument(
      isWhole ? nodes[0] : { context, [name]: nodes.length === 0 ? null : extractAsJson(extract) },
    );
  return buildDocumentNode((builder) => {
    if (isWhole) builder.copy(nodes[0].table, nodes[0].row);
    else appendTag(builder, new Tag(name, extractAsXml(extract), { context }));
  });
}

export interface Metadatum {
  readonly type: "element" | "attribute" | "json-property" | "constraint";
  readonly name: string;
  readonly value: string;
  readonly node?: XNode;
}

export function metadataOf(hit: Hit, setting: Tag, options: QueryOptions): Metadatum[] {
  return setting.tags.flatMap((wanted): Metadatum[] => {
    if (wanted.name === "constraint-value") return constraintValues(hit, wanted.require("ref"), options);
    const type =
      wanted.name !== "qname" ? "json-property" : wanted.get("attr-name") ? "attribute" : "element";
    return namedNodes(nodeOf(hit), wanted).map((node) => ({
      type,
      name: localOf(node.name),
      value: node.stringValue(),
      node,
    }));
  });
}

function namedNodes({ table, row: top }: XNode, wanted: Tag): XNode[] {
  const isXml = wanted.name === "qname";
  const name = isXml
    ? nameId(wanted.get("elem-ns") ?? "", wanted.require("elem-name"))
    : nameId("", wanted.text.trim());
  const attribute = wanted.get("attr-name");
  const rows: number[] = [];
  for (let row = top; row < table.end(top); row++) {
    const kind = table.kind(row);
    if (table.name(row) !== name || isAttached(kind) || kind === ARRAY || (kind === ELEMENT) !== isXml)
      continue;
    rows.push(attribute ? table.attribute(row, nameId(wanted.get("attr-ns") ?? "", attribute)) : row);
  }
  return rows.filter((row) => row >= 0).map((row) => new XNode(table, row));
}

function constraintValues({ document, stand }: Hit, name: string, options: QueryOptions): Metadatum[] {
  const { context } = options;
  const definition = definitionOf(options.constraint(name));
  const prefix = definition.get("prefix") ?? "";
  return lexiconOf(transactionOf(context).snapshot, referenceOf(context, definition))
    .entriesOf(stand, document.number)
    .map(({ value }) => String(itemOf(value)))
    .filter((value) => value.startsWith(prefix))
    .map((value) => ({ type: "constraint", name, value: value.slice(prefix.length) }));
}
