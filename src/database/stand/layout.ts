import type { Term } from "../../index/terms.ts";
import type { BlobKey, BlobReader } from "../../store/store.ts";
import { checkSealed, unseal } from "../../store/seal.ts";
import { readSections } from "../sections.ts";

// A stand is one segment of blobs, its parts: a node block and a catalog for each run of documents,
// pages of terms, a URI filter, and a header that says which is which. Its columns follow those, or
// have segments of their own if their index was added later.

/** What is known of a stand before it is given an id. */
export interface StandShape {
  /** Up to and including the header. */
  readonly partCount: number;
  /** Documents are numbered from 0, and deleted ones keep their numbers. */
  readonly documentCount: number;
  /** On disk, with the blocks that it shares with earlier stands, and without its columns. */
  readonly bytes: number;
  readonly sharesBlocks: boolean;
  /** How many of its documents were deleted before it was made, in the blocks that a merge kept. */
  readonly bornDeleted?: number;
  readonly columns: readonly ColumnInfo[];
}

export interface ColumnShape {
  /** The id of its index. */
  readonly index: string;
  readonly partCount: number;
  readonly bytes: number;
}

export interface ColumnInfo extends ColumnShape {
  /** Absent for a column in the stand's own segment. */
  readonly segment?: number;
  readonly firstPart: number;
}

export interface StandInfo extends StandShape {
  /** Also the number of its segment. */
  readonly id: number;
}

export interface BlockInfo {
  /** Absent for a block that the stand wrote itself. A merge keeps full blocks where they are. */
  readonly segment?: number;
  /** The nodes are in this part, and the catalog in the next. */
  readonly part: number;
  readonly documentCount: number;
  readonly bytes: number;
  /** False if the block was closed with room to spare. */
  readonly full: boolean;
}

export interface StandHeader {
  readonly blocks: readonly BlockInfo[];
  /** The first term of each page. The pages are consecutive parts, and the URI filter follows them. */
  readonly pageTerms: readonly Term[];
  readonly firstPage: number;
}

const partName = ([segment, part]: BlobKey): string => `part ${part} of segment ${segment}`;

export function readPart(store: BlobReader, key: BlobKey): Buffer {
  return unseal(store.readBlob(key), partName(key));
}

/** As it is stored, once its checksum has held. */
export function sealedPart(store: BlobReader, key: BlobKey): Buffer {
  return checkSealed(store.readBlob(key), partName(key));
}

export function readHeader(store: BlobReader, stand: StandInfo): StandHeader {
  return readSections<StandHeader>(readPart(store, [stand.id, stand.partCount - 1]))[0];
}

export function segmentBlobs(segment: number, partCount: number): BlobKey[] {
  return Array.from({ length: partCount }, (_, part) => [segment, part]);
}

export function columnBlobs(stand: number, { segment = stand, firstPart, partCount }: ColumnInfo): BlobKey[] {
  return Array.from({ length: partCount }, (_, part) => [segment, firstPart + part]);
}

export function hasColumn(stand: Pick<StandShape, "columns">, index: { readonly id: string }): boolean {
  return stand.columns.some((column) => column.index === index.id);
}

/** The blobs of earlier segments that hold some of these blocks. */
export function borrowedBlobs(blocks: readonly BlockInfo[]): BlobKey[] {
  return blocks.flatMap(({ segment, part }): BlobKey[] =>
    segment === undefined ? [] : [part, part + 1].map((each) => [segment, each]),
  );
}

/** All but those of its columns. */
export function standBlobs(store: BlobReader, stand: StandInfo): BlobKey[] {
  const borrowed = stand.sharesBlocks ? borrowedBlobs(readHeader(store, stand).blocks) : [];
  return [...segmentBlobs(stand.id, stand.partCount), ...borrowed];
}

export function allBlobs(store: BlobReader, stand: StandInfo): BlobKey[] {
  return [...standBlobs(store, stand), ...stand.columns.flatMap((column) => columnBlobs(stand.id, column))];
}

export function blobsOf(
  segment: number,
  parts: readonly Uint8Array[],
  firstPart: number = 0,
): { key: BlobKey; bytes: Uint8Array }[] {
  return parts.map((bytes, index) => ({ key: [segment, firstPart + index], bytes }));
}
