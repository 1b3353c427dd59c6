import { hasBit, type Bitmap } from "../../index/bitmap.ts";
import type { ChunkBuilder } from "../../index/columns/chunk-builder.ts";
import type { Extractor } from "../../index/columns/extract.ts";
import { NodeTable } from "../../model/nodes/table.ts";
import type { Stand } from "./stand.ts";

/**
 * Gives the builder the entries of a stand's documents, a block at a time.
 * With `refuseInvalid`, an invalid value is an error if the index says so.
 */
export function addDocuments(
  builder: ChunkBuilder,
  stand: Pick<Stand, "header" | "blockStarts" | "block" | "catalog">,
  extract: Extractor,
  { deleted, refuseInvalid }: { deleted?: Bitmap; refuseInvalid?: boolean } = {},
): void {
  for (let index = 0; index < stand.header.blocks.length; index++) {
    const block = stand.block(index);
    const table = new NodeTable(block, block.tags.length);
    const uris = refuseInvalid ? stand.catalog(index).uris : undefined;
    block.roots.forEach((root, offset) => {
      const number = stand.blockStarts[index] + offset;
      if (!deleted || !hasBit(deleted, number)) builder.add(number, table, root, extract, uris?.[offset]);
    });
  }
}
