import type { Configuration } from "../../../database/config/configuration.ts";
import { distinctPermissions, type Metadata, permission } from "../../../database/metadata.ts";
import { defaultMetadata } from "../../../database/security/defaults.ts";
import type { StoredDocument } from "../../../database/stored-block.ts";
import { formatOfContentType, parameterOf } from "../../../formats/media-types.ts";
import { formatOf } from "../../../formats/node-format.ts";
import { parseDocument } from "../../../formats/parse.ts";
import { serializeNode } from "../../../formats/serialize/node.ts";
import { setFacet } from "../../../functions/database-access.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import type { OperationContext } from "../operation.ts";
import type { Entity } from "./body.ts";
import { type Content, TYPES } from "./content.ts";
import type { MetadataFields } from "./metadata-fields.ts";
import { metadataFromJson, metadataToJson } from "./metadata-json.ts";
import { metadataFromXml, metadataToXml } from "./metadata-xml.ts";
import { ALL_FACETS, type Facet, type MetadataFormat } from "./settings.ts";

const REST_PERMISSIONS = [permission("rest-reader", "read"), permission("rest-writer", "update")];

export function metadataContent(
  metadata: Metadata,
  facets: readonly Facet[],
  format: MetadataFormat,
  configuration: Configuration,
): Content {
  const node =
    format === "xml"
      ? metadataToXml(metadata, facets, configuration)
      : parseDocument(metadataToJson(metadata, facets, configuration), "json");
  return { node, type: TYPES[format] };
}

/** Parses what must be JSON or XML. The type tells which, or else `format`, or else the text. */
export function parseStructured({ type, bytes }: Entity, what: string, format?: string): XNode {
  const looksLikeJson = (): boolean => /^[^<]*[{[]/.test(Buffer.from(bytes.subarray(0, 256)).toString());
  const named = [formatOfContentType(type), format].find((each) => each === "json" || each === "xml");
  const options = { uri: what, encoding: parameterOf(type, "charset") };
  return parseDocument(bytes, named ?? (looksLikeJson() ? "json" : "xml"), options);
}

export function fieldsIn(document: XNode): MetadataFields {
  const format = formatOf(document);
  if (format === "xml") return metadataFromXml(document);
  return metadataFromJson(format === "json" ? JSON.parse(serializeNode(document)) : document.stringValue());
}

/** The user's default permissions are always added. Where none is given, those of the REST API are too. */
export function withDefaults(metadata: Metadata, { transaction }: OperationContext): Metadata {
  const defaults = defaultMetadata(transaction);
  const { permissions, collections } = metadata;
  return {
    ...metadata,
    collections: collections.length > 0 ? collections : defaults.collections,
    permissions: distinctPermissions([
      ...(permissions.length > 0 ? permissions : REST_PERMISSIONS),
      ...defaults.permissions,
    ]),
  };
}

export function withFacets(metadata: Metadata, source: Metadata, facets: readonly Facet[]): Metadata {
  return { ...metadata, ...Object.fromEntries(facets.map((facet) => [facet, source[facet]])) };
}

/** Sets only what differs, since a user may be allowed to change some facets and not others. */
export function storeMetadata(
  { uri, metadata: old }: StoredDocument,
  metadata: Metadata,
  { context }: OperationContext,
): void {
  for (const facet of ALL_FACETS)
    if (JSON.stringify(old[facet]) !== JSON.stringify(metadata[facet]))
      setFacet(context, uri, facet, metadata[facet]);
}
