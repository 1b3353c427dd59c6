// The steps that a lane takes. The number of its documents is bounded.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { contentOf, type Lane } from "./model.ts";
import type { Random } from "./random.ts";
import { failure, type User } from "./user.ts";

export const NUMBERS = 1_000_000;
const ITEMS_IN_LANE = 80;

export type Runner = Pick<User, "run">;

function someItems(lane: Lane, random: Random, count: number): Record<string, number> {
  const uriOf = (key: number) => `/${lane.name}/${key}.${key % 4 === 0 ? "json" : "xml"}`;
  return Object.fromEntries(
    Array.from({ length: count }, () => [uriOf(random.below(ITEMS_IN_LANE)), random.below(NUMBERS)]),
  );
}

/** Writes, edits and deletes several documents in one commit, which sometimes queues a tree of tasks. */
export function update(lane: Lane, random: Random, runner: Runner): Promise<void> {
  const items = { ...lane.state.items };
  const changes = { writes: [] as object[], edits: [] as object[], deletes: [] as string[] };
  for (const [uri, n] of Object.entries(someItems(lane, random, 1 + random.below(8)))) {
    const kind = uri in items ? random.pick(["writes", "edits", "deletes"] as const) : "writes";
    if (kind === "deletes") {
      changes.deletes.push(uri);
      delete items[uri];
    } else {
      changes[uri.endsWith(".xml") ? kind : "writes"].push({ uri, content: contentOf(uri, n) });
      items[uri] = n;
    }
  }
  const task = {
    lane: lane.name,
    amount: 1 + random.below(NUMBERS),
    depth: random.below(3),
    slot: random.below(16),
  };
  const tasks = random.below(4) === 0 ? [task] : [];
  const sum = lane.state.sum + tasks.length * task.amount * (2 ** (task.depth + 1) - 1);
  return lane.step({ items, sum, updates: lane.state.updates + 1 }, () =>
    runner.run("update.xqy", { lane: lane.name, ...changes, tasks }),
  );
}

export function load(lane: Lane, random: Random, user: User, scratch: string): Promise<void> {
  const items = someItems(lane, random, 1 + random.below(40));
  const folder = join(scratch, lane.name);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  for (const [uri, n] of Object.entries(items)) writeFileSync(join(folder, basename(uri)), contentOf(uri, n));
  const options = { uriPrefix: `/${lane.name}/`, collections: [lane.name], replace: true };
  const commit = async () => {
    const [first] = (await user.call("load", folder, options)).failures;
    if (first) throw failure(first.code, first.message);
  };
  return lane.step({ ...lane.state, items: { ...lane.state.items, ...items } }, commit, true);
}
