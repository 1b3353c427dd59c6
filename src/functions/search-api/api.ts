// The functions of search.xqy. Their arguments have the types that the library declares.
import { DerivedInteger } from "../../model/atomic/numbers.ts";
import { stringOf } from "../../model/atomize.ts";
import { type Atomic, isNode, type Item, type Sequence } from "../../model/item.ts";
import type { MutableMap } from "../../model/marklogic-values.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { quote } from "../../model/types/describe.ts";
import type { CallContext } from "../../xquery/context.ts";
import { matcherFor } from "../cts/searching.ts";
import { annotatedQuery, removeConstraint, statesIn, unparse, withStates } from "./annotations.ts";
import { optionErrors, reportOf } from "./check-options.ts";
import { parseBound } from "./cts-parse.ts";
import { defaultOptions } from "./default-options.ts";
import { extractedDocument } from "./extract.ts";
import { type Criteria, Matches, nodeOf, resolve } from "./matches.ts";
import { QueryOptions, supported } from "./options.ts";
import { PagedSearch } from "./response.ts";
import { responseAsTag } from "./response-xml.ts";
import { snippetOf } from "./snippets.ts";
import { structuredFromText } from "./string-query.ts";
import { queryElement, queryOf } from "./structured.ts";
import { suggest } from "./suggest.ts";
import { type Content, contentOf, invalid, isSearchElement, Tag, tagFromXml, tagToXml } from "./tag.ts";
import { valuesAsTag, valuesOf } from "./values.ts";

type Implementation = (context: CallContext, ...args: Sequence[]) => Sequence;

const strings = (items: Sequence): string[] => items.map(stringOf);
const number = (items: Sequence): number | undefined =>
  items.length === 0 ? undefined : Number(stringOf(items[0]));
const tagOf = (items: Sequence, name: string): Tag =>
  items.length === 0 ? new Tag(name) : tagFromXml(items[0] as XNode);
const optionsOf = (context: CallContext, items: Sequence): QueryOptions =>
  new QueryOptions(context, tagOf(items, "options"));

function criteriaOf(items: Sequence): Criteria {
  const queries = items.flatMap((item): Content[] => {
    const node = isNode(item) ? contentOf(item) : undefined;
    if (node && isSearchElement(node)) return [tagFromXml(node)];
    return [queryOf(item), ...(node?.kind === ELEMENT ? statesIn(node) : [])];
  });
  return { queries };
}

function paged(context: CallContext, criteria: Criteria, [options, start, length]: Sequence[]): PagedSearch {
  return new PagedSearch(criteria, optionsOf(context, options), {
    start: number(start),
    length: number(length),
  });
}

function parse(options: QueryOptions, texts: string[], output = "schema-element(cts:query)"): Item {
  if (output === "search:query") return tagToXml(new Tag("query", structuredFromText(texts, options)));
  if (output === "cts:annotated-query") return annotatedQuery(texts, options);
  const { asked, states } = resolve({ texts }, options);
  if (output === "cts:query") return asked;
  if (output === "schema-element(cts:query)") return withStates(queryElement(asked), states);
  throw invalid(`search:parse has no output ${quote(output)}`);
}

/** By the function's name. */
export const SEARCH_API: Readonly<Record<string, Implementation>> = {
  "cts:parse": (_, [text], [bindings]) => [parseBound(stringOf(text), bindings as MutableMap | undefined)],
  "search:search": (context, texts, ...rest) => [
    tagToXml(responseAsTag(paged(context, { texts: strings(texts) }, rest).respond())),
  ],
  "search:resolve": (context, query, ...rest) => [
    tagToXml(responseAsTag(paged(context, criteriaOf(query), rest).respond())),
  ],
  "search:resolve-nodes"(context, query, ...rest) {
    const search = paged(context, criteriaOf(query), rest);
    const extraction = search.resolved.options.tag.first("extract-document-data");
    return search.hits.map(nodeOf).map((node) => (extraction ? extractedDocument(node, extraction) : node));
  },
  "search:estimate": (context, query, options) => [
    new DerivedInteger(
      "xs:unsignedLong",
      new Matches(resolve(criteriaOf(query), optionsOf(context, options))).total,
    ),
  ],
  "search:parse": (context, texts, options, output) => [
    parse(optionsOf(context, options), strings(texts), strings(output).at(0)),
  ],
  "search:unparse": (_, [query]) => [unparse(query as XNode)],
  "search:remove-constraint": (context, [text], [unwanted], options) => [
    removeConstraint(stringOf(text), stringOf(unwanted), optionsOf(context, options)),
  ],
  "search:snippet": (context, [node], [query], settings) => [
    tagToXml(
      snippetOf(
        node as XNode,
        matcherFor(context, queryOf(query)),
        supported(tagOf(settings, "transform-results")),
      ),
    ),
  ],
  "search:suggest"(context, texts, options, limit, cursor, focus, query) {
    const all = strings(texts);
    const at = (number(focus) ?? 1) - 1;
    const request = { text: all.at(at) ?? "", limit: number(limit), cursor: number(cursor) };
    return suggest(
      request,
      { ...criteriaOf(query), texts: all.toSpliced(at, 1) },
      optionsOf(context, options),
    );
  },
  "search:values"(context, [name], options, query, limit, from, start, length) {
    const paging = { limit: number(limit), start: number(start), length: number(length) };
    const request = { name: stringOf(name), from: from.at(0) as Atomic | undefined, ...paging };
    return [tagToXml(valuesAsTag(valuesOf(request, criteriaOf(query), optionsOf(context, options))))];
  },
  "search:check-options": (context, options, [isStrict]) =>
    optionErrors(context, tagOf(options, "options"), isStrict === true).map((error) =>
      tagToXml(reportOf(error)),
    ),
  "search:get-default-options": () => [tagToXml(defaultOptions())],
};
