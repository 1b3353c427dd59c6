import { countBits, hasBit } from "../index/bitmap.ts";
import { Indexer } from "../index/indexer.ts";
import { forEachDocument } from "../index/term-page.ts";
import { stirHigh, stirLow, uriTerm, type Term } from "../index/terms.ts";
import { CoppiceError } from "../model/errors.ts";
import { checkColumns } from "./check-columns.ts";
import type { StandState } from "./manifest.ts";
import type { Snapshot } from "./snapshot.ts";
import { StoredBlock, type StandView } from "./stored-block.ts";

export interface CheckReport {
  readonly documents: number;
  readonly stands: number;
  readonly bytes: number;
  readonly problems: string[];
}

/** Reads every part against its checksum, and indexes every document again to compare with the stored index. */
export function checkDatabase(snapshot: Snapshot): CheckReport {
  const { states } = snapshot;
  const problems = states.flatMap((state, index) => {
    try {
      return checkStand(snapshot, snapshot.view(index), state).map(
        (problem) => `stand ${state.id}: ${problem}`,
      );
    } catch (error) {
      if (!(error instanceof CoppiceError)) throw error;
      return `stand ${state.id}: ${error.message}`;
    }
  });
  return {
    documents: states.reduce((sum, state) => sum + state.documentCount - state.deletedCount, 0),
    stands: states.length,
    bytes: states.flatMap((state) => [state, ...state.columns]).reduce((sum, { bytes }) => sum + bytes, 0),
    problems,
  };
}

/** A sum over postings, so that two sets of them compare in any order and in constant memory. */
class PostingsDigest {
  sum = 0;

  add(term: Term, document: number): void {
    const mixed = stirHigh(stirLow(stirHigh(term | 0, document), (term / 2 ** 32) | 0), document);
    this.sum = (this.sum + mixed) | 0;
  }
}

function checkStand(snapshot: Snapshot, view: StandView, state: StandState): string[] {
  const { stand } = view;
  const { deleted } = state;
  const isLive = (number: number): boolean => !deleted || !hasBit(deleted, number);
  const problems: string[] = [];
  if ((deleted ? countBits(deleted) : 0) !== state.deletedCount) problems.push("a document is deleted twice");

  const expected = new PostingsDigest();
  for (let index = 0; index < stand.header.blocks.length; index++) {
    problems.push(...checkBlock(snapshot, new StoredBlock(view, index), isLive, expected));
  }
  const stored = new PostingsDigest();
  for (let index = 0; index < stand.pageCount; index++) {
    const page = stand.page(index);
    page.terms.forEach((term, at) => {
      forEachDocument(page, at, stand.documentCount, (number) => isLive(number) && stored.add(term, number));
    });
  }
  if (stored.sum !== expected.sum) problems.push("its index does not match its documents");
  return [...problems, ...checkColumns(snapshot, stand, deleted)];
}

/** Adds the postings that the block's live documents should have to `digest`. */
function checkBlock(
  snapshot: Snapshot,
  block: StoredBlock,
  isLive: (number: number) => boolean,
  digest: PostingsDigest,
): string[] {
  const { stand } = block.view;
  const { uris, metadata } = stand.catalog(block.index);
  const indexer = new Indexer();
  const numbers: number[] = [];
  const problems: string[] = [];
  uris.forEach((uri, offset) => {
    const number = stand.blockStarts[block.index] + offset;
    if (!isLive(number)) return;
    const key = uriTerm(uri);
    numbers.push(number);
    indexer.add(uri, key, metadata[offset], block.table, block.rootOf(number));
    const found = snapshot.find(uri, key);
    if (found?.view !== block.view || found.number !== number) {
      problems.push(`${JSON.stringify(uri)} ${found ? "is stored twice" : "cannot be found by its URI"}`);
    }
  });
  indexer.postings.forEach((term, documents, start, end) => {
    for (let index = start; index < end; index++) digest.add(term, numbers[documents[index]]);
  });
  return problems;
}
