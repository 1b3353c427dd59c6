import { parseDocument } from "../../formats/parse.ts";
import { stringOf } from "../../model/atomize.ts";
import { isAttribute, isNode, type Item, type Sequence } from "../../model/item.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { type Extract, extractAsJson } from "./extract.ts";
import { attributesOfResult } from "./response-xml.ts";
import type { Result, SearchResponse } from "./response.ts";
import { type Json, type JsonRecord, tagToJson } from "./tag-json.ts";
import { type Content, isSearchElement, Tag, tagFromXml } from "./tag.ts";

const NUMERIC_TYPES = /^xs:(?:int|unsignedInt|long|unsignedLong|float|double|decimal)$/;

export function responseAsJson(response: SearchResponse): Json {
  const { attributes, results, facets, qtexts, query, constraints, plan, report, metrics } = response;
  return {
    ...attributes,
    results: results?.map(resultAsJson),
    facets:
      facets && Object.fromEntries(facets.map((facet) => [facet.get("name") ?? "", facetAsJson(facet)])),
    qtext: qtexts.length > 1 ? qtexts : qtexts.at(0),
    query,
    constraint: constraints.length > 0 ? constraints.map(tagToJson) : undefined,
    plan: plan && planAsJson(plan),
    report: report?.text,
    metrics: metrics && tagToJson(metrics),
  };
}

function planAsJson(plan: XNode): Json {
  const [steps, result] = ["final-plan", "result"].map(
    (local) => plan.children().find(({ name }) => localOf(name) === local) as XNode,
  );
  return {
    "final-plan": steps.stringValue(),
    result: { estimate: Number(result.attributeValue("", "estimate")) },
  };
}

function facetAsJson(facet: Tag): Json {
  if (facet.name === "boxes") {
    const numbers = ({ attributes }: Tag): Json =>
      Object.fromEntries(Array.from(attributes, ([key, text]) => [key, Number(text)]));
    return { boxes: facet.all("box").map(numbers) };
  }
  const type = facet.get("type");
  const facetValues = facet.all("facet-value").map((value) => {
    const number = Number(value.text);
    const isExact = NUMERIC_TYPES.test(type ?? "") && Math.abs(number) <= Number.MAX_SAFE_INTEGER;
    return {
      ...Object.fromEntries(value.attributes),
      count: value.number("count"),
      value: isExact ? number : value.text,
    };
  });
  return { type, facetValues };
}

function resultAsJson(result: Result): Json {
  const { snippet, decorations, extract, metadata } = result;
  const elements = decorations.filter(isNode).filter(({ kind }) => kind === ELEMENT);
  return {
    ...attributesOfResult(result),
    ...Object.fromEntries(elements.map((element) => [localOf(element.name), element.stringValue()])),
    ...(snippet instanceof Tag ? { matches: matchesAsJson(snippet) } : foreignSnippet(snippet)),
    metadata: metadata?.map(({ name, value, type }) => ({ [name]: value, "metadata-type": type })),
    ...(extract && extractedAsJson(extract)),
  };
}

function matchesAsJson(snippet: Tag): Json {
  const part = (each: Content): Json => (each instanceof Tag ? { [each.name]: each.text } : each);
  return snippet.content.flatMap((match): Json[] => {
    if (match instanceof XNode) return [{ [localOf(match.name)]: match.stringValue() }];
    return match instanceof Tag ? [{ path: match.get("path"), "match-text": match.content.map(part) }] : [];
  });
}

/** A search:snippet with format="json" holds JSON as text. What is no search:snippet is the result's content. */
function foreignSnippet(items: Sequence): JsonRecord {
  const values = items.filter((item) => !isAttribute(item));
  const snippet = values
    .filter(isNode)
    .find((node) => isSearchElement(node) && localOf(node.name) === "snippet");
  if (snippet?.attributeValue("", "format") === "json")
    return { matches: parseLooseJson(snippet.stringValue()) };
  if (snippet) return { matches: matchesAsJson(tagFromXml(snippet)) };
  const content = values.map((item: Item) => (isNode(item) ? item : stringOf(item)));
  return { content: content.length > 1 ? content : content.at(0) };
}

/** As in MarkLogic, a key needs no quotes. */
function parseLooseJson(text: string): XNode {
  const quoted = text.replace(/"(?:[^"\\]|\\.)*"|([A-Za-z_$][\w$]*)(?=\s*:)|\w+/g, (token, key?: string) =>
    key ? `"${key}"` : token,
  );
  return parseDocument(quoted, "json");
}

function extractedAsJson(extract: Extract): JsonRecord {
  const { isJson, isList, nodes } = extract;
  if (nodes.length === 0) return { "extracted-none": null };
  return {
    extracted: { kind: !isJson ? "element" : isList ? "array" : "object", content: extractAsJson(extract) },
  };
}
