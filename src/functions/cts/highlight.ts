import { stringOf } from "../../model/atomize.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Callable, Sequence } from "../../model/item.ts";
import { applyEdits } from "../../model/nodes/apply-edits.ts";
import { TreeEdits } from "../../model/nodes/edits.ts";
import { DOCUMENT, isJsonContainer, TEXT } from "../../model/nodes/kinds.ts";
import { NO_NAME, NO_PREFIX } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { matchingText, type Stretch } from "../../search/highlight.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { NodeWriter } from "../../xquery/runtime/node-writer.ts";
import { buildNode } from "../../model/nodes/build.ts";
import { matcherFor } from "./searching.ts";

const ACTIONS = ["continue", "skip", "break"];

interface Replacement extends Stretch {
  readonly items: Sequence;
}

export const highlightFunctions = [
  builtin({
    signature: "cts:highlight($node as node(), $query as cts:query, $expr as item()) as node()",
    javascript: false,
    effects: ["reads-database", "non-deterministic"],
    doc: "Copies the node, with the expression's value in place of each match. It can use the variables cts:text, cts:node, cts:queries, cts:start and cts:action.",
    run: (context, node: XNode, query: CtsQuery, visit: Callable) =>
      replaced(context, node, visitMatches(context, node, query, visit)),
  }),
  builtin({
    signature: "cts:walk($node as node(), $query as cts:query, $expr as item()) as item()*",
    javascript: false,
    effects: ["reads-database", "non-deterministic"],
    doc: "Evaluates the expression for each match in the node, with the same variables as cts:highlight.",
    run: (context, node: XNode, query: CtsQuery, visit: Callable) =>
      visitMatches(context, node, query, visit).flatMap(({ items }) => items),
  }),
];

/** `visit` returns its value and then an action: "skip" passes over the rest of the text node, and "break" over all. */
function visitMatches(context: CallContext, node: XNode, query: CtsQuery, visit: Callable): Replacement[] {
  const { table } = node;
  const replacements: Replacement[] = [];
  let skipped = -1;
  let place = { row: -1, at: 0, characters: 0 };
  for (const stretch of matchingText(node, matcherFor(context, query))) {
    const { row, start, end, queries } = stretch;
    if (row === skipped) continue;
    if (row !== place.row) place = { row, at: table.offsets[row], characters: 0 };
    const passed = table.bytes.subarray(place.at, start).filter((byte) => byte >> 6 !== 0b10).length;
    place = { row, at: start, characters: place.characters + passed };

    const text = table.bytes.toString("utf8", start, end);
    const result = visit.call([text], [new XNode(table, row)], queries, [place.characters + 1], ["continue"]);
    const action = stringOf(result.at(-1) ?? "");
    if (!ACTIONS.includes(action)) {
      throw new CoppiceError(
        "XDMP-ARG",
        `$cts:action is one of ${ACTIONS.join(", ")}, not ${JSON.stringify(action)}`,
      );
    }
    replacements.push({ ...stretch, items: result.slice(0, -1) });
    if (action === "break") break;
    if (action === "skip") skipped = row;
  }
  return replacements;
}

function replaced(context: CallContext, node: XNode, replacements: readonly Replacement[]): XNode {
  const { table } = node;
  if (replacements.length === 0) return buildNode((builder) => builder.copy(table, node.row));
  if (node.kind === TEXT) {
    const content = contentOf(context, node, replacements);
    return content.children().length === 1 ? content.children()[0] : content;
  }
  const edits = new TreeEdits(table, node.row);
  for (let first = 0, end = 0; first < replacements.length; first = end) {
    const { row } = replacements[first];
    while (replacements.at(end)?.row === row) end++;
    const content = contentOf(context, new XNode(table, row), replacements.slice(first, end));
    // A JSON string can hold no markup.
    const nodes = isJsonContainer(table.kind(table.parent(row)))
      ? [buildNode((builder) => builder.leaf(TEXT, NO_NAME, content.stringValue()))]
      : content.children();
    edits.add({ kind: "replace", row, nodes });
  }
  return buildNode((builder) => applyEdits(edits, builder));
}

/** A document node that holds what one text node becomes. */
function contentOf(context: CallContext, { table, row }: XNode, replacements: readonly Replacement[]): XNode {
  const writer = new NodeWriter();
  writer.start(DOCUMENT, NO_NAME, NO_PREFIX);
  let at = table.offsets[row];
  for (const { start, end, items } of replacements) {
    writer.addText(table.bytes.toString("utf8", at, start));
    for (const item of items) writer.addItem(item, context);
    at = end;
  }
  writer.addText(table.bytes.toString("utf8", at, table.offsets[row + 1]));
  writer.end();
  return new XNode(writer.table, 0);
}
