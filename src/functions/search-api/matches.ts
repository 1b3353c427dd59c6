// The documents that a request finds: their number, a page of them, and the set that facets count.
import type { StoredDocument } from "../../database/stored-block.ts";
import { countBits, hasBit } from "../../index/bitmap.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import type { Item } from "../../model/item.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { quote } from "../../model/types/describe.ts";
import { Order, type OrderKey } from "../../search/options.ts";
import { firstCandidates, orderedNodes } from "../../search/ordering.ts";
import type { Candidate, Finding, Search } from "../../search/search.ts";
import { EVERY_DOCUMENT, searchFor } from "../cts/searching.ts";
import { type Chosen, matchingDocuments } from "../lexicons/documents.ts";
import { allOf } from "./combine.ts";
import { type QueryOptions, supported } from "./options.ts";
import { searchablePath } from "./paths.ts";
import { structuredFromText } from "./string-query.ts";
import { queriesIn } from "./structured.ts";
import { type Content, invalid, Tag, unsupported } from "./tag.ts";
import { inScope, referenceOf } from "./targets.ts";

/** What is asked for. All of it must match. */
export interface Criteria {
  readonly texts?: readonly string[];
  /** Structured and cts queries. */
  readonly queries?: readonly Content[];
  /** These narrow the search, but are not reported as part of its query. */
  readonly limits?: readonly CtsQuery[];
}

export interface Resolved {
  /** With the states that the criteria choose. */
  readonly options: QueryOptions;
  readonly states: readonly Tag[];
  /** The criteria's own query, whose matches are highlighted. */
  readonly asked: CtsQuery;
  /** With the limits and the additional queries. */
  readonly query: CtsQuery;
}

export function resolve({ texts = [], queries = [], limits = [] }: Criteria, given: QueryOptions): Resolved {
  const structured = supported(new Tag("query", [...structuredFromText(texts, given), ...queries]));
  const states = structured.descendants("operator-state");
  const options = given.inStates(states);
  const asked = structured.content.length === 0 ? emptyQuery(options) : allOf(queriesIn(structured, options));
  const additional = options.tag.all("additional-query").flatMap((tag) => queriesIn(tag, options));
  return { options, states, asked, query: allOf([inScope(options.tag, asked), ...additional, ...limits]) };
}

function emptyQuery({ tag }: QueryOptions): CtsQuery {
  const rule = tag.first("term")?.first("empty")?.get("apply") ?? "all-results";
  if (rule !== "all-results" && rule !== "no-results")
    throw unsupported(`an empty that applies ${quote(rule)}`);
  return new CtsQuery(rule === "all-results" ? "and" : "or", [[]]);
}

/** One result. Its content is read only by `nodeOf`. */
export interface Hit {
  readonly document: StoredDocument;
  readonly stand: number;
  readonly score: number;
  /** Absent where the result is the whole document. */
  readonly part?: XNode;
}

export class Matches {
  readonly search: Search;
  private readonly hasPath: boolean;
  private chosen: Chosen | undefined;

  constructor({ options, query }: Resolved) {
    const { context, tag } = options;
    const expression = tag.first("searchable-expression");
    const path = expression ? searchablePath(context, expression) : EVERY_DOCUMENT;
    const settings: Item[] = [
      ...tag.texts("search-option"),
      ...tag.all("sort-order").map((order) => orderOf(options, order)),
    ];
    this.hasPath = path.select !== undefined;
    this.search = searchFor(context, path, query, settings, tag.number("quality-weight"));
  }

  /** Found once for the total, the page and every facet. */
  get documents(): Chosen {
    return (this.chosen ??= matchingDocuments(this.search));
  }

  get total(): number {
    if (this.hasPath && !this.search.options.onePerDocument) return this.search.countNodes();
    return this.documents.reduce((sum, bitmap) => sum + (bitmap ? countBits(bitmap) : 0), 0);
  }

  /** `start` counts from 1. */
  page(start: number, length: number): Hit[] {
    if (length === 0) return [];
    const end = start - 1 + length;
    if (this.hasPath) {
      const parts: XNode[] = [];
      for (const node of orderedNodes(this.search)) if (parts.push(node) === end) break;
      return parts
        .slice(start - 1)
        .map((part) => ({ ...this.hitOf((part.table.origin as Finding).candidate), part }));
    }
    const { documents } = this;
    const matches = ({ among, number }: Candidate): boolean => {
      const bitmap = documents[among.index];
      return bitmap !== undefined && hasBit(bitmap, number);
    };
    return firstCandidates(this.search, end, matches)
      .slice(start - 1)
      .map((candidate) => this.hitOf(candidate));
  }

  private hitOf(candidate: Candidate): Hit {
    return {
      document: this.search.documentOf(candidate),
      stand: candidate.among.index,
      score: this.search.scoreOf(candidate),
    };
  }
}

export function nodeOf({ document, part }: Hit): XNode {
  return part ?? document.node();
}

const ORDER_KEYS: Readonly<Record<string, OrderKey>> = {
  score: "score",
  "confidence-order": "confidence",
  "fitness-order": "fitness",
  "quality-order": "quality",
  "document-order": "document",
};

function orderOf({ context }: QueryOptions, order: Tag): Order {
  if (order.first("unordered")) return new Order();
  const own = order.first(...Object.keys(ORDER_KEYS))?.name;
  const key = own === undefined ? referenceOf(context, order) : ORDER_KEYS[own];
  const direction =
    order.get("direction") ?? (own === undefined || key === "document" ? "ascending" : "descending");
  if (direction === "ascending" || direction === "descending")
    return new Order(key, direction === "descending");
  throw invalid(`The direction of a sort-order is "ascending" or "descending", not ${quote(direction)}`);
}
