import { shareElement } from "../../index/sorted.ts";
import type { Hosts } from "../../store/hosts.ts";
import type { Deletion } from "../manifest.ts";
import type { PreparedUpdate } from "../update-builder.ts";

interface Written {
  readonly position: number;
  readonly database: string;
  readonly writes: Float64Array;
}

interface Moved {
  readonly position: number;
  readonly stand: number;
  /** The new number of each document, or -1 for one that the merge dropped. */
  readonly numbers: Int32Array;
}

/** What has happened since the oldest snapshot in use: enough to check and place an update made on it. */
export class History {
  private readonly written: Written[] = [];
  private readonly moved = new Map<number, Moved>();
  /** Where each database was last cleared or deleted. */
  private readonly emptied = new Map<string, number>();
  private readonly tellWritten: (note: () => Written) => void;
  private readonly tellMoved: (note: () => [from: number, Moved]) => void;
  private readonly tellEmptied: (note: () => [database: string, position: number]) => void;

  constructor(hosts: Hosts) {
    this.tellEmptied = hosts.notes<[string, number]>("emptied", (notes) => {
      for (const [database, position] of notes) this.emptied.set(database, position);
    });
    this.tellWritten = hosts.notes<Written>("written", (notes) => {
      for (const written of notes) this.written.push(written);
    });
    this.tellMoved = hosts.notes<[number, Moved]>("moved", (notes) => {
      for (const [from, move] of notes) this.moved.set(from, move);
    });
  }

  recordEmptying(position: number, database: string): void {
    this.emptied.set(database, position);
    this.tellEmptied(() => [database, position]);
  }

  recordUpdate(position: number, { database, writes }: PreparedUpdate): void {
    // A copy, since the array is a view of the whole message that it came in.
    const written = { position, database, writes: writes.slice() };
    this.written.push(written);
    this.tellWritten(() => written);
  }

  recordMove(from: number, move: Moved): void {
    this.moved.set(from, move);
    this.tellMoved(() => [from, move]);
  }

  /** Whether a later commit wrote a document that the update read or wrote. */
  conflictsWith({ database, position, reads, writes }: PreparedUpdate): boolean {
    if (position < (this.emptied.get(database) ?? 0)) return true;
    return this.writtenBetween(database, position, Infinity).some(
      (written) => shareElement(written, writes) || shareElement(written, reads),
    );
  }

  writtenBetween(database: string, after: number, upTo: number): Float64Array[] {
    return this.written
      .slice(this.written.findLastIndex(({ position }) => position <= after) + 1)
      .filter((commit) => commit.database === database && commit.position <= upTo)
      .map(({ writes }) => writes);
  }

  /** The same documents, where merges have put them since. */
  follow(deletion: Deletion): Deletion {
    const move = this.moved.get(deletion.stand);
    if (move === undefined) return deletion;
    const documents = deletion.documents
      .map((number) => move.numbers[number])
      .filter((number) => number >= 0);
    return this.follow({ stand: move.stand, documents });
  }

  forgetUpTo(position: number): void {
    const kept = this.written.findIndex((commit) => commit.position > position);
    this.written.splice(0, kept < 0 ? Infinity : kept);
    for (const [from, move] of this.moved) {
      if (move.position > position) break;
      this.moved.delete(from);
    }
  }
}
