import { deserialize, serialize } from "node:v8";
import type { Hosts, LeaseListener, Leases } from "../hosts.ts";
import type { RecordChange, RecordKey } from "../store.ts";
import type { Body, Row } from "./journal.ts";
import type { Turns } from "./turns.ts";

/** The key of a lease goes on with its host, its topic and its name. */
const LEASE = "lease";
/** The topic of the lease by which a host takes part. Its value is the id of its session. */
const MEMBER = "member";
/** The key goes on with a session whose host was evicted, and the value says when. */
const EVICTED = "evicted";
/** How long the receipts of such a session are kept. */
const RETURN_MILLISECONDS = 7 * 24 * 3600 * 1000;

export type Reports = Readonly<Record<string, unknown>>;

interface Topic {
  readonly others: Map<string, unknown>;
  listener?: LeaseListener<never>;
}

/** What the hosts of a cluster tell each other. All but the reports travels with writes. */
export class Peers implements Hosts {
  readonly id: string;
  readonly others = new Set<string>();
  readonly canLapse = true;
  /** By host, as of the last heartbeat. */
  lastReports: ReadonlyMap<string, Reports> = new Map();
  private readonly session: string;
  private readonly turns: Turns;
  private readonly broken: AbortSignal;
  private readonly topics = new Map<string, Topic>();
  private readonly evictions = new Map<string, number>();
  private readonly writeListeners: ((records: readonly RecordChange[]) => void)[] = [];
  private readonly leaveListeners: (() => void)[] = [];
  private readonly hearers = new Map<string, (notes: never[]) => void>();
  private readonly reporters = new Map<string, () => unknown>();
  /** The keys, as JSON, of this host's leases in the store. */
  private readonly held = new Set<string>();
  /** For the next write, likewise by key. */
  private readonly changes = new Map<string, (() => unknown) | undefined>();
  private told = new Map<string, unknown[]>();

  constructor(id: string, session: string, turns: Turns, broken: AbortSignal) {
    this.id = id;
    this.session = session;
    this.turns = turns;
    this.broken = broken;
  }

  get hasTurn(): boolean {
    return this.turns.hasTurn;
  }

  get hasChanges(): boolean {
    return this.changes.size > 0;
  }

  get ownReports(): Reports {
    return Object.fromEntries(Array.from(this.reporters, ([topic, report]) => [topic, report()]));
  }

  onTurn(action: () => void): void {
    this.turns.onTurn(action);
  }

  async catchUp(): Promise<void> {
    await this.turns.catchUp();
    this.broken.throwIfAborted();
  }

  onWrite(listener: (records: readonly RecordChange[]) => void): void {
    this.writeListeners.push(listener);
  }

  onLeave(listener: () => void): void {
    this.leaveListeners.push(listener);
  }

  notes<Note>(topic: string, hear: (notes: Note[]) => void): (note: () => Note) => void {
    this.hearers.set(topic, hear);
    return (note) => {
      if (this.others.size === 0) return;
      if (!this.told.get(topic)?.push(note())) this.told.set(topic, [note()]);
    };
  }

  leases<Value>(name: string, listener: LeaseListener<Value>): Leases<Value> {
    const topic = this.topic(name);
    const others = topic.others as Map<string, Value>;
    const keyOf = (lease: string | number): RecordKey => [LEASE, this.id, name, lease];
    topic.listener = listener;
    for (const value of others.values()) listener(value, undefined);
    return {
      others,
      hold: (lease, value) => this.change(keyOf(lease), value),
      release: (lease) => {
        const key = JSON.stringify(keyOf(lease));
        if (this.held.has(key)) this.change(keyOf(lease), undefined);
        else this.changes.delete(key);
      },
    };
  }

  reports<Report>(topic: string, own: () => Report): () => (Report | undefined)[] {
    this.reporters.set(topic, own);
    return () => Array.from(this.others, (host) => this.lastReports.get(host)?.[topic] as Report | undefined);
  }

