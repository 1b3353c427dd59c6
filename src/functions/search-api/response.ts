// Runs a search, and gathers what its options ask to be told.
import { mimetypeOf } from "../../formats/mimetypes.ts";
import { formatOf } from "../../formats/node-format.ts";
import type { CtsQuery } from "../../model/cts/query.ts";
import type { Sequence } from "../../model/item.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { stringLiteral } from "../../model/string-literal.ts";
import { quote } from "../../model/types/describe.ts";
import type { Matcher } from "../../search/matcher.ts";
import { confidenceOf } from "../cts/relevance.ts";
import { planOf } from "../cts/search.ts";
import { matcherFor } from "../cts/searching.ts";
import { transactionOf } from "../database-access.ts";
import { readablePath } from "../xdmp/nodes.ts";
import { type Extract, extractFrom, metadataOf, type Metadatum, selectionOf } from "./extract.ts";
import { facetsOf } from "./facets.ts";
import { type Criteria, type Hit, Matches, nodeOf, resolve, type Resolved } from "./matches.ts";
import type { QueryOptions } from "./options.ts";
import { preferredNames, snippetOf } from "./snippets.ts";
import { Stopwatch } from "./stopwatch.ts";
import { queryElement } from "./structured.ts";
import { contentOf, invalid, Tag, tagToXml, unsupported } from "./tag.ts";

export interface Paging {
  /** From 1. */
  readonly start?: number;
  readonly length?: number;
}

export interface Result {
  readonly attributes: Readonly<Record<string, string | number>>;
  /** Ours is a tag. A raw result, or what the application's function returned, is items. */
  readonly snippet: Tag | Sequence;
  /** What the result-decorator returned. */
  readonly decorations: Sequence;
  readonly extract?: Extract;
  readonly metadata?: readonly Metadatum[];
}

export interface SearchResponse {
  readonly attributes: Readonly<Record<string, string | number | undefined>>;
  readonly results?: readonly Result[];
  readonly facets?: readonly Tag[];
  readonly qtexts: readonly string[];
  readonly query?: CtsQuery;
  readonly constraints: readonly Tag[];
  readonly plan?: XNode;
  readonly report?: Tag;
  readonly metrics?: Tag;
}

/** A search and one page of it. */
export class PagedSearch {
  readonly resolved: Resolved;
  readonly matches: Matches;
  readonly start: number;
  readonly length: number;
  private readonly criteria: Criteria;
  private readonly watch = new Stopwatch();
  private page: Hit[] | undefined;

  constructor(criteria: Criteria, options: QueryOptions, { start = 1, length }: Paging) {
    this.criteria = criteria;
    this.resolved = resolve(criteria, options);
    this.matches = new Matches(this.resolved);
    this.start = Math.max(1, start);
    this.length = length ?? this.resolved.options.tag.number("page-length") ?? 10;
    if (!Number.isInteger(this.length) || this.length < 0)
      throw invalid(`A page cannot have the length ${this.length}`);
  }

  get hits(): Hit[] {
    return (this.page ??= this.matches.page(this.start, this.length));
  }

  /** `link` gives the href of a document, where it has one. */
  respond(link?: (uri: string) => string): SearchResponse {
    const { resolved, matches, watch } = this;
    const { tag } = resolved.options;
    const returns = (what: string, absent = false): boolean => tag.flag(`return-${what}`, absent);
    const [total, hits] = watch.time(
      "query",
      () => [matches.total, returns("results", true) ? this.hits : undefined] as const,
    );
    const facets = returns("facets", true) ? watch.time("facet", () => facetsOf(resolved, matches)) : [];
    const writer = new ResultWriter(resolved, link);
    const results =
      hits && watch.time("snippet", () => hits.map((hit, at) => writer.resultOf(hit, this.start + at)));
    const extraction = tag.first("extract-document-data");
    return {
      attributes: {
        "snippet-format": writer.snippetFormat,
        total,
        start: this.start,
        "page-length": this.length,
        selected: extraction && selectionOf(extraction),
      },
      results,
      facets: facets.length > 0 ? facets : undefined,
      qtexts: returns("qtext", true) ? (this.criteria.texts ?? []) : [],
      query: returns("query") ? resolved.asked : undefined,
      constraints: returns("constraints") ? tag.all("constraint") : [],
      plan: returns("plan") ? planOf(matches.search) : undefined,
      report: tag.flag("debug", false)
        ? new Tag("report", [this.asXQuery()], { id: "SEARCH-FLWOR" })
        : undefined,
      metrics: returns("metrics", true) ? watch.metrics() : undefined,
    };
  }

