import { randomUUID } from "node:crypto";
import { seal, unseal } from "../store/seal.ts";
import type { RecordKey } from "../store/store.ts";
import type { QueueEdit } from "./edit.ts";
import type { TaskQueue } from "./queue.ts";
import { jsonRecord, parseRecord, readJsonRecord, removalsUnder, scanRecords } from "../store/records.ts";
import { CHUNK_LENGTH, type SpawnLine } from "./spawn.ts";
import type { Origin } from "./task.ts";

const STAGED = "staged-spawns";
export const PROMISED = "promised-spawns";

type Enqueue = (edit: QueueEdit, lines: readonly SpawnLine[]) => void;

/**
 * Spawns that wait for their statement's outcome. A few are held in memory. More go to the store, in
 * chunks; the statement's commit then only promises them, and they move into the queue right after.
 */
export class Stage {
  count = 0;
  private readonly queue: TaskQueue;
  private lines: SpawnLine[] = [];
  private length = 0;
  /** Present while it has chunks in the store. It starts with the id of its host. */
  private name: string | undefined;
  private chunks = 0;
  private promisedTo: Origin | undefined;

  constructor(queue: TaskQueue) {
    this.queue = queue;
  }

  add(line: SpawnLine): void {
    this.lines.push(line);
    this.length += line.length;
    this.count++;
  }

  /** Moves what is in memory to the store, if it is much. */
  async spill(): Promise<void> {
    if (this.length >= CHUNK_LENGTH) await this.queue.commit((edit) => this.writeChunk(edit));
  }

  /** Queues all that it has now, whatever becomes of the statement. */
  async release(enqueue: Enqueue): Promise<void> {
    const counted: Enqueue = (edit, lines) => {
      this.count -= lines.length;
      enqueue(edit, lines);
    };
    if (this.name !== undefined) await drain(this.queue, this.name, counted);
    if (this.lines.length > 0) await this.queue.commit((edit) => counted(edit, this.takeLines()));
    this.name = undefined;
  }

  /** Its part in the statement's commit. */
  commit(edit: QueueEdit, origin: Origin): void {
    if (this.name === undefined) return void edit.add(this.takeLines(), origin);
    if (this.lines.length > 0) this.writeChunk(edit);
    edit.write([jsonRecord([PROMISED, this.name], origin)]);
    this.promisedTo = origin;
  }

  /** Keeps the promise, or throws the spawns away if there was no commit. */
  async close(): Promise<void> {
    const { queue, name, promisedTo } = this;
    if (name === undefined) return;
    await (promisedTo ? keepPromise(queue, name, promisedTo) : discard(queue, [STAGED, name]));
  }

  private writeChunk(edit: QueueEdit): void {
    const key = [STAGED, (this.name ??= `${this.queue.hosts.id} ${randomUUID()}`), this.chunks++];
    edit.write([{ key, value: seal(Buffer.from(this.takeLines().join("\n"))) }]);
  }

  private takeLines(): SpawnLine[] {
    this.length = 0;
    return this.lines.splice(0);
  }
}

/** The jobs whose spawns another host has committed, and not yet moved into the queue. */
export function jobsPromisedByOthers({ store, hosts }: TaskQueue): string[] {
  if (hosts.others.size === 0) return [];
  const promises = store
    .readRecords([PROMISED])
    .filter(({ key }) => hosts.others.has(hostOf(String(key[1]))));
  return promises.map(({ value }) => parseRecord<Origin>(value).job);
}

function hostOf(stage: string): string {
  return stage.split(" ")[0];
}

/** Settles the stages of hosts that have gone. Until it `hasBegun` to work, a host's own id is an earlier one's. */
export async function recoverStages(queue: TaskQueue, hasBegun: boolean): Promise<void> {
  const { store, hosts } = queue;
  const isLeft = (name: string): boolean => {
    const host = hostOf(name);
    return !hosts.others.has(host) && !(hasBegun && host === hosts.id);
  };
  const namesUnder = (kind: string): string[] =>
    [...new Set(Array.from(scanRecords(store, [kind]), ({ key }) => String(key[1])))].filter(isLeft);
  for (const name of namesUnder(PROMISED)) {
    const origin = readJsonRecord<Origin>(store, [PROMISED, name]);
    if (origin) await keepPromise(queue, name, origin);
  }
  for (const name of namesUnder(STAGED))
    if (!store.readRecord([PROMISED, name])) await discard(queue, [STAGED, name]);
}

async function keepPromise(queue: TaskQueue, name: string, origin: Origin): Promise<void> {
  await drain(queue, name, (edit, lines) => edit.add(lines, origin));
  await queue.commit((edit) => edit.write([{ key: [PROMISED, name] }]));
}

async function drain(queue: TaskQueue, name: string, enqueue: Enqueue): Promise<void> {
  for (const { key, value } of scanRecords(queue.store, [STAGED, name])) {
    await queue.commit((edit) => {
      // Every host recovers the stages of one that has gone.
      if (!queue.store.readRecord(key)) return;
      enqueue(edit, unseal(value, "the task queue").toString().split("\n"));
      edit.write([{ key }]);
    });
  }
}

async function discard(queue: TaskQueue, prefix: RecordKey): Promise<void> {
  const removals = removalsUnder(queue.store, prefix);
  if (removals.length > 0) await queue.commit((edit) => edit.write(removals));
}
