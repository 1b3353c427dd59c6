import { nextBit, type Bitmap } from "../index/bitmap.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { StoredBlock, StoredDocument, type StandView } from "./stored-block.ts";

/** Walks a snapshot's matching documents. A stand is searched, and a block read, only once reached. */
export class MatchCursor {
  table!: NodeTable;
  row = -1;
  /** Told of each document that is handed out. */
  onRead: ((view: StandView, number: number) => void) | undefined = undefined;
  private readonly standCount: number;
  private readonly viewOf: (index: number) => StandView;
  private readonly matchesIn: (index: number) => Bitmap | undefined;
  private standIndex = -1;
  private view!: StandView;
  private matches: Bitmap | undefined = undefined;
  private number = -1;
  private block!: StoredBlock;
  /** The number of the first document past `block`. */
  private blockEnd = 0;

  constructor(
    standCount: number,
    viewOf: (index: number) => StandView,
    matchesIn: (index: number) => Bitmap | undefined,
  ) {
    this.standCount = standCount;
    this.viewOf = viewOf;
    this.matchesIn = matchesIn;
  }

  /** Moves to the next document, and reads its nodes. */
  next(): boolean {
    if (!this.advance()) return false;
    if (this.number >= this.blockEnd) this.enterBlock();
    this.row = this.block.rootOf(this.number);
    this.onRead?.(this.view, this.number);
    return true;
  }

  /** The rest of the documents, with their nodes not read. */
  *documents(): Generator<StoredDocument> {
    while (this.advance()) {
      this.onRead?.(this.view, this.number);
      yield new StoredDocument(this.view, this.number);
    }
  }

  private advance(): boolean {
    for (;;) {
      if (this.matches) {
        this.number = nextBit(this.matches, this.number + 1);
        if (this.number >= 0) return true;
        this.matches = undefined;
      }
      if (this.standIndex + 1 === this.standCount) return false;
      this.view = this.viewOf(++this.standIndex);
      this.matches = this.matchesIn(this.standIndex);
      this.blockEnd = 0;
    }
  }

  private enterBlock(): void {
    const { stand } = this.view;
    this.block = new StoredBlock(this.view, stand.blockOf(this.number));
    this.blockEnd = stand.blockStarts[this.block.index + 1];
    this.table = this.block.table;
  }
}