  private asXQuery(): string {
    const { options, query } = this.resolved;
    const path = options.tag.get("searchable-expression") ?? "fn:collection()";
    const settings = [
      ...options.tag.texts("search-option").map(stringLiteral),
      ...this.matches.search.options.orders,
    ];
    return `cts:search(${path}, ${String(query)}, (${settings.join(", ")}))[${this.start} to ${this.start + this.length - 1}]`;
  }
}

class ResultWriter {
  private readonly resolved: Resolved;
  private readonly link: ((uri: string) => string) | undefined;
  private readonly settings: Tag;
  private readonly snippet: (hit: Hit) => Tag | Sequence;

  constructor(resolved: Resolved, link?: (uri: string) => string) {
    this.resolved = resolved;
    this.link = link;
    this.settings = resolved.options.tag.first("transform-results") ?? new Tag("transform-results");
    this.snippet = this.snippeter();
  }

  get snippetFormat(): string {
    return this.settings.get("ns") ? "custom" : (this.settings.get("apply") ?? "snippet");
  }

  resultOf(hit: Hit, index: number): Result {
    const { options } = this.resolved;
    const { uri, metadata } = hit.document;
    const [decorator, extraction, wanted] = [
      "result-decorator",
      "extract-document-data",
      "extract-metadata",
    ].map((name) => options.tag.first(name));
    const fitness = confidenceOf(hit.score, (options.tag.number("quality-weight") ?? 1) * metadata.quality);
    const path = hit.part ? readablePath(hit.part, true) : `fn:doc(${stringLiteral(uri)})`;
    const isOurs = decorator === undefined || decorator.get("apply") === "href-decorator";
    return {
      attributes: {
        ...{
          index,
          uri,
          path,
          score: hit.score,
          confidence: fitness.shortest(),
          fitness: fitness.shortest(),
        },
        ...(isOurs && this.describe(hit)),
      },
      snippet: this.snippet(hit),
      decorations: isOurs ? [] : options.functionOf(decorator, 1).call([uri]),
      extract: extraction && extractFrom(nodeOf(hit), extraction),
      metadata: wanted && metadataOf(hit, wanted, options),
    };
  }

  private describe({ document }: Hit): Record<string, string> | undefined {
    if (!this.link) return undefined;
    const { mimetype } = transactionOf(this.resolved.options.context).configuration.server;
    return {
      href: this.link(document.uri),
      mimetype: mimetypeOf(document.uri, mimetype).name,
      format: formatOf(document.node()),
    };
  }

  private snippeter(): (hit: Hit) => Tag | Sequence {
    const { settings } = this;
    const { options, asked } = this.resolved;
    let matcher: Matcher | undefined;
    switch (this.snippetFormat) {
      case "snippet":
        return (hit) => snippetOf(nodeOf(hit), (matcher ??= matcherFor(options.context, asked)), settings);
      case "empty-snippet":
        return () => new Tag("snippet");
      case "raw":
        return (hit) => [contentOf(nodeOf(hit))];
      case "metadata-snippet":
        return ({ document }) =>
          propertiesSnippet(transactionOf(options.context).properties(document.uri), settings);
      case "custom": {
        const custom = options.functionOf(settings, 3);
        return (hit) => custom.call([nodeOf(hit)], [queryElement(asked)], [tagToXml(settings)]);
      }
      default:
        throw unsupported(`a transform-results that applies ${quote(this.snippetFormat)} without ns and at`);
    }
  }
}

/** The preferred properties, or all of them. */
function propertiesSnippet(properties: XNode | undefined, settings: Tag): Tag {
  const preferred = preferredNames(settings);
  const all = properties ? contentOf(properties).children() : [];
  return new Tag(
    "snippet",
    all.filter(({ kind, name }) => kind === ELEMENT && (preferred.length === 0 || preferred.includes(name))),
  );
}
