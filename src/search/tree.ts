import { PropertiesOrigin } from "../database/properties.ts";
import type { Stand } from "../database/stand/stand.ts";
import { StoredBlock, type StoredDocument } from "../database/stored-block.ts";
import type { Bitmap } from "../index/bitmap.ts";
import { WordScanner } from "../index/word-scanner.ts";
import { TEXT } from "../model/nodes/kinds.ts";
import type { XNode } from "../model/nodes/node.ts";
import type { NodeTable } from "../model/nodes/table.ts";

/** The documents of a stand that a search may find. */
export interface Candidates {
  readonly stand: Stand;
  readonly documents: Bitmap;
}

const scanner = new WordScanner();

/** A node that is being matched, with the nodes below it. */
export class Tree {
  readonly table: NodeTable;
  readonly top: number;
  /** If a search found it: among what, and as which document of the stand. */
  readonly among: Candidates | undefined;
  readonly number: number;
  private wordCounts: Int32Array | undefined = undefined;

  constructor({ table, row }: XNode, among?: Candidates, number = -1) {
    this.table = table;
    this.top = row;
    this.among = among;
    this.number = number;
  }

  /** The stored document that it is part of, or whose properties it is part of. */
  get document(): StoredDocument | undefined {
    const { origin } = this.table;
    if (origin instanceof StoredBlock) return origin.documentAt(this.top);
    return origin instanceof PropertiesOrigin ? origin.document : undefined;
  }

  wordsBefore(row: number): number {
    return (this.wordCounts ??= this.countWords())[row - this.top];
  }

  private countWords(): Int32Array {
    const { table, top } = this;
    const counts = new Int32Array(table.sizes[top] + 1);
    for (let row = top, count = 0; row < table.end(top); row++) {
      scanner.reset(table.bytes, table.offsets[row], table.offsets[row + 1]);
      while (table.kind(row) === TEXT && scanner.next()) count++;
      counts[row + 1 - top] = count;
    }
    return counts;
  }
}
