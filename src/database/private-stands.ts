import { hasBit } from "../index/bitmap.ts";
import { EVERYTHING } from "../index/query.ts";
import { uriTerm } from "../index/terms.ts";
import { withDeleted, type StandState } from "./manifest.ts";
import type { Snapshot } from "./snapshot.ts";
import { PartCache } from "./stand/part-cache.ts";
import { Stand } from "./stand/stand.ts";
import type { StoredDocument } from "./stored-block.ts";
import { UpdateBuilder, type PreparedUpdate } from "./update-builder.ts";

/** So many stands of one level become one of the next, since every statement looks into each stand. */
const MERGED_AT_ONCE = 16;

interface Layer {
  state: StandState;
  readonly stand: Stand;
  readonly level: number;
}

/** The documents of a public stand that have one of the first `checked` URIs. */
interface Replaced {
  checked: number;
  readonly numbers: number[];
}

/** What the finished statements of a multi-statement transaction have written. Nobody else sees it yet. */
export class PrivateStands {
  readonly uris = new Set<string>();
  private readonly urisInOrder: string[] = [];
  /** By their ids, which are negative. The oldest is first. */
  private readonly layers = new Map<number, Layer>();
  private replaced = new Map<number, Replaced>();
  private lastId = 0;
  private configuration: PreparedUpdate["configuration"];

  get isEmpty(): boolean {
    return this.uris.size === 0 && !this.configuration;
  }

  /** The update must have been made on a snapshot from `layOver`. */
  add({ stand, deletions, configuration }: PreparedUpdate, uris: Iterable<string>, base: Snapshot): void {
    this.configuration = configuration ?? this.configuration;
    for (const uri of uris) if (this.uris.size < this.uris.add(uri).size) this.urisInOrder.push(uri);
    for (const { stand: id, documents } of deletions) {
      const layer = this.layers.get(id);
      if (layer) layer.state = withDeleted(layer.state, documents);
    }
    this.addLayer(stand, 0, base);
  }

  /** Hides the public versions by URI, because merges may have moved them since. */
  layOver(base: Snapshot): Snapshot {
    if (this.isEmpty) return base;
    this.replaced = new Map(base.states.map((state) => [state.id, this.replacedIn(state, base)]));
    const states = base.states.map((state) => {
      const { id, deleted } = state;
      const live =
        this.replaced.get(id)?.numbers.filter((number) => !deleted || !hasBit(deleted, number)) ?? [];
      return live.length > 0 ? withDeleted(state, new Int32Array(live)) : state;
    });
    return this.over(base, states, [...this.layers.values()], this.configuration);
  }

  documents(base: Snapshot): Iterable<StoredDocument> {
    return this.over(base, [], [...this.layers.values()])
      .search(EVERYTHING)
      .documents();
  }

  /** All of it as one update, of documents that the transaction has locked. */
  prepare(base: Snapshot): PreparedUpdate {
    const own = this.over(base, [], [...this.layers.values()]);
    const update = new UpdateBuilder(base);
    for (const uri of this.uris) {
      const key = uriTerm(uri);
      const document = own.find(uri, key);
      if (document) copy(document, update, base.find(uri, key));
      else update.remove(key, base.find(uri, key));
    }
    return { ...update.finish([]), configuration: this.configuration };
  }

  private addLayer(stand: PreparedUpdate["stand"], level: number, base: Snapshot): void {
    if (!stand) return;
    const state = { ...stand.shape, id: --this.lastId, deleted: undefined, deletedCount: 0 };
    const blobs = { readBlob: ([, part]: readonly number[]) => Buffer.from(stand.parts[part]) };
    this.layers.set(state.id, {
      state,
      stand: new Stand(state, blobs, new PartCache(Infinity), base.compilePath),
      level,
    });
    const peers = [...this.layers.values()].filter((layer) => layer.level === level);
    if (peers.length < MERGED_AT_ONCE) return;
    const merged = new UpdateBuilder(base);
    for (const document of this.over(base, [], peers).search(EVERYTHING).documents()) copy(document, merged);
    for (const peer of peers) this.layers.delete(peer.state.id);
    this.addLayer(merged.finish([]).stand, level + 1, base);
  }

  private replacedIn(state: StandState, base: Snapshot): Replaced {
    const known = this.replaced.get(state.id) ?? { checked: 0, numbers: [] };
    const alone = this.over(base, [state], []);
    while (known.checked < this.urisInOrder.length) {
      const old = alone.find(this.urisInOrder[known.checked++]);
      if (old) known.numbers.push(old.number);
    }
    return known;
  }

  private over(
    base: Snapshot,
    states: readonly StandState[],
    layers: readonly Layer[],
    configuration?: Snapshot["configuration"],
  ): Snapshot {
    const stands = new Map(layers.map(({ state, stand }) => [state.id, stand]));
    const all = [...states, ...layers.map(({ state }) => state)];
    return base.withStands(all, ({ id }) => stands.get(id) as Stand, configuration);
  }
}

function copy(document: StoredDocument, update: UpdateBuilder, old?: StoredDocument): void {
  update.write(document.uri, uriTerm(document.uri), document.metadata, document.node(), old);
}
