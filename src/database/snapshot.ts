import { countBits, hasBit, intersect, keepFirst, subtract, type Bitmap } from "../index/bitmap.ts";
import type { IndexDefinition } from "../index/columns/definition.ts";
import { extractorOf, valuesBelow, type Extractor, type PathCompiler } from "../index/columns/extract.ts";
import { EVERYTHING, type Query } from "../index/query.ts";
import { resolve, toTermQuery, type Bound, type TermQuery } from "../index/resolve.ts";
import { uriTerm, type Term } from "../index/terms.ts";
import type { NodeTable } from "../model/nodes/table.ts";
import { databaseProperties, requireDatabase } from "./config/configuration.ts";
import type { Configuration, DatabaseConfiguration } from "./config/configuration.ts";
import type { DatabaseProperties } from "./config/database-properties.ts";
import { indexesOf } from "./config/indexes.ts";
import type { StandState } from "./manifest.ts";
import { MatchCursor } from "./match-cursor.ts";
import { mayAccess, readableBy } from "./security/access.ts";
import type { Principal } from "./security/principal.ts";
import { hasColumn } from "./stand/layout.ts";
import type { Stand } from "./stand/stand.ts";
import { StoredDocument, type StandView } from "./stored-block.ts";

// Each snapshot takes its own range of table orders: one per document, since blocks are fewer.
let nextOrder = 1;

/** A query is put to one stand after another. */
const translations = { sure: new WeakMap<Query, TermQuery>(), possible: new WeakMap<Query, TermQuery>() };

/** The documents of a stand that a user may read. Neither ever changes. */
const readable = new WeakMap<Principal, WeakMap<Stand, Bitmap | undefined>>();

/** One database at one position of the commit log. Documents come out of it only through `find` and `matches`. */
export class Snapshot {
  readonly database: string;
  readonly position: number;
  readonly states: readonly StandState[];
  readonly configuration: Configuration;
  readonly compilePath: PathCompiler;
  private readonly own: DatabaseConfiguration;
  private ownProperties: DatabaseProperties | undefined;
  private readonly openStand: (state: StandState) => Stand;
  private readonly firstOrders: number[];
  private readonly views: (StandView | undefined)[];
  /** Present if it is another snapshot as a user sees that. */
  private restriction: { readonly whole: Snapshot; readonly reader: Principal } | undefined;
  private restricted: Map<Principal, Snapshot> | undefined;

  constructor(
    database: string,
    position: number,
    states: readonly StandState[],
    openStand: (state: StandState) => Stand,
    configuration: Configuration,
    compilePath: PathCompiler,
  ) {
    this.compilePath = compilePath;
    this.configuration = configuration;
    this.own = requireDatabase(configuration, database);
    this.database = database;
    this.position = position;
    this.states = states;
    this.openStand = openStand;
    this.firstOrders = states.map((state) => (nextOrder += state.documentCount) - state.documentCount);
    this.views = states.map(() => undefined);
  }

  /** Without the documents that the user may not read. The others keep their identity. */
  seenBy(reader: Principal): Snapshot {
    if (reader.isAdmin) return this;
    let seen = this.restricted?.get(reader);
    if (!seen) {
      const { database, position, states, openStand, configuration, compilePath } = this;
      seen = new Snapshot(database, position, states, openStand, configuration, compilePath);
      seen.restriction = { whole: this, reader };
      (this.restricted ??= new Map()).set(reader, seen);
    }
    return seen;
  }

  /** What the rarity of a word is measured against. Unless it is restricted, deleted documents count too. */
  get documentCount(): number {
    const countIn = (state: StandState, index: number): number =>
      this.restriction
        ? countBits(this.matching(EVERYTHING, index, "sure") ?? new Int32Array(0))
        : state.documentCount;
    return this.states.reduce((sum, state, index) => sum + countIn(state, index), 0);
  }

  get properties(): DatabaseProperties {
    return (this.ownProperties ??= databaseProperties(this.own));
  }

  /** Its range and geospatial indexes. */
  get indexes(): readonly IndexDefinition[] {
    return indexesOf(this.own);
  }

  /** If not, the index still gives whole answers, but reads the documents of the stands that lack it. */
  isBuilt(index: IndexDefinition): boolean {
    return this.states.every((state) => hasColumn(state, index));
  }

  /** Those that are worth planning with. */
  get builtIndexes(): readonly IndexDefinition[] {
    return this.indexes.filter((index) => this.isBuilt(index));
  }

