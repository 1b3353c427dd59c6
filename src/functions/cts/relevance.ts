import type { Reference } from "../../search/reference.ts";
import { Float } from "../../model/atomic/numbers.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { requireListedOptions } from "../../model/options.ts";
import { Order, type OrderKey } from "../../search/options.ts";
import { Finding } from "../../search/search.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { metadataOfNode } from "../database-access.ts";

/** The score that has a confidence of one half. */
const MIDDLING_SCORE = 4096;

export const relevanceFunctions = [
  builtin({
    signature: "cts:score($node as node()) as xs:integer",
    focus: ".",
    effects: ["reads-database"],
    doc: "Returns the relevance of a node that cts:search found, or 0 for any other node.",
    run: (_, node: XNode) => scoreOf(node),
  }),
  builtin({
    signature: "cts:quality($node as node()) as xs:integer",
    focus: ".",
    effects: ["reads-database"],
    doc: "Returns the quality of the node's document.",
    run: qualityOf,
  }),
  ...["confidence", "fitness"].map((name) =>
    builtin({
      signature: `cts:${name}($node as node()) as xs:float`,
      focus: ".",
      effects: ["reads-database"],
      doc: "Returns the node's score, without its quality, on a scale from 0 to 1.",
      run: (context, node: XNode) => {
        const weight = findingOf(node)?.search.options.qualityWeight ?? 0;
        return confidenceOf(scoreOf(node), weight * qualityOf(context, node));
      },
    }),
  ),
  builtin({
    signature: "cts:remainder($node as node()) as xs:integer",
    focus: ".",
    effects: ["reads-database"],
    doc: "Estimates how many documents the search that found the node had left, counting the node's own.",
    run: (_, node: XNode) => {
      const finding = findingOf(node);
      return finding ? finding.search.candidateCount - finding.rank : 0;
    },
  }),
  ...(["score", "fitness", "confidence", "quality", "document"] as const).map((key) =>
    builtin({
      signature: `cts:${key}-order($options as xs:string*) as cts:order`,
      optional: 1,
      effects: [],
      doc: `Orders a search by ${key === "document" ? "document order" : key}, "ascending" or "descending".`,
      run: (_, options: readonly string[] = []) => orderBy(key, options, key !== "document"),
    }),
  ),
  builtin({
    signature: "cts:index-order($index as cts:reference, $options as xs:string*) as cts:order",
    optional: 1,
    effects: [],
    doc: 'Orders a search by the values of a range index or by URI, "ascending" or "descending".',
    run: (_, index: Reference, options: readonly string[] = []) => orderBy(index, options, false),
  }),
  builtin({
    signature: "cts:unordered() as cts:order",
    effects: [],
    doc: "Lets a search give its nodes in whatever order is quickest.",
    run: () => new Order(),
  }),
];

export function confidenceOf(score: number, fromQuality: number): Float {
  const own = Math.max(0, score - fromQuality);
  return new Float(own / (own + MIDDLING_SCORE));
}

function findingOf({ table }: XNode): Finding | undefined {
  return table.origin instanceof Finding ? table.origin : undefined;
}

function scoreOf(node: XNode): number {
  const finding = findingOf(node);
  return finding ? finding.search.scoreOf(finding.candidate) : 0;
}

function qualityOf(context: CallContext, node: XNode): number {
  return metadataOfNode(context, node)?.quality ?? 0;
}

function orderBy(key: OrderKey, options: readonly string[], descending: boolean): Order {
  requireListedOptions("An order", options, /^(?:a|de)scending$/);
  return new Order(key, options.length > 0 ? options.includes("descending") : descending);
}
