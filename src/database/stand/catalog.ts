import type { Metadata } from "../metadata.ts";
import { narrowed, readSections, sealSections, type Section } from "../sections.ts";

/** The URIs and metadata of a block's documents. They are a part of their own, to be read without the nodes. */
export interface Catalog {
  readonly uris: string[];
  readonly metadata: Metadata[];
}

interface CatalogHeader {
  readonly uris: string[];
  readonly distinctMetadata: Metadata[];
}

export function sealCatalog({ uris, metadata }: Catalog): Buffer {
  const distinctMetadata: Metadata[] = [];
  const indexByJson = new Map<string, number>();
  const indexes = new Int32Array(uris.length);
  metadata.forEach((each, document) => {
    if (document > 0 && each === metadata[document - 1]) {
      indexes[document] = indexes[document - 1];
      return;
    }
    const json = JSON.stringify(each);
    indexes[document] = indexByJson.get(json) ?? distinctMetadata.push(each) - 1;
    indexByJson.set(json, indexes[document]);
  });
  return sealSections({ uris, distinctMetadata } satisfies CatalogHeader, [narrowed(indexes)]);
}

export function readCatalog(part: Buffer): Catalog {
  const [{ uris, distinctMetadata }, indexes] = readSections<CatalogHeader, [Section]>(part);
  return { uris, metadata: uris.map((_, document) => distinctMetadata[indexes[document]]) };
}
