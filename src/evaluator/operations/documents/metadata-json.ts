import type { Configuration } from "../../../database/config/configuration.ts";
import { isObject } from "../../../database/config/property.ts";
import type { Metadata } from "../../../database/metadata.ts";
import { propertyElements } from "../../../database/properties.ts";
import { parseXmlFragment } from "../../../formats/parse.ts";
import { serializeNode } from "../../../formats/serialize/node.ts";
import { buildNode } from "../../../model/nodes/build.ts";
import { isNCName } from "../../../model/atomic/lexical.ts";
import { JSON_NAMESPACE } from "../../../model/namespaces.ts";
import { childElements } from "../../../model/nodes/children.ts";
import { ATTRIBUTE, ELEMENT } from "../../../model/nodes/kinds.ts";
import { localOf, nameId, namespaceOf, prefixId } from "../../../model/nodes/names.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import { capabilitiesByRole, invalidMetadata, type MetadataFields } from "./metadata-fields.ts";
import type { Facet, Pairs } from "./settings.ts";

/** The property that holds, as XML text, those which JSON cannot express. */
const XML_KEY = "$ml.xml";

export function metadataToJson(
  metadata: Metadata,
  facets: readonly Facet[],
  configuration: Configuration,
): string {
  const member = <Value>(facet: Facet, value: () => Value): Value | undefined =>
    facets.includes(facet) ? value() : undefined;
  return JSON.stringify({
    collections: member("collections", () => metadata.collections),
    permissions: member("permissions", () =>
      capabilitiesByRole(metadata, configuration).map(([role, capabilities]) => ({
        "role-name": role,
        capabilities,
      })),
    ),
    properties: member("properties", () => propertiesToJson(propertyElements(metadata.properties))),
    quality: member("quality", () => metadata.quality),
    metadataValues: member("values", () => Object.fromEntries(metadata.values)),
  });
}

export function metadataFromJson(given: unknown): MetadataFields {
  const { collections, permissions, properties, quality, metadataValues } = objectOf(given, "Metadata");
  const read = <Value>(value: unknown, reader: (value: unknown) => Value): Value | undefined =>
    value === undefined || value === null ? undefined : reader(value);
  return {
    collections: read(collections, (names) => [names].flat().map((name) => scalarOf(name, "A collection"))),
    permissions: read(permissions, (list) => [list].flat().flatMap(permissionPairs)),
    properties: read(properties, (object) =>
      Object.entries(objectOf(object, "properties")).flatMap(propertyFromJson),
    ),
    quality: read(quality, (number) => scalarOf(number, "A quality")),
    values: read(metadataValues, (object) =>
      Object.entries(objectOf(object, "metadataValues")).map(
        ([key, value]) => [key, scalarOf(value, `The value ${key}`)] as const,
      ),
    ),
  };
}

function permissionPairs(given: unknown): Pairs {
  const { "role-name": role, capabilities } = objectOf(given, "A permission");
  return [capabilities].flat().map((each) => [scalarOf(role, "A role-name"), scalarOf(each, "A capability")]);
}

/** A string under an XML name is a plain element. Attributes tell of any other name or value. */
export function propertyFromJson([key, value]: readonly [string, unknown]): XNode[] {
  if (key === XML_KEY) return childElements(parseXmlFragment(scalarOf(value, XML_KEY)));
  const element = buildNode((builder) => {
    const mark = (name: string, text: string): number =>
      builder.leaf(ATTRIBUTE, nameId(JSON_NAMESPACE, name), text, prefixId("json"));
    builder.open(ELEMENT, nameId("", isNCName(key) ? key : "property"));
    if (!isNCName(key)) mark("key", key);
    if (typeof value !== "string") mark("encoded", "true");
    builder.text(typeof value === "string" ? value : JSON.stringify(value));
    builder.close();
  });
  return [element];
}

function propertiesToJson(elements: readonly XNode[]): object {
  const members = new Map<string, unknown>();
  let xml = "";
  for (const element of elements) {
    const member = propertyToJson(element);
    if (member && !members.has(member[0])) members.set(...member);
    else xml += serializeNode(element);
  }
  if (xml !== "") members.set(XML_KEY, xml);
  return Object.fromEntries(members);
}

/** Undefined for an element with a namespace, attributes of its own or other elements. */
function propertyToJson(element: XNode): [string, unknown] | undefined {
  const { table, row, name } = element;
  if (namespaceOf(name) !== "" || childElements(element).length > 0) return undefined;
  for (let at = row + 1; at < table.firstChild(row); at++)
    if (table.kind(at) === ATTRIBUTE && namespaceOf(table.name(at)) !== JSON_NAMESPACE) return undefined;
  const key = element.attributeValue(JSON_NAMESPACE, "key") ?? localOf(name);
  const text = element.stringValue();
  try {
    return [key, element.attributeValue(JSON_NAMESPACE, "encoded") ? JSON.parse(text) : text];
  } catch {
    return undefined;
  }
}

function objectOf(given: unknown, what: string): Readonly<Record<string, unknown>> {
  if (isObject(given)) return given;
  throw invalidMetadata(`${what} must be an object, not ${JSON.stringify(given)}`);
}

function scalarOf(given: unknown, what: string): string {
  if (typeof given === "string" || typeof given === "number" || typeof given === "boolean")
    return String(given);
  throw invalidMetadata(`${what} must be a string or a number, not ${JSON.stringify(given)}`);
}
