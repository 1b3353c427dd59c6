// What a request says about the documents that it reads or writes. The server fills these in.
import type { Metadata } from "../../../database/metadata.ts";
import type { Library } from "../extensions/library.ts";

export type Facet = keyof Metadata;

/** The names that the parameter `category` has for them. */
export const FACETS = {
  collections: "collections",
  permissions: "permissions",
  properties: "properties",
  quality: "quality",
  "metadata-values": "values",
} as const satisfies Record<string, Facet>;

export const ALL_FACETS: readonly Facet[] = Object.values(FACETS);

export interface Categories {
  readonly content: boolean;
  readonly facets: readonly Facet[];
}

export type MetadataFormat = "json" | "xml";

/** A name can come more than once. */
export type Pairs = readonly (readonly [name: string, value: string])[];

export interface TransformCall {
  readonly library: Library;
  readonly name: string;
  readonly parameters: Pairs;
  /** The request's Accept header. */
  readonly accept?: string;
}

export type Versioning = "none" | "optional" | "required";

export interface ReadOptions {
  readonly categories: Categories;
  readonly metadataFormat: MetadataFormat;
  /** The server's default one comes first. */
  readonly transforms: readonly TransformCall[];
  readonly versioning: Versioning;
}

export interface VersionCheck {
  readonly versioning: Versioning;
  /** The version that the client expects the document to have. */
  readonly version?: string;
  /** It must not exist, whatever the versioning. */
  readonly mustBeNew?: boolean;
}

export function categoryOf(facet: Facet): string {
  return facet === "values" ? "metadata-values" : facet;
}
