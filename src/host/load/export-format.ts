// An export is plain files, and a list with a line of JSON for each: its URI, format and metadata.
import { type Metadata, permission } from "../../database/metadata.ts";
import { propertyElements, serializeProperties } from "../../database/properties.ts";
import type { Format } from "../../formats/mimetypes.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { LoadFailure } from "./report.ts";

export const EXPORT_VERSION = 1;

/** A fragment is XML that no parser would keep whole: it has no root element, or white space beside it. */
export type ExportedFormat = Format | "xml-fragment";

export const EXPORTED_FORMATS: readonly ExportedFormat[] = ["xml", "json", "text", "binary", "xml-fragment"];

export interface ExportedMetadata {
  readonly collections?: readonly string[];
  /** A role that has no name here is given by its id. */
  readonly permissions?: readonly {
    readonly role?: string;
    readonly roleId?: string;
    readonly capability: string;
  }[];
  readonly quality?: number;
  readonly values?: Metadata["values"];
  readonly properties?: string;
}

export interface ExportedDocument extends ExportedMetadata {
  readonly uri: string;
  /** Below the list's folder, with slashes. */
  readonly file: string;
  readonly format: ExportedFormat;
  readonly bytes: number;
}

/** The first line has the version. The last has the count, and shows that the export was finished. */
export type ExportLine = { readonly version: number } | ExportedDocument | { readonly documents: number };

export interface ExportReport {
  documents: number;
  bytes: number;
  /** Documents that no file can hold. */
  readonly failures: LoadFailure[];
}

/** Checks it, since anyone may have edited the list. */
export function importedMetadata(given: ExportedMetadata): Metadata {
  const { collections = [], permissions = [], quality = 0, values = [], properties } = given;
  const areStrings = (list: unknown): boolean =>
    Array.isArray(list) && list.every((each) => typeof each === "string");
  const isValid =
    areStrings(collections) &&
    Number.isInteger(quality) &&
    Math.abs(quality) <= 2 ** 31 &&
    areStrings([properties ?? ""]) &&
    [values, permissions].every(Array.isArray) &&
    values.every((pair) => areStrings(pair) && (pair as readonly string[]).length === 2) &&
    permissions.every(({ role, roleId }) => typeof role === "string" || /^\d{1,20}$/.test(roleId ?? ""));
  if (!isValid) throw new CoppiceError("COPPICE-METADATA", "The document's metadata is malformed");
  const normalized = serializeProperties(propertyElements(properties));
  return {
    collections: [...new Set(collections)],
    permissions: permissions.map(({ role, roleId = "", capability }) =>
      permission(role ?? BigInt(roleId), capability),
    ),
    quality,
    values,
    ...(normalized !== undefined && { properties: normalized }),
  };
}