  mayReturn(session: string): boolean {
    const members = [...this.topic(MEMBER).others.values()];
    return session === this.session || members.includes(session) || this.evictions.has(session);
  }

  /** Call it in a turn. Returns the hosts that the session had before. */
  join(): string[] {
    const earlier = [...this.topic(MEMBER).others].filter(([, session]) => session === this.session);
    const hosts = earlier.map(([key]) => hostOf(key));
    this.evict(hosts);
    for (const [session, time] of this.evictions)
      if (session === this.session || time + RETURN_MILLISECONDS < Date.now())
        this.changeForAll([[[EVICTED, session]]]);
    this.change([LEASE, this.id, MEMBER, ""], () => this.session);
    return hosts;
  }

  /** Call it just before the last `takeOutgoing`. */
  leave(): void {
    for (const key of this.changes.keys()) if (hostOf(key) === this.id) this.changes.delete(key);
    for (const key of this.held) this.changes.set(key, undefined);
  }

  /** Call it in a turn. Ends all the leases of these hosts. */
  evict(hosts: readonly string[]): void {
    const rows: Row[] = [];
    for (const [name, { others }] of this.topics) {
      for (const [key, value] of others) {
        if (!hosts.includes(hostOf(key))) continue;
        rows.push([JSON.parse(key) as RecordKey]);
        if (name === MEMBER) rows.push([[EVICTED, value as string], serialize(Date.now())]);
      }
    }
    this.changeForAll(rows);
  }

  /** What this turn adds to the write. */
  takeOutgoing(): Required<Pick<Body, "rows" | "notes">> {
    const notes = this.told;
    const rows = Array.from(this.changes, ([text, value]): Row => {
      const key = JSON.parse(text) as RecordKey;
      if (value && key[0] === LEASE) this.held.add(text);
      else this.held.delete(text);
      return [key, value && serialize(value())];
    });
    this.told = new Map();
    this.changes.clear();
    return { rows, notes };
  }

  /** Whether the write ends this host's leases. */
  isEvictedBy({ rows }: Body): boolean {
    return rows.some(([key]) => key[0] === LEASE && key[1] === this.id);
  }

  hear({ rows, notes }: Body, records: readonly RecordChange[]): void {
    for (const listener of this.writeListeners) listener(records);
    for (const [topic, some] of notes ?? []) this.hearers.get(topic)?.(some as never[]);
    this.hearLeases(rows);
  }

  private hearLeases(rows: readonly Row[]): void {
    const leases = rows.filter(([key]) => key[0] === LEASE);
    for (const [[kind, name], value] of rows) {
      if (kind !== EVICTED) continue;
      if (value) this.evictions.set(String(name), deserialize(value) as number);
      else this.evictions.delete(String(name));
    }
    for (const [[, host, topic], value] of leases) {
      if (topic !== MEMBER) continue;
      if (value) this.others.add(String(host));
      else if (this.others.delete(String(host))) for (const listener of this.leaveListeners) listener();
    }
    for (const [key, value] of leases) {
      const { others, listener } = this.topic(String(key[2]));
      const text = JSON.stringify(key);
      const [now, before] = [value && (deserialize(value) as unknown), others.get(text)];
      if (value) others.set(text, now);
      else others.delete(text);
      listener?.(now as never, before as never);
    }
  }

  /** Changes that are not to this host's own leases, so it hears them as the others will. */
  private changeForAll(rows: readonly Row[]): void {
    for (const [key, value] of rows) this.change(key, value && (() => deserialize(value) as unknown));
    this.hearLeases(rows);
  }

  private change(key: RecordKey, value: (() => unknown) | undefined): void {
    this.changes.set(JSON.stringify(key), value);
    void this.turns.request();
  }

  private topic(name: string): Topic {
    let topic = this.topics.get(name);
    if (!topic) this.topics.set(name, (topic = { others: new Map() }));
    return topic;
  }
}

function hostOf(leaseKey: string): string {
  return (JSON.parse(leaseKey) as string[])[1];
}
