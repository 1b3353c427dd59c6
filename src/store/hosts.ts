import { readFileSync } from "node:fs";
import type { RecordChange } from "./store.ts";

/** Values that the other hosts see for as long as this one holds them, and has not been evicted. */
export interface Leases<Value> {
  readonly others: ReadonlyMap<string, Value>;
  /** It goes with the next write, and the value is asked for then. Holding it again replaces the value. */
  hold(name: string | number, value: () => Value): void;
  release(name: string | number): void;
}

/** A lease that has ended has no value `now`. */
export type LeaseListener<Value> = (now: Value | undefined, before: Value | undefined) => void;

/**
 * The hosts that write to one store, as one of them sees it. They write in turns. Each hears of the others'
 * writes in order: first the records, then the notes, then who has left, and last the leases.
 */
export interface Hosts {
  readonly id: string;
  /** The ids of the others. During a turn it is exact. */
  readonly others: ReadonlySet<string>;
  /** Whether this host can be evicted in the middle of a write, and so not learn what became of it. */
  readonly canLapse: boolean;
  /** It has heard of every write, and nobody else can write before it has. */
  readonly hasTurn: boolean;
  /** Calls the action once this host has the turn, or the store has broken. What it writes goes into that turn. */
  onTurn(action: () => void): void;
  /** Resolves when it has heard of every write that was acknowledged before the call. */
  catchUp(): Promise<void>;
  onWrite(listener: (records: readonly RecordChange[]) => void): void;
  onLeave(listener: () => void): void;
  /** Returns the function that sends a note with this turn's write. Only the hosts of the moment hear it. */
  notes<Note>(topic: string, hear: (notes: Note[]) => void): (note: () => Note) => void;
  /** The listener is first told of those that are held already. */
  leases<Value>(topic: string, listener: LeaseListener<Value>): Leases<Value>;
  /** Shows a value to the others now and then. Returns what each of them last showed, if anything. */
  reports<Report>(topic: string, own: () => Report): () => (Report | undefined)[];
  /** Whether a session may yet ask for what it has left in the store. Its id starts with that of its process. */
  mayReturn(session: string): boolean;
}

/** The action is called at once if this host has the turn. */
export function inTurn<Value>(hosts: Hosts, action: () => Value | Promise<Value>): Promise<Value> {
  return new Promise((resolve) => hosts.onTurn(() => resolve(new Promise((settle) => settle(action())))));
}

const nothing = (): void => {};

/** The owner of a folder: it is always its turn, and there is nobody to tell. */
export const SOLE_HOST: Hosts = {
  id: "owner",
  others: new Set(),
  canLapse: false,
  hasTurn: true,
  onTurn: (action) => action(),
  catchUp: () => Promise.resolve(),
  onWrite: nothing,
  onLeave: nothing,
  notes: () => nothing,
  leases: () => ({ others: new Map(), hold: nothing, release: nothing }),
  reports: () => () => [],
  mayReturn: (session) => isAlive(parseInt(session)),
};

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0) && !isZombie(pid);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== "ESRCH";
  }
}

/** A process that has ended with its parent keeps its id until `init` collects it, which in a container can be never. */
function isZombie(pid: number): boolean {
  try {
    return /^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}
