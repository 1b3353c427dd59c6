import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { coppiceCommand } from "../../bench/coppice.ts";
import { Lane } from "./model.ts";
import { observe } from "./observe.ts";
import type { Random } from "./random.ts";
import { failure, User } from "./user.ts";

const LANES = 4;
const INDEXES = "range-element-index";
const INDEX = { "scalar-type": "int", localname: "n" };

/** How often each thing has happened. */
export class Tally extends Map<string, number> {
  add(what: string): void {
    this.set(what, (this.get(what) ?? 0) + 1);
  }

  override toString(): string {
    return Array.from([...this].sort(), ([what, count]) => `${String(count).padStart(8)}  ${what}`).join(
      "\n",
    );
  }
}

/** A data folder and its backup, with the model of what they must hold. */
export class Site {
  readonly scratch: string;
  readonly data: string;
  readonly backup: string;
  readonly random: Random;
  readonly lanes = Array.from({ length: LANES }, (_, index) => new Lane(`lane${index}`));
  readonly tally = new Tally();
  /** Nothing while a change is in doubt. */
  hasIndex: boolean | undefined = false;
  private hasBackup = false;

  /** The data and the backup are in `disk`. */
  constructor(scratch: string, random: Random, disk = scratch) {
    mkdirSync(scratch, { recursive: true });
    this.scratch = scratch;
    this.data = join(disk, "coppice-data");
    this.backup = join(disk, "backup");
    this.random = random;
  }

  async toggleIndex(user: User): Promise<void> {
    const wanted = !this.hasIndex;
    this.hasIndex = undefined;
    await user.call("configure", { [INDEXES]: wanted ? [INDEX] : [] }, { allowDrop: true });
    this.hasIndex = wanted;
    this.tally.add(wanted ? "indexes built" : "indexes dropped");
  }

  async backUp(user: User): Promise<void> {
    const acknowledgements = this.lanes.map((lane) => lane.beginBackup());
    await user.call("backup", this.backup);
    for (const acknowledge of acknowledgements) acknowledge();
    this.hasBackup = true;
    this.tally.add("backups");
  }

  async compact(user: User): Promise<void> {
    await user.call("compact");
    this.tally.add("compactions");
  }

  /** Call it when no step is under way. It works off the queue first. */
  async verify(user: User): Promise<void> {
    const { states, hasIndex } = await this.read(user);
    assert.equal(hasIndex, this.hasIndex ?? hasIndex, "An acknowledged change of the indexes is lost");
    this.hasIndex = hasIndex;
    this.lanes.forEach((lane, index) => {
      const outcome = lane.settle(states[index]);
      if (outcome) this.tally.add(`steps in doubt that were ${outcome}`);
    });
    this.tally.add("comparisons with the model");
  }

  async verifyBackup(): Promise<void> {
    if (!this.hasBackup) return;
    const restored = join(this.scratch, "restored");
    const user = new User(restored);
    try {
      await user.restore(this.backup, restored);
      await user.call("resumeTasks");
      const { states } = await this.read(user);
      this.lanes.forEach((lane, index) => lane.assertRestored(states[index]));
      await this.check(restored);
    } finally {
      await user.kill();
    }
    rmSync(restored, { recursive: true });
    this.tally.add("restores");
  }

  async check(data = this.data): Promise<void> {
    const { status, output } = await command(data, "check");
    assert.equal(status, 0, `coppice check: ${output}`);
    this.tally.add("clean checks");
  }

  private async read(user: User) {
    // A task fails for good when it meets a fault several times.
    do await user.call("waitForTasks").catch(unlessTaskFailed);
    while (await this.retryTasks(user));
    const hasIndex = ((await user.call("configuration"))[INDEXES] as unknown[]).length > 0;
    // This waits for a build that was cut short.
    if (hasIndex) await user.call("configure", { [INDEXES]: [INDEX] });
    return {
      hasIndex,
      states: await observe(user, this.lanes, hasIndex, this.random.for(this.lanes[0].state.sum)),
    };
  }

  private async retryTasks(user: User): Promise<boolean> {
    const failed = await user.call("listTasks", { state: "failed" });
    for (const { error } of failed) {
      if (error && error.code !== "COPPICE-CRASH")
        throw failure(error.code, `A task failed: ${error.message}`);
      this.tally.add("tasks that were retried after three crashes");
    }
    return failed.length > 0 && (await user.call("retryTasks")) > 0;
  }
}

function unlessTaskFailed(error: { code: string }): void {
  if (error.code !== "COPPICE-TASKFAILED") throw error;
}

/** Runs a command of coppice to its end. */
export async function command(
  data: string,
  ...args: string[]
): Promise<{ status: number | string; output: string }> {
  const [program, ...rest] = coppiceCommand(data, ...args);
  const child = spawn(program, rest, {
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 120_000,
    killSignal: "SIGKILL",
  });
  const [[status, signal], ...texts] = await Promise.all([
    once(child, "close"),
    text(child.stdout),
    text(child.stderr),
  ]);
  return { status: status ?? signal, output: texts.join("") };
}
