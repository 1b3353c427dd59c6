import { describeIndex } from "../index/columns/definition.ts";
import { databaseId, type DatabaseConfiguration, databaseProperties } from "./config/configuration.ts";
import { defineIndex, INDEX_PROPERTY_NAMES, type IndexEntry } from "./config/indexes.ts";
import { type Manifest, standsOf, type StandState } from "./manifest.ts";
import type { MergeJob } from "./merge.ts";
import { hasColumn } from "./stand/layout.ts";

interface Size {
  readonly documents: number;
  readonly deletedDocuments: number;
  /** With the columns of indexes. */
  readonly bytes: number;
}

interface IndexStatus {
  readonly id: string;
  readonly description: string;
  readonly property: string;
  readonly definition: IndexEntry;
  readonly bytes: number;
  /** The share of the database's bytes that it covers. */
  readonly built: number;
}

export interface DatabaseStatus extends Size {
  readonly name: string;
  readonly id: string;
  readonly stands: readonly (Size & { readonly id: number; readonly merging: boolean })[];
  readonly merges: number;
  readonly indexes: readonly IndexStatus[];
  readonly withdrawn: readonly { readonly code: string; readonly message: string }[];
}

/** It reads no blob, and so needs no evaluator. */
export function databaseStatuses(manifest: Manifest, running: readonly MergeJob[]): DatabaseStatus[] {
  return manifest.configuration.databases.map((database) => {
    const { name, withdrawn = {} } = database;
    const stands = standsOf(manifest, name);
    const merges = running.filter((merge) => merge.database === name);
    const isMerging = (id: number): boolean => merges.some((merge) => merge.stands.includes(id));
    return {
      name,
      id: String(databaseId(name)),
      ...sizeOf(stands),
      stands: stands.map((stand) => ({ id: stand.id, ...sizeOf([stand]), merging: isMerging(stand.id) })),
      merges: merges.length,
      indexes: indexStatuses(database, stands),
      withdrawn: Object.values(withdrawn),
    };
  });
}

export function sizeOf(stands: readonly StandState[]): Size {
  const deletedDocuments = stands.reduce((sum, stand) => sum + stand.deletedCount, 0);
  return {
    documents: stands.reduce((sum, stand) => sum + stand.documentCount, 0) - deletedDocuments,
    deletedDocuments,
    bytes: bytesOf(stands) + bytesOf(stands.flatMap(({ columns }) => columns)),
  };
}

function indexStatuses(database: DatabaseConfiguration, stands: readonly StandState[]): IndexStatus[] {
  const properties = databaseProperties(database);
  const columns = stands.flatMap((stand) => stand.columns);
  return INDEX_PROPERTY_NAMES.flatMap((property) =>
    properties[property].map((definition) => {
      const index = defineIndex(property, definition, properties);
      const covered = bytesOf(stands.filter((stand) => hasColumn(stand, index)));
      return {
        id: index.id,
        description: describeIndex(index),
        property,
        definition,
        bytes: bytesOf(columns.filter((column) => column.index === index.id)),
        built: stands.length === 0 ? 1 : covered / bytesOf(stands),
      };
    }),
  );
}

function bytesOf(parts: readonly { readonly bytes: number }[]): number {
  return parts.reduce((sum, { bytes }) => sum + bytes, 0);
}
