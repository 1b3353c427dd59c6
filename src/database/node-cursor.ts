import { type Bitmap, hasBit, intersect, nextBit } from "../index/bitmap.ts";
import type { IndexDefinition } from "../index/columns/definition.ts";
import { candidateDocuments, documentsOf, matchingNodes, nodeKey } from "../index/columns/nodes.ts";
import { Spellings } from "../index/columns/spellings.ts";
import { NodePattern } from "../index/node-pattern.ts";
import type { Query } from "../index/query.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { type NodeSearch, wellPlaced } from "./node-search.ts";
import type { Snapshot } from "./snapshot.ts";
import { type StandView, StoredBlock } from "./stored-block.ts";

/** Told of each document that an answer rests on, and whether its nodes were read. */
type DocumentListener = (view: StandView, number: number, isRead: boolean) => void;

/** The matching entries of one stand, and the part of them that is in the current document. */
interface Entries {
  readonly keys: Float64Array;
  /** The steps down to an entry. Absent where entries are the wanted nodes themselves. */
  readonly below: NodePattern | undefined;
  start: number;
  end: number;
}

/** Walks the documents in which a search may find nodes. It reads one only if the columns cannot answer. */
export class NodeCursor {
  /** Whether the current document's nodes are known to meet the conditions that the tests stand for. */
  isSure = false;
  /** That of the last `rows`. */
  table!: NodeTable;
  private readonly snapshot: Snapshot;
  private readonly search: NodeSearch;
  private readonly listener: DocumentListener;
  private readonly pattern: NodePattern;
  private readonly placement: Query;
  private standIndex = -1;
  private view!: StandView;
  private documents: Bitmap | undefined = undefined;
  private placed: Bitmap | undefined = undefined;
  private lists: Entries[] = [];
  private number = -1;
  private block: StoredBlock | undefined = undefined;
  private spellings: Spellings | undefined = undefined;

  constructor(snapshot: Snapshot, search: NodeSearch, listener: DocumentListener) {
    this.snapshot = snapshot;
    this.search = search;
    this.listener = listener;
    this.pattern = new NodePattern(search.pattern);
    this.placement = wellPlaced(search);
  }

  next(): boolean {
    while (!this.documents || (this.number = nextBit(this.documents, this.number + 1)) < 0) {
      if (this.standIndex + 1 === this.snapshot.states.length) return false;
      this.enterStand(++this.standIndex);
    }
    const [from, to] = [nodeKey(this.number, 0), nodeKey(this.number + 1, 0)];
    for (const list of this.lists) {
      const { keys } = list;
      let at = list.end;
      while (keys[at] < from) at++;
      list.start = at;
      while (at < keys.length && keys[at] < to) at++;
      list.end = at;
    }
    return true;
  }

  /** The current document's nodes in `table`, ascending. */
  rows(): number[] {
    const root = this.read();
    const { table, pattern } = this;
    const offset = root - nodeKey(this.number, 0);
    let rows: number[] | undefined;
    for (const { keys, below, start, end } of this.lists) {
      const entries: number[] = [];
      for (let at = start; at < end; at++) entries.push(keys[at] + offset);
      rows = below ? origins(table, entries, below, rows) : entries;
    }
    rows ??= Array.from({ length: table.sizes[root] }, (_, at) => root + at);
    return this.isPlaced ? rows : rows.filter((row) => pattern.matches(table, row));
  }

  count(): number {
    if (!this.isPlaced) return this.rows().length;
    this.listener(this.view, this.number, false);
    const [{ below, start, end }] = this.lists;
    return below ? 1 : end - start;
  }

  /** Whether `texts` can stand in for `rows`. */
  get hasTexts(): boolean {
    return this.isSure && this.isPlaced && !this.lists[0].below;
  }

  /** How the nodes spell their values in an index that one of the tests is on, less most that were given before. */
  texts(index: IndexDefinition): string[] {
    this.listener(this.view, this.number, false);
    const [{ keys, start, end }] = this.lists;
    return (this.spellings ??= new Spellings(this.view.stand.column(index))).fresh(keys, start, end);
  }

  private get isPlaced(): boolean {
    return this.placed !== undefined && hasBit(this.placed, this.number);
  }

  private read(): number {
    const { view, number } = this;
    if (!this.block || number >= view.stand.blockStarts[this.block.index + 1]) {
      this.block = new StoredBlock(view, view.stand.blockOf(number));
    }
    this.table = this.block.table;
    this.listener(view, number, true);
    return this.block.rootOf(number);
  }

  private enterStand(index: number): void {
    const { stand } = (this.view = this.snapshot.view(index));
    this.number = -1;
    this.block = this.spellings = undefined;
    this.lists = [];
    this.documents = this.narrow(this.candidates());
    if (!this.documents) return;
    this.placed = this.snapshot.matching(this.placement, index, "sure");
    this.isSure = this.search.tests.every(
      ({ query, isExact }) => isExact && !(query.orLeftOut && stand.column(query.index).leftOut),
    );
  }

  /** The extremes of the columns come first, as they rule out most stands with no read. */
  private candidates(): Bitmap | undefined {
    const inRange = this.search.tests.map(({ query }) => candidateDocuments(this.view.stand, query));
    if (inRange.includes(undefined)) return undefined;
    const matching = this.snapshot.matching(this.search.query, this.standIndex, "possible");
    return inRange.reduce((found, more) => found && more && intersect(found, more), matching);
  }

  private narrow(documents: Bitmap | undefined): Bitmap | undefined {
    const { stand } = this.view;
    const { tests } = this.search;
    const own = tests.filter(({ steps }) => steps.length === 0);
    const groups = [own, ...tests.filter(({ steps }) => steps.length > 0).map((test) => [test])];
    for (const group of groups) {
      if (!documents || group.length === 0) continue;
      const keys = matchingNodes(
        stand,
        group.map(({ query }) => query),
        documents,
      );
      this.lists.push({
        keys,
        below: group === own ? undefined : new NodePattern(group[0].steps),
        start: 0,
        end: 0,
      });
      documents = documentsOf(keys, stand.documentCount);
    }
    return documents;
  }
}

/** The nodes from which the steps lead to the entries. With `among`, only those of them. */
function origins(
  table: NodeTable,
  entries: readonly number[],
  below: NodePattern,
  among?: number[],
): number[] {
  const found = new Set(entries.map((row) => below.originOf(table, row)));
  found.delete(-1);
  return among ? among.filter((row) => found.has(row)) : [...found].sort((a, b) => a - b);
}
