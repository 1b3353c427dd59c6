import assert from "node:assert/strict";
import { contentOf, type Lane, type LaneState, TAGS } from "./model.ts";
import type { Random } from "./random.ts";
import { NUMBERS, type Runner } from "./workload.ts";

interface Observation {
  readonly documents: [uri: string, content: string][];
  readonly updates: number;
  readonly lanes: { updates: number; sum: number; collection: string[] }[];
  readonly tagged: string[];
  readonly xmlAbove: number;
  readonly above: string[];
}

/** Reads the state of each lane in one query, and asserts that the documents are whole and the indexes agree with them. */
export async function observe(
  runner: Runner,
  lanes: readonly Lane[],
  hasIndex: boolean,
  random: Random,
): Promise<LaneState[]> {
  const [tag, bound] = [random.below(TAGS), random.below(NUMBERS)];
  const asked = { lanes: lanes.map(({ name }) => name), tag: `tag${tag}`, bound, hasIndex };
  const found = JSON.parse(await runner.run("observe.xqy", asked)) as Observation;
  const items = found.documents.map(([uri, content]) => [uri, numberIn(uri, content)] as const);
  const urisWhere = (holds: (n: number, uri: string) => boolean) =>
    items.filter(([uri, n]) => holds(n, uri)).map(([uri]) => uri);

  assert.equal(new Set(urisWhere(() => true)).size, items.length, "A URI is stored twice");
  assertSame(
    found.tagged,
    urisWhere((n) => n % TAGS === tag),
    "word",
  );
  if (hasIndex)
    assertSame(
      found.above,
      urisWhere((n) => n > bound),
      "range",
    );
  assert.equal(
    found.xmlAbove,
    urisWhere((n, uri) => n > bound && uri.endsWith(".xml")).length,
    "A count is wrong",
  );
  const updates = found.lanes.reduce((sum, lane) => sum + lane.updates, 0);
  assert.equal(found.updates, updates, "The shared counter has missed an update, or has one twice");

  return found.lanes.map(({ updates, sum, collection }, index) => {
    const own = items.filter(([uri]) => uri.startsWith(`/${lanes[index].name}/`));
    assertSame(
      collection,
      own.map(([uri]) => uri),
      "collection",
    );
    return { items: Object.fromEntries(own), updates, sum };
  });
}

function numberIn(uri: string, content: string): number {
  const n = Number(/\d+/.exec(content)?.[0]);
  const compact = uri.endsWith(".json") ? JSON.stringify(JSON.parse(content)) : content;
  assert(compact === contentOf(uri, n), `${uri} is not as it was written`);
  return n;
}

function assertSame(answer: string[], expected: string[], index: string): void {
  assert.deepEqual(answer.sort(), expected.sort(), `The ${index} index differs from the documents`);
}
