import { serializeNode } from "../../formats/serialize/node.ts";
import { stringOf } from "../../model/atomize.ts";
import { isAttribute, isNode, type Item } from "../../model/item.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { type Extract, extractAsJson, extractAsXml, type Metadatum } from "./extract.ts";
import type { Result, SearchResponse } from "./response.ts";
import { jsonDocument } from "./tag-json.ts";
import { type Content, contentOf, leaf, Tag } from "./tag.ts";

export function responseAsTag(response: SearchResponse): Tag {
  const {
    attributes,
    results = [],
    facets = [],
    qtexts,
    query,
    constraints,
    plan,
    report,
    metrics,
  } = response;
  const content = [
    ...results.map(resultAsTag),
    ...facets,
    ...qtexts.map((text) => leaf("qtext", text)),
    query && new Tag("query", [query]),
    ...constraints,
    plan && new Tag("plan", [plan]),
    report,
    metrics,
  ];
  return new Tag("response", content, attributes);
}

/** The result's own attributes, and those that the application's functions returned. */
export function attributesOfResult({ attributes, snippet, decorations }: Result): Result["attributes"] {
  const added = [...decorations, ...(snippet instanceof Tag ? [] : snippet)].filter(isAttribute);
  return {
    ...attributes,
    ...Object.fromEntries(added.map((node) => [localOf(node.name), node.stringValue()])),
  };
}

function resultAsTag(result: Result): Tag {
  const { snippet, decorations, extract, metadata } = result;
  const content = [
    ...(snippet instanceof Tag ? [snippet] : snippet.flatMap(asContent)),
    ...decorations.flatMap(asContent),
    metadata && new Tag("metadata", metadata.map(metadatumAsXml)),
    extract && extractAsTag(extract),
  ];
  return new Tag("result", content, attributesOfResult(result));
}

function asContent(item: Item): Content[] {
  if (!isNode(item)) return [stringOf(item)];
  const node = contentOf(item);
  return isAttribute(item) ? [] : [node.kind === ELEMENT ? node : serializeNode(node)];
}

function metadatumAsXml({ type, name, value, node }: Metadatum): Content {
  if (type === "element" && node) return node;
  const parent = type === "attribute" ? node?.parent() : undefined;
  return new Tag(`${type}-meta`, [value], { name, "parent-name": parent && localOf(parent.name) });
}

function extractAsTag(extract: Extract): Tag {
  const { isJson, isList, nodes } = extract;
  if (nodes.length === 0) return new Tag("extracted-none");
  if (!isJson) return new Tag("extracted", extractAsXml(extract), { kind: "element" });
  const json = jsonDocument(isList ? extractAsJson(extract) : nodes[0]);
  return new Tag("extracted", [serializeNode(json)], { kind: isList ? "array" : "object", format: "json" });
}
