import type { Snapshot } from "../database/snapshot.ts";
import { type StandView, StoredBlock, StoredDocument } from "../database/stored-block.ts";
import type { Transaction } from "../database/transaction.ts";
import { formatOf } from "../formats/node-format.ts";
import { type Bitmap, countBits, hasBit, keepFirst, nextBit, subtract } from "../index/bitmap.ts";
import { type Query, UNKNOWN } from "../index/query.ts";
import { type TermQuery, toTermQuery } from "../index/resolve.ts";
import { XNode } from "../model/nodes/node.ts";
import { allOf, type Matcher } from "./matcher.ts";
import type { SearchOptions } from "./options.ts";
import { scoreCandidates, type StandScores } from "./relevance.ts";
import type { SearchPath } from "./search-path.ts";
import { type Candidates, Tree } from "./tree.ts";

/** The candidates of one stand. */
interface StandCandidates extends Candidates {
  readonly index: number;
  readonly view: StandView;
  /** Those whose document node is known to match, once that has been asked. */
  sure?: Bitmap | null;
}

export interface Candidate {
  readonly among: StandCandidates;
  readonly number: number;
}

/** The origin of the nodes that a search finds in one document, from which cts:score learns about them. */
export class Finding extends StoredBlock {
  readonly search: Search;
  readonly candidate: Candidate;
  /** How many candidates came before it. */
  readonly rank: number;

  constructor(search: Search, candidate: Candidate, rank: number) {
    const { among, number } = candidate;
    super(among.view, among.stand.blockOf(number));
    this.search = search;
    this.candidate = candidate;
    this.rank = rank;
  }
}

/** A path and a query, over one snapshot. A stand is searched, and a document read, only once it is needed. */
export class Search {
  readonly snapshot: Snapshot;
  readonly options: SearchOptions;
  /** Whether a document has a node to find. */
  readonly index: Query;
  private readonly transaction: Transaction;
  private readonly path: SearchPath;
  private readonly matcher: Matcher;
  private readonly possible: TermQuery;
  private readonly stands: (StandCandidates | null)[] = [];
  private wholeSure: TermQuery | undefined = undefined;
  private allScores: (StandScores | undefined)[] | undefined = undefined;

  constructor(transaction: Transaction, path: SearchPath, matcher: Matcher, options: SearchOptions) {
    this.transaction = transaction;
    this.snapshot = transaction.snapshot;
    this.path = path;
    this.matcher = matcher;
    this.options = options;
    const narrowing = path.isIndexed ? matcher.index(!path.select) : UNKNOWN;
    this.index = allOf(path.index, narrowing, ...(options.format ? [UNKNOWN] : []));
    this.possible = toTermQuery(this.index, "possible");
  }

  candidatesIn(index: number): StandCandidates | undefined {
    if (this.stands.at(index) === undefined) {
      const { snapshot } = this;
      const documents = snapshot.matches(this.possible, index);
      const view = snapshot.view(index);
      this.stands[index] = documents ? { index, view, stand: view.stand, documents, sure: undefined } : null;
    }
    return this.stands[index] ?? undefined;
  }

  get allCandidates(): StandCandidates[] {
    return this.snapshot.states.flatMap((_, index) => this.candidatesIn(index) ?? []);
  }

  get candidateCount(): number {
    return this.allCandidates.reduce((sum, { documents }) => sum + countBits(documents), 0);
  }

  /** For each stand. */
  get scores(): readonly (StandScores | undefined)[] {
    const { snapshot } = this;
    return (this.allScores ??= scoreCandidates(
      snapshot,
      snapshot.states.map((_, index) => this.candidatesIn(index)?.documents),
      this.matcher.terms,
      this.options,
    ));
  }

  scoreOf({ among, number }: Candidate): number {
    return this.scores[among.index]?.of(number) ?? 0;
  }

  /** Its nodes are not read. */
  documentOf({ among, number }: Candidate): StoredDocument {
    this.transaction.onRead(among.view, number);
    return new StoredDocument(among.view, number);
  }

  *inDocumentOrder(): Generator<Candidate> {
    for (let index = 0; index < this.snapshot.states.length; index++) {
      const among = this.candidatesIn(index);
      for (let number = -1; among && (number = nextBit(among.documents, number + 1)) >= 0;)
        yield { among, number };
    }
  }

  /** Reads a candidate, and returns its matching nodes in document order. */
  nodesOf(candidate: Candidate, rank: number, limit = this.options.onePerDocument ? 1 : Infinity): XNode[] {
    const { among, number } = candidate;
    const anchors =
      this.path.select && this.path.isIndexed ? this.matcher.anchors?.(among, number) : undefined;
    const finding = new Finding(this, candidate, rank);
    const { table } = finding;
    const root = finding.rootOf(number);
    this.transaction.onRead(among.view, number);
    if (this.options.format && formatOf(new XNode(table, root)) !== this.options.format) return [];

    const found: XNode[] = [];
    for (const node of this.path.nodesIn(table, root, anchors)) {
      const isStored = node.table === table;
      const isWhole = isStored && table.sizes[node.row] + 1 >= table.sizes[root];
      const matches =
        (isWhole && this.isSure(candidate)) ||
        this.matcher.test(new Tree(node, isStored ? among : undefined, number), node.row);
      if (matches && found.push(node) === limit) break;
    }
    return found;
  }

  countNodes(): number {
    if (!this.path.select || this.options.onePerDocument) return this.countDocuments();
    let count = 0;
    for (const candidate of this.inDocumentOrder()) count += this.nodesOf(candidate, 0).length;
    return count;
  }

  /** How many documents have a node to find, up to `most`. It reads only those that the indexes leave in doubt. */
  countDocuments(most = Infinity): number {
    const certain = toTermQuery(this.index, "sure");
    let count = 0;
    for (let index = 0; index < this.snapshot.states.length && count < most; index++) {
      const among = this.candidatesIn(index);
      if (!among) continue;
      const sure = this.resolved(certain, among);
      if (sure) {
        this.transaction.onCounted(among.view, most === 1 ? keepFirst(sure.slice()) : sure);
        count += countBits(sure);
      }
      const unsure =
        sure === among.documents
          ? undefined
          : sure
            ? subtract(among.documents.slice(), sure)
            : among.documents;
      for (let number = -1; unsure && count < most && (number = nextBit(unsure, number + 1)) >= 0;) {
        count += this.nodesOf({ among, number }, 0, 1).length;
      }
    }
    return Math.floor(Math.max(0, Math.min(count, most)));
  }

  private isSure({ among, number }: Candidate): boolean {
    this.wholeSure ??= toTermQuery(this.matcher.index(true), "sure");
    if (among.sure === undefined) among.sure = this.resolved(this.wholeSure, among) ?? null;
    return among.sure !== null && hasBit(among.sure, number);
  }

  /** Right for the candidates, if not for other documents. */
  private resolved(query: TermQuery, among: StandCandidates): Bitmap | undefined {
    const { possible } = this;
    const isImplied =
      query === possible ||
      (typeof possible !== "number" && possible.kind === "all" && possible.of.includes(query));
    return isImplied ? among.documents : this.snapshot.matches(query, among.index);
  }
}
