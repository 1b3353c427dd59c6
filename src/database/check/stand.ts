import { countBits, hasBit } from "../../index/bitmap.ts";
import { Indexer } from "../../index/indexer.ts";
import { forEachDocument } from "../../index/term-page.ts";
import { stirHigh, stirLow, uriTerm, type Term } from "../../index/terms.ts";
import { checkColumns } from "./columns.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Stand } from "../stand/stand.ts";
import { StoredBlock } from "../stored-block.ts";

type IsLive = (number: number) => boolean;

/** A sum over postings, so that two sets of them compare in any order and in constant memory. */
class PostingsDigest {
  sum = 0;

  add(term: Term, document: number): void {
    const mixed = stirHigh(stirLow(stirHigh(term | 0, document), (term / 2 ** 32) | 0), document);
    this.sum = (this.sum + mixed) | 0;
  }
}

/** Indexes a stand's documents again, a block at a time, and yields what differs from its stored indexes. */
export function* checkStand(snapshot: Snapshot, standIndex: number): Generator<string> {
  const view = snapshot.view(standIndex);
  const { stand } = view;
  const { deleted, deletedCount } = snapshot.states[standIndex];
  const isLive: IsLive = (number) => !deleted || !hasBit(deleted, number);
  if ((deleted ? countBits(deleted) : 0) !== deletedCount) yield "a document is deleted twice";
  if (stand.blockStarts.at(-1) !== stand.documentCount) yield "it miscounts its documents";

  const [expected, stored] = [new PostingsDigest(), new PostingsDigest()];
  for (let index = 0; index < stand.header.blocks.length; index++)
    yield* checkBlock(snapshot, new StoredBlock(view, index), isLive, expected);
  yield* checkPages(stand, isLive, stored);
  if (stored.sum !== expected.sum) yield "its index does not match its documents";
  yield* checkColumns(snapshot, stand, deleted);
}

/** Adds the postings that the block's live documents should have to `digest`. */
function* checkBlock(
  snapshot: Snapshot,
  block: StoredBlock,
  isLive: IsLive,
  digest: PostingsDigest,
): Generator<string> {
  const { stand } = block.view;
  const { uris, metadata } = stand.catalog(block.index);
  const indexer = new Indexer();
  const numbers: number[] = [];
  for (const [offset, uri] of uris.entries()) {
    const number = stand.blockStarts[block.index] + offset;
    if (!isLive(number)) continue;
    const key = uriTerm(uri);
    numbers.push(number);
    indexer.add(uri, key, metadata[offset], block.table, block.rootOf(number));
    const found = snapshot.find(uri, key);
    if (found?.view !== block.view || found.number !== number)
      yield `${JSON.stringify(uri)} ${found ? "is stored twice" : "cannot be found by its URI"}`;
  }
  indexer.postings.forEach((term, documents, start, end) => {
    for (let index = start; index < end; index++) digest.add(term, numbers[documents[index]]);
  });
}

/** Adds the postings that the live documents have to `digest`. A term that is out of place would never be found. */
function* checkPages(stand: Stand, isLive: IsLive, digest: PostingsDigest): Generator<string> {
  let previous = -1;
  for (const [index, first] of stand.header.pageTerms.entries()) {
    const page = stand.page(index);
    let isInOrder = page.terms[0] === first;
    for (let at = 0; at < page.terms.length; at++) {
      const term = page.terms[at];
      isInOrder &&= term > previous;
      previous = term;
      forEachDocument(page, at, stand.documentCount, (number) => isLive(number) && digest.add(term, number));
    }
    if (!isInOrder) yield `page ${index} of its index is out of order`;
  }
}
