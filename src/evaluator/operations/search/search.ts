import { parseDocument } from "../../../formats/parse.ts";
import { serializeNode } from "../../../formats/serialize/node.ts";
import { reportOf } from "../../../functions/search-api/check-options.ts";
import type { CombinedQuery } from "../../../functions/search-api/combined.ts";
import { QBE_NAMESPACE } from "../../../functions/search-api/example.ts";
import { extractedDocument } from "../../../functions/search-api/extract.ts";
import { nodeOf } from "../../../functions/search-api/matches.ts";
import { translateExample } from "../../../functions/search-api/qbe.ts";
import { PagedSearch, type Paging } from "../../../functions/search-api/response.ts";
import { responseAsJson } from "../../../functions/search-api/response-json.ts";
import { responseAsTag } from "../../../functions/search-api/response-xml.ts";
import { leaf, Tag, tagToXml } from "../../../functions/search-api/tag.ts";
import { type Json, jsonDocument, tagToJson } from "../../../functions/search-api/tag-json.ts";
import { EVERYTHING, type Query } from "../../../index/query.ts";
import { inCollections, inDirectories } from "../../../index/scopes.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { type Content, represent, TYPES } from "../documents/content.ts";
import { DocumentParts } from "../documents/parts.ts";
import type { ReadOptions, TransformCall } from "../documents/settings.ts";
import { applyTransform } from "../extensions/transforms.ts";
import type { Operation, OperationContext } from "../operation.ts";
import { answer, askedBy, contentIn, readBodies } from "./request.ts";
import type { QueryInput } from "./settings.ts";

interface SearchInput extends QueryInput, Paging {
  readonly views: readonly string[];
  readonly transform?: TransformCall;
  /** Present if the documents themselves are wanted. */
  readonly read?: ReadOptions;
  /** What each result's href ends with. */
  readonly linkSuffix: string;
}

const returning = (results: boolean, facets: boolean): (Tag | undefined)[] => [
  leaf("return-results", results),
  leaf("return-facets", facets),
];

/** The options that each view stands for. */
const VIEWS: Readonly<Record<string, readonly (Tag | undefined)[] | undefined>> = {
  results: returning(true, false),
  facets: returning(false, true),
  metadata: returning(false, false),
  none: returning(false, false),
  uris: [...returning(true, false), new Tag("transform-results", [], { apply: "empty-snippet" })],
};

export const search: Operation<SearchInput, void> = {
  updates: false,
  run(input, operation) {
    const { context } = operation;
    const combined = readBodies(input.bodies, context);
    const instead = combined.example && aboutExample(combined.example, input);
    if (instead) return answer(instead, operation);

    const view = input.views.find((each) => each !== "validate");
    const { criteria, options } = askedBy(input, context, VIEWS[view ?? "all"], combined);
    const found = new PagedSearch(criteria, options, input);
    const summary = (): Content => {
      const response = found.respond(
        (uri) => `/v1/documents?uri=${encodeURIComponent(uri)}${input.linkSuffix}`,
      );
      return contentIn(input.format, {
        xml: () => responseAsTag(response),
        json: () => responseAsJson(response),
      });
    };
    if (!input.read) return answer(summary(), operation, input.transform);
    const first = view === undefined || view === "none" ? undefined : summary();
    writeDocuments(
      found,
      input.read,
      first && input.transform ? applyTransform(input.transform, first, operation) : first,
      operation,
    );
  },
};

function writeDocuments(
  found: PagedSearch,
  read: ReadOptions,
  summary: Content | undefined,
  operation: OperationContext,
): void {
  const { response } = operation;
  const { hits } = found;
  response.setHeader("vnd.marklogic.start", String(found.start));
  response.setHeader("vnd.marklogic.pageLength", String(found.length));
  response.setHeader("vnd.marklogic.result-estimate", String(found.matches.total));
  const parts = new DocumentParts(read, operation);
  if (summary)
    parts.write(
      { "Content-Type": summary.type, "Content-Disposition": "inline" },
      ...represent(summary).pieces,
    );
  const extraction = read.categories.content
    ? found.resolved.options.tag.first("extract-document-data")
    : undefined;
  for (const hit of hits)
    parts.document(hit.document, extraction ? extractedDocument(nodeOf(hit), extraction) : hit.part);
  parts.end();
}

/** What is answered in place of results: whether the example is valid, or its structured query. */
function aboutExample(
  { qbe, isJson }: NonNullable<CombinedQuery["example"]>,
  { views, format }: SearchInput,
): Content | undefined {
  const validates =
    views.includes("validate") ||
    qbe.children.some(({ name, value }) => name === "$validate" && value?.text === "true");
  try {
    const { query, options } = translateExample(qbe, isJson);
    if (views.includes("structured")) {
      const json = (): Json => ({ search: { query: tagToJson(query), options: tagToJson(options) ?? {} } });
      return contentIn(format, { xml: () => new Tag("search", [query, options]), json });
    }
    return views.length === 1 && views[0] === "validate" ? verdict(format) : undefined;
  } catch (error) {
    if (validates && error instanceof CoppiceError) return verdict(format, error);
    throw error;
  }
}

function verdict(format: QueryInput["format"], error?: CoppiceError): Content {
  const name = error ? "invalid-query" : "valid-query";
  const report = error && { id: error.code, _value: error.message };
  if (format === "json")
    return { node: jsonDocument({ [name]: report ? { report } : null }), type: TYPES.json };
  const inside = error ? serializeNode(tagToXml(reportOf(error))) : "";
  return {
    node: parseDocument(`<q:${name} xmlns:q="${QBE_NAMESPACE}">${inside}</q:${name}>`, "xml"),
    type: TYPES.xml,
  };
}

/** With neither collections nor a directory, every document goes. */
export const deleteMatches: Operation<Pick<QueryInput, "collections" | "directory">, void> = {
  updates: true,
  run({ collections, directory }, { transaction }) {
    const queries: Query[] = [
      collections.length > 0 ? inCollections(collections) : EVERYTHING,
      directory === undefined ? EVERYTHING : inDirectories([directory], "infinity"),
    ];
    transaction.deleteAll({ kind: "and", queries });
  },
};
