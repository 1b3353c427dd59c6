import { stringOf } from "../../model/atomize.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { buildNode } from "../../model/nodes/build.ts";
import { TEXT } from "../../model/nodes/kinds.ts";
import { NO_NAME } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { describeQuery } from "../../search/describe.ts";
import { matchesNode } from "../../search/scopes.ts";
import type { Search } from "../../search/search.ts";
import { termsOf } from "../../search/term-queries.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { transactionOf } from "../database-access.ts";
import { inForests } from "../forests.ts";
import { EVERY_DOCUMENT, matcherFor, pathOf, Results, searchFor, searchOf } from "./searching.ts";

const QUERY_NAMESPACE = "http://marklogic.com/cts/query";
const SETTINGS = "$options as item()*, $quality-weight as xs:double?";

type Given = [query: CtsQuery | undefined, options?: Sequence, qualityWeight?: number, forests?: Sequence];

const searchIn = (
  context: CallContext,
  path: Parameters<typeof searchFor>[1],
  ...[query, options, weight, forests]: Given
): ReturnType<typeof searchFor> =>
  searchFor(context, path, inForests(context, query, forests), options, weight);
const searchPath = (context: CallContext, path: Sequence, ...given: Given): Results =>
  new Results(searchIn(context, pathOf(path), ...given));
const searchDocuments = (context: CallContext, ...given: Given): Results =>
  new Results(searchIn(context, EVERY_DOCUMENT, ...given));

export const searchFunctions = [
  builtin({
    signature: `cts:search($path as item()*, $query as cts:query?, ${SETTINGS}, $forests as item()*) as node()*`,
    optional: 3,
    javascript: false,
    effects: ["reads-database"],
    doc: "Returns the nodes of a path that match the query, the most relevant first. The path is written in place.",
    stream: searchPath,
    run: (context, path: Sequence, ...given: Given) => [...searchPath(context, path, ...given)],
  }),
  builtin({
    signature: `cts:search($query as cts:query?, ${SETTINGS}, $forests as item()*) as node()*`,
    optional: 3,
    javascript: "only",
    effects: ["reads-database"],
    doc: "Returns the documents that match the query, the most relevant first.",
    stream: searchDocuments,
    run: (context, ...given: Given) => [...searchDocuments(context, ...given)],
  }),
  builtin({
    signature: "cts:contains($nodes as item()*, $query as cts:query) as xs:boolean",
    effects: ["reads-database"],
    doc: "Returns whether any of the nodes or strings matches the query.",
    run: (context, items: Sequence, query: CtsQuery) => {
      const matcher = matcherFor(context, query);
      return items.some((item) => matchesNode(matcher, asNode(item)));
    },
  }),
  builtin({
    signature: `cts:estimate($query as cts:query?, ${SETTINGS}, $forests as item()*, $maximum as xs:double?) as xs:integer`,
    optional: 4,
    effects: ["reads-database"],
    doc: "Counts the documents that match the query, up to the maximum.",
    run: (
      context,
      query?: CtsQuery,
      options?: Sequence,
      _weight?: number,
      forests?: Sequence,
      maximum?: number,
    ) =>
      searchFor(context, EVERY_DOCUMENT, inForests(context, query, forests), options).countDocuments(maximum),
  }),
  builtin({
    signature: `cts:exists($query as cts:query?, ${SETTINGS}, $forests as item()*) as xs:boolean`,
    optional: 3,
    effects: ["reads-database"],
    doc: "Returns whether any document matches the query.",
    run: (context, ...given: Given) => searchIn(context, EVERY_DOCUMENT, ...given).countDocuments(1) > 0,
  }),
  builtin({
    signature: "xdmp:estimate($path as item()*, $maximum as xs:double?) as xs:integer",
    optional: 1,
    javascript: false,
    effects: ["reads-database"],
    doc: "Counts the documents in which a path or a call of cts:search finds anything, up to the maximum.",
    run: (context, path: Sequence, maximum?: number) => searchOf(context, path).countDocuments(maximum),
  }),
  builtin({
    signature: "xdmp:exists($path as item()*) as xs:boolean",
    javascript: false,
    effects: ["reads-database"],
    doc: "Returns whether a path or a call of cts:search finds anything.",
    run: (context, path: Sequence) => searchOf(context, path).countDocuments(1) > 0,
  }),
  builtin({
    signature: "xdmp:plan($path as item()*) as element()",
    javascript: false,
    effects: ["reads-database", "non-deterministic"],
    doc: "Shows what a path or a call of cts:search asks of the indexes, and how many documents they leave.",
    run: (context, path: Sequence) => planOf(searchOf(context, path)),
  }),
  builtin({
    signature: `cts:plan($query as cts:query?, ${SETTINGS}) as element()`,
    optional: 2,
    effects: ["reads-database", "non-deterministic"],
    doc: "Shows what the query asks of the indexes, and how many documents they leave.",
    run: (context, ...given: Given) => planOf(searchIn(context, EVERY_DOCUMENT, ...given)),
  }),
  builtin({
    signature: "cts:doc($uri as xs:string?) as document-node()?",
    javascript: "only",
    effects: ["reads-database"],
    doc: "Returns the document at the URI.",
    run: (context, uri?: string) => (uri === undefined ? undefined : transactionOf(context).doc(uri)),
  }),
];

function asNode(item: Item): XNode {
  return isNode(item) ? item : buildNode((builder) => builder.leaf(TEXT, NO_NAME, stringOf(item)));
}

export function planOf({ index, candidateCount }: Search): XNode {
  const parts: Outline[] = [
    ["partial-plan", termsOf(index).map((term) => ["term-query", [["key", String(term)]]])],
    ["final-plan", describeQuery(index) ?? "every document"],
    ["result", [], { estimate: candidateCount }],
  ];
  return elementOf(["query-plan", parts], QUERY_NAMESPACE, "qry");
}
