// The JSON form of options and of structured queries, and plain data as JSON nodes.
import { toJsonDocument } from "../../formats/json/from-items.ts";
import { parseDocument } from "../../formats/parse.ts";
import { serializeNode } from "../../formats/serialize/node.ts";
import { Double } from "../../model/atomic/numbers.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import type { Item } from "../../model/item.ts";
import { JsonArray, JsonObject } from "../../model/marklogic-values.ts";
import { ARRAY, NULL, OBJECT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { readQuery } from "../cts/queries.ts";
import { type Content, contentOf, isSearchElement, PATH_TAGS, Tag, tagFromXml, tagToXml } from "./tag.ts";
import { holds, isStructuredQuery } from "./vocabulary.ts";

/** A node stands for its JSON, or for its XML as a string. An undefined property is left out. */
export type Json =
  string | number | boolean | null | undefined | XNode | CtsQuery | readonly Json[] | JsonRecord;
export interface JsonRecord {
  readonly [key: string]: Json;
}

/** Lists whose members are the children themselves, so that they can keep an order. */
const ORDERED_LISTS = ["queries", "indexes"];
const LABELLED = ["bucket", "computed-bucket", "starter", "joiner"];
const QUERY_HOLDERS = ["additional-query", "implicit"];
const BOOLEANS = /^(?:return-.*|debug|facet|nullable|ordered|infinite)$/;
const NUMBERS =
  /^(?:.*(?:weight|distance|-length|-level|divs|itude|-tokens|-chars)|max-matches|strength|consume|radius|[nsew]|south|west|north|east)$/;

export function jsonDocument(value: Json): XNode {
  return toJsonDocument(itemsOf(value));
}

function itemsOf(value: Json): Item[] {
  if (value === null || value === undefined) return [];
  if (typeof value === "number") return [Number.isSafeInteger(value) ? value : new Double(value)];
  if (typeof value !== "object" || value instanceof XNode || value instanceof CtsQuery) return [value];
  if (Array.isArray(value)) return [new JsonArray((value as readonly Json[]).map(itemsOf))];
  const object = new JsonObject();
  for (const [key, member] of Object.entries(value as JsonRecord))
    if (member !== undefined) object.put(key, itemsOf(member));
  return [object];
}

/** An array's members, or the one value. */
export function membersOf(node: XNode): XNode[] {
  return node.kind === ARRAY ? node.children().flatMap(membersOf) : [node];
}

export function propertyOf(object: XNode, key: string): XNode | undefined {
  return object.children().find(({ name }) => localOf(name) === key);
}

export function tagFromJson(name: string, node: XNode, inherited?: ReadonlyMap<string, string>): Tag {
  if (node.kind === NULL) return new Tag(name);
  if (QUERY_HOLDERS.includes(name)) return new Tag(name, [queryIn(node)]);
  if (node.kind !== OBJECT) return new Tag(name, [node.stringValue()], {}, inherited);

  const properties = node.children().flatMap((child) => inlined(child));
  const bindings = propertyOf(node, "namespaces")?.children();
  const namespaces = bindings
    ? new Map(bindings.map((uri) => [localOf(uri.name), uri.stringValue()]))
    : inherited;
  const attributes = new Map<string, string>();
  const content = properties.flatMap((property): Content[] => {
    const key = localOf(property.name);
    if (key === textKeyOf(name)) return [property.stringValue()];
    // The npm client leaves a name on the constraint that it binds by default.
    if (key === "namespaces" || (key === "name" && name.startsWith("default"))) return [];
    if (!holds(name, `@${key}`))
      return membersOf(property).map((member) => tagFromJson(key, member, namespaces));
    if (property.kind !== NULL) attributes.set(key, property.stringValue());
    return [];
  });
  return new Tag(name, content, Object.fromEntries(attributes), namespaces);
}

function inlined(property: XNode): XNode[] {
  if (!ORDERED_LISTS.includes(localOf(property.name))) return [property];
  return membersOf(property).flatMap((member) => member.children());
}

function textKeyOf(name: string): string | undefined {
  return PATH_TAGS.includes(name) ? "text" : LABELLED.includes(name) ? "label" : undefined;
}

/** A query in its JSON form, or its XML in a string. */
function queryIn(node: XNode): Content {
  if (node.kind === OBJECT) return readQuery(node);
  const element = contentOf(parseDocument(node.stringValue(), "xml"));
  return isSearchElement(element) ? tagFromXml(element) : element;
}

export function tagToJson(tag: Tag): Json {
  const { name, attributes, content, namespaces, tags, text } = tag;
  const foreign = content.find((each) => each instanceof XNode || each instanceof CtsQuery);
  if (foreign ?? QUERY_HOLDERS.includes(name)) return serializeNode(tagToXml(tag).children()[0]);
  const textKey = textKeyOf(name);
  const isPlain =
    attributes.size + tags.length === 0 && (!textKey || (name === "extract-path" && namespaces.size === 0));
  if (isPlain) return content.length === 0 && name !== "text" ? null : typed(name, text);

  const ordered = tags.filter((child) => isListed(name, child.name));
  const names = new Set(tags.filter((child) => !isListed(name, child.name)).map((child) => child.name));
  return {
    ...Object.fromEntries(Array.from(attributes, ([key, value]) => [key, typed(key, value)])),
    ...(textKey && { [textKey]: text }),
    ...(textKey === "text" && namespaces.size > 0 && { namespaces: Object.fromEntries(namespaces) }),
    ...(ordered.length > 0 && {
      [name === "tuples" ? "indexes" : "queries"]: ordered.map((child) => ({
        [child.name]: tagToJson(child),
      })),
    }),
    ...Object.fromEntries(
      Array.from(names, (key) => {
        const members = tag.all(key).map(tagToJson);
        return [key, members.length > 1 || holds(name, `${key}*`) ? members : members[0]];
      }),
    ),
  };
}

function isListed(name: string, child: string): boolean {
  if (name === "tuples") return !["aggregate", "values-option", "annotation"].includes(child);
  return /^(?:(?:and|or|near)-)?query$/.test(name) && isStructuredQuery(child);
}

function typed(name: string, text: string): Json {
  if (BOOLEANS.test(name) && /^(?:true|false)$/.test(text.trim())) return text.trim() === "true";
  return NUMBERS.test(name) && text.trim() !== "" && Number.isFinite(Number(text)) ? Number(text) : text;
}
