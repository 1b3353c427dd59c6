import type { PathCompiler } from "../index/columns/extract.ts";
import { EVERYTHING } from "../index/query.ts";
import { uriTerm } from "../index/terms.ts";
import { withDeleted, type StandState } from "./manifest.ts";
import type { Snapshot } from "./snapshot.ts";
import { PartCache } from "./stand/part-cache.ts";
import { Stand } from "./stand/stand.ts";
import type { StoredDocument } from "./stored-block.ts";
import { UpdateBuilder, type PreparedUpdate } from "./update-builder.ts";

/** What the finished statements of a multi-statement transaction have written. Nobody else sees it yet. */
export class PrivateStands {
  readonly uris = new Set<string>();
  /** The stand with the id -n is at index n - 1 of both. */
  private readonly states: StandState[] = [];
  private readonly stands: Stand[] = [];
  private readonly cache = new PartCache(Infinity);
  private configuration: PreparedUpdate["configuration"];

  get isEmpty(): boolean {
    return this.uris.size === 0 && !this.configuration;
  }

  /** The update must have been made on a snapshot from `layOver`. */
  add(
    { stand, deletions, configuration }: PreparedUpdate,
    uris: Iterable<string>,
    compilePath: PathCompiler,
  ): void {
    this.configuration = configuration ?? this.configuration;
    for (const uri of uris) this.uris.add(uri);
    for (const { stand: id, documents } of deletions) {
      if (id < 0) this.states[-id - 1] = withDeleted(this.states[-id - 1], documents);
    }
    if (!stand) return;
    const state = { ...stand.shape, id: -this.states.length - 1, deleted: undefined, deletedCount: 0 };
    const blobs = { readBlob: ([, part]: readonly number[]) => Buffer.from(stand.parts[part]) };
    this.states.push(state);
    this.stands.push(new Stand(state, blobs, this.cache, compilePath));
  }

  /** Hides the public versions by URI, because merges may have moved them since. */
  layOver(base: Snapshot): Snapshot {
    if (this.isEmpty) return base;
    const hidden = new Map<number, number[]>();
    for (const uri of this.uris) {
      const old = base.find(uri);
      if (!old) continue;
      const { id } = old.view.stand;
      if (!hidden.has(id)) hidden.set(id, []);
      hidden.get(id)?.push(old.number);
    }
    const states = base.states.map((state) => {
      const numbers = hidden.get(state.id);
      return numbers ? withDeleted(state, new Int32Array(numbers)) : state;
    });
    return base.withStands([...states, ...this.states], ({ id }) => this.stands[-id - 1], this.configuration);
  }

  documents(base: Snapshot): Iterable<StoredDocument> {
    return this.alone(base).search(EVERYTHING).documents();
  }

  /** All of it as one update, of documents that the transaction has locked. */
  prepare(base: Snapshot): PreparedUpdate {
    const own = this.alone(base);
    const update = new UpdateBuilder(base);
    for (const uri of this.uris) {
      const key = uriTerm(uri);
      const document = own.find(uri, key);
      if (document) {
        const { table, row } = document.node();
        const root = update.builder.table.rowCount;
        update.builder.copy(table, row);
        update.write(uri, key, document.metadata, root, base.find(uri, key));
      } else update.remove(key, base.find(uri, key));
    }
    return { ...update.finish([]), configuration: this.configuration };
  }

  private alone(base: Snapshot): Snapshot {
    return base.withStands(this.states, ({ id }) => this.stands[-id - 1]);
  }
}