  extractor(index: IndexDefinition): Extractor {
    return extractorOf(index, this.compilePath);
  }

  /** What the index would hold for a subtree of any table. */
  valuesBelow(index: IndexDefinition, table: NodeTable, row: number): ReturnType<typeof valuesBelow> {
    return valuesBelow(index, this.extractor(index), table, row);
  }

  /** The live documents of one stand that match. */
  matching(query: Query, standIndex: number, bound: Bound): Bitmap | undefined {
    const terms = translations[bound].get(query) ?? toTermQuery(query, bound);
    translations[bound].set(query, terms);
    return this.matches(terms, standIndex);
  }

  view(index: number): StandView {
    if (this.restriction) return this.restriction.whole.view(index);
    return (this.views[index] ??= {
      stand: this.openStand(this.states[index]),
      firstOrder: this.firstOrders[index],
      snapshot: this,
    });
  }

  /** The same position with other stands, of which `openPrivate` opens those with negative ids. */
  withStands(
    states: readonly StandState[],
    openPrivate: (state: StandState) => Stand = this.openStand,
    configuration: Configuration = this.configuration,
  ): Snapshot {
    const open = (state: StandState): Stand => (state.id < 0 ? openPrivate(state) : this.openStand(state));
    return new Snapshot(this.database, this.position, states, open, configuration, this.compilePath);
  }

  /** Lets nodes keep the identity that they had in an earlier snapshot, as far as its stands are still there. */
  succeed(earlier: Snapshot): void {
    for (const [index, { id }] of this.states.entries()) {
      const before = earlier.states.findIndex((state) => state.id === id);
      if (before < 0) return;
      this.firstOrders[index] = earlier.firstOrders[before];
    }
  }

  find(uri: string, key: Term = uriTerm(uri)): StoredDocument | undefined {
    // Documents that change often are in the newest stands.
    for (let index = this.states.length - 1; index >= 0; index--) {
      const view = this.view(index);
      const { deleted } = this.states[index];
      for (const number of view.stand.documentsWithUri(key)) {
        if (deleted && hasBit(deleted, number)) continue;
        const document = new StoredDocument(view, number);
        if (document.uri !== uri) continue;
        return !this.restriction || mayAccess(this.restriction.reader, document.metadata, "read")
          ? document
          : undefined;
      }
    }
    return undefined;
  }

  /** The documents that surely match or may match. */
  search(query: Query): MatchCursor {
    const possible = toTermQuery(query, "possible");
    return this.cursor((index) => this.matches(possible, index));
  }

  /** See `Documents.partition`. `onSure` is told of the documents that the count rests on. */
  partition(
    query: Query,
    purpose: "count" | "exists",
    onSure?: (view: StandView, documents: Bitmap) => void,
  ): { sure: number; unsure: MatchCursor } {
    const possible = toTermQuery(query, "possible");
    const certain = toTermQuery(query, "sure");
    const unsure: (Bitmap | undefined)[] = [];
    let sure = 0;
    for (let index = 0; index < this.states.length && (purpose === "count" || sure === 0); index++) {
      const candidates = this.matches(possible, index);
      let matches = candidates && this.matches(certain, index);
      unsure.push(candidates && subtract(candidates, matches));
      if (!matches) continue;
      if (purpose === "exists") matches = keepFirst(matches);
      sure += countBits(matches);
      onSure?.(this.view(index), matches);
    }
    return { sure, unsure: this.cursor((index) => unsure[index]) };
  }

  /** As `matching`, for a query that is asked of many stands. */
  matches(query: TermQuery, index: number): Bitmap | undefined {
    const { stand } = this.view(index);
    const found = resolve(query, stand);
    const live = found && subtract(found, this.states[index].deleted);
    if (!live || !this.restriction) return live;
    const allowed = readableIn(stand, this.restriction.reader);
    return allowed && intersect(live, allowed);
  }

  private cursor(matchesIn: (index: number) => Bitmap | undefined): MatchCursor {
    return new MatchCursor(this.states.length, (index) => this.view(index), matchesIn);
  }
}

function readableIn(stand: Stand, reader: Principal): Bitmap | undefined {
  let known = readable.get(reader);
  if (!known) readable.set(reader, (known = new WeakMap()));
  if (!known.has(stand)) known.set(stand, resolve(toTermQuery(readableBy(reader), "sure"), stand)?.slice());
  return known.get(stand);
}
