// What the database must hold. Each lane has documents of its own and takes one step at a time, so at most one
// of its steps is in doubt after a fault.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { Random } from "./random.ts";

export const TAGS = 5;

export interface LaneState {
  /** By URI, the number from which the whole document follows. */
  readonly items: Readonly<Record<string, number>>;
  readonly updates: number;
  /** What its tasks add up to, once all have run. */
  readonly sum: number;
}

interface Step {
  readonly before: LaneState;
  readonly after: LaneState;
  /** A load is not one commit, so only each of its documents is whole. */
  readonly isLoad?: boolean;
}

/** One in forty is large enough to take several pages of the store. */
export function contentOf(uri: string, n: number): string {
  const [tag, text] = [`tag${n % TAGS}`, new Random(n).text(n % 40 === 0 ? 20_000 : 100)];
  return uri.endsWith(".json")
    ? JSON.stringify({ n, tag, text })
    : `<item><n>${n}</n><tag>${tag}</tag><text>${text}</text></item>`;
}

export class Lane {
  readonly name: string;
  state: LaneState = { items: {}, updates: 0, sum: 0 };
  private inDoubt: Step | undefined;
  /** Those since the last backup that is sure to exist began. */
  private readonly steps: Step[] = [];

  constructor(name: string) {
    this.name = name;
  }

  /** If `commit` rejects, the step stays in doubt until `settle`. */
  async step(after: LaneState, commit: () => Promise<unknown>, isLoad?: boolean): Promise<void> {
    assert(!this.inDoubt, `${this.name} has a step in doubt`);
    this.steps.push((this.inDoubt = { before: this.state, after, isLoad }));
    await commit();
    [this.state, this.inDoubt] = [after, undefined];
  }

  /** Holds what was found against the model, and goes on from it. Says what became of the step in doubt. */
  settle(found: LaneState): "applied" | "absent" | undefined {
    const { state, inDoubt } = this;
    if (!explains(inDoubt ?? { before: state, after: state }, found)) {
      const other = inDoubt ? `\nFrom the step in doubt: ${differences(inDoubt.after, found)}` : "";
      assert.fail(`${this.name} differs from what was acknowledged: ${differences(state, found)}${other}`);
    }
    [this.state, this.inDoubt] = [found, undefined];
    return inDoubt && (isDeepStrictEqual(found, state) ? "absent" : "applied");
  }

  /** Call it as a backup begins, and its result once that is acknowledged. */
  beginBackup(): () => void {
    const older = this.steps.length - (this.inDoubt ? 1 : 0);
    return () => void this.steps.splice(0, older);
  }

  assertRestored(found: LaneState): void {
    const steps = [...this.steps, { before: this.state, after: this.state }];
    assert(
      steps.some((step) => explains(step, found)),
      `${this.name} was restored to no state that it has had since the backup began`,
    );
  }
}

function explains({ before, after, isLoad }: Step, found: LaneState): boolean {
  if (!isLoad) return [before, after].some((state) => isDeepStrictEqual(state, found));
  const isKnown = (uri: string) => [before.items[uri], after.items[uri]].includes(found.items[uri]);
  return urisOf(before, found).every(isKnown) && found.updates === before.updates && found.sum === before.sum;
}

function urisOf(one: LaneState, other: LaneState): string[] {
  return Object.keys({ ...one.items, ...other.items });
}

function differences(expected: LaneState, found: LaneState): string {
  const pairs = [
    ["updates", expected.updates, found.updates],
    ["the sum of its tasks", expected.sum, found.sum],
    ...urisOf(expected, found).map((uri) => [uri, expected.items[uri], found.items[uri]]),
  ];
  return pairs
    .filter(([, wanted, got]) => wanted !== got)
    .map(([what, wanted, got]) => `${what} is ${got}, not ${wanted}`)
    .join("; ");
}
