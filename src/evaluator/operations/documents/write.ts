import { type Metadata, NO_METADATA } from "../../../database/metadata.ts";
import { propertyElements, serializeProperties } from "../../../database/properties.ts";
import type { StoredDocument } from "../../../database/stored-block.ts";
import type { Format } from "../../../formats/mimetypes.ts";
import { distinct } from "../../../functions/xdmp/document-metadata.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { Operation, OperationContext } from "../operation.ts";
import { type Body, type Entity, entityOf, isMultipart, partsOf, wholeBody } from "./body.ts";
import { metadataOf } from "./metadata-fields.ts";
import { propertyFromJson } from "./metadata-json.ts";
import { fieldsIn, parseStructured, storeMetadata, withDefaults, withFacets } from "./metadata.ts";
import { existing } from "./read.ts";
import {
  ALL_FACETS,
  type Categories,
  type Facet,
  type Pairs,
  type TransformCall,
  type VersionCheck,
} from "./settings.ts";
import { asksRepair, generatedUri, storeContent, type Written } from "./store.ts";
import { checkVersion } from "./versions.ts";

/** Metadata that is given in the query. */
export interface MetadataParameters {
  readonly collections: readonly string[];
  readonly permissions: Pairs;
  readonly properties: Pairs;
  readonly quality?: string;
  readonly values: Pairs;
}

export interface SingleWrite extends VersionCheck {
  readonly uri: string | { readonly extension: string; readonly directory?: string };
  readonly body: Body;
  readonly categories: Categories;
  readonly parameters?: MetadataParameters;
  /** If not, what the request does not give is reset. */
  readonly keepsMetadata: boolean;
  readonly format?: Format;
  readonly repair?: string;
  readonly transform?: TransformCall;
}

/** The body is the content, the metadata, or those two as parts. */
export const writeDocument: Operation<SingleWrite, Omit<Written, "type"> | undefined> = {
  updates: true,
  run(input, operation) {
    const { body, categories, versioning, version, mustBeNew, format, transform } = input;
    const uri =
      typeof input.uri === "string" ? input.uri : generatedUri(input.uri.extension, input.uri.directory);
    const [metadata, content] = isMultipart(body)
      ? twoParts(body)
      : categories.content
        ? [undefined, wholeBody(body)]
        : [wholeBody(body)];
    const metadataFor = (old: StoredDocument | undefined): Metadata =>
      newMetadata(old?.metadata, metadata, input, operation);
    if (content) {
      const write = {
        uri,
        versioning,
        version,
        mustBeNew,
        transform,
        repair: asksRepair(input.repair),
        format: metadata ? undefined : format,
      };
      return storeContent(content, write, metadataFor, operation);
    }
    const old = existing(uri, operation);
    if (version !== undefined) checkVersion(uri, old, input);
    storeMetadata(old, metadataFor(old), operation);
    return { uri, isNew: false };
  },
};

function twoParts(body: Body): [metadata: Entity, content: Entity] {
  const [metadata, content, ...others] = Array.from(partsOf(body), entityOf) as (Entity | undefined)[];
  if (metadata && content && others.length === 0) return [metadata, content];
  throw new CoppiceError(
    "RESTAPI-INVALIDCONTENT",
    "The body must have two parts: the metadata, then the content",
  );
}

function newMetadata(
  old: Metadata | undefined,
  entity: Entity | undefined,
  { categories, parameters, keepsMetadata, format }: SingleWrite,
  operation: OperationContext,
): Metadata {
  const kept = keepsMetadata ? old : undefined;
  if (!entity && !parameters)
    return kept ?? withDefaults({ ...NO_METADATA, properties: old?.properties }, operation);
  const fields = entity
    ? fieldsIn(parseStructured(entity, "the metadata", format))
    : { ...parameters, properties: parameters?.properties.flatMap(propertyFromJson) };
  const given = metadataOf(fields, operation.transaction.configuration);
  const base = kept ?? { ...NO_METADATA, properties: old?.properties };
  if (entity) {
    const facets: readonly Facet[] = categories.facets.length > 0 ? categories.facets : ALL_FACETS;
    return withFacets(kept ?? withDefaults(base, operation), withDefaults(given, operation), facets);
  }
  const merged = merge(base, fields.quality === undefined ? { ...given, quality: base.quality } : given);
  return kept ? merged : withDefaults(merged, operation);
}

/** Collections are added. A role, a property or a value that is named takes the place of that which was there. */
function merge(old: Metadata, given: Metadata): Metadata {
  const properties = propertyElements(given.properties);
  const otherProperties = propertyElements(old.properties).filter(
    ({ name }) => !properties.some((each) => each.name === name),
  );
  const otherPermissions = old.permissions.filter(
    ({ role }) => !given.permissions.some((each) => each.role === role),
  );
  return {
    collections: distinct([...old.collections, ...given.collections]),
    permissions: [...otherPermissions, ...given.permissions],
    quality: given.quality,
    values: [...new Map([...old.values, ...given.values])],
    properties: serializeProperties([...otherProperties, ...properties]),
  };
}

interface Removal extends VersionCheck {
  readonly uris: readonly string[];
  readonly categories: Categories;
}

/** Deletes those that exist, or only resets some of their metadata. */
export const removeDocuments: Operation<Removal, void> = {
  updates: true,
  run(input, operation) {
    const { content, facets } = input.categories;
    for (const uri of new Set(input.uris)) {
      const old = operation.transaction.find(uri);
      if (!old) continue;
      if (content || input.version !== undefined) checkVersion(uri, old, input);
      if (content) operation.transaction.delete(uri);
      else
        storeMetadata(old, withFacets(old.metadata, withDefaults(NO_METADATA, operation), facets), operation);
    }
  },
};
