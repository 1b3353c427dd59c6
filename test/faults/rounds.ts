import { setTimeout as delay } from "node:timers/promises";
import { evaluatorsOf } from "./processes.ts";
import type { Random } from "./random.ts";
import type { Site } from "./site.ts";
import { codeOf, User } from "./user.ts";
import { load, update } from "./workload.ts";

const STALL_SECONDS = 240;
const ROUNDS_BETWEEN_CHECKS = 40;

const UPKEEP: ((site: Site, user: User) => Promise<void>)[] = [
  (site, user) => site.backUp(user),
  (site, user) => site.toggleIndex(user),
  (site, user) => site.compact(user),
];

export interface Work {
  /** Resolves after so many more acknowledged steps, or when a call has failed. */
  progress(steps: number): Promise<void>;
  readonly hasFailed: boolean;
}

/** Two users work on a site, one as its host and one as a guest. Each round has a fault, and ends by verifying. */
export class Rounds {
  readonly site: Site;
  users: User[] = [];
  private count = 0;

  constructor(site: Site) {
    this.site = site;
  }

  /** Only the host has evaluators. */
  get host(): User {
    return this.users.find(({ pid }) => evaluatorsOf(pid).length > 0) ?? this.users[0];
  }

  /** `fault` runs beside the work. A call may fail only with one of the codes `expected`. */
  async run(
    expected: readonly string[],
    fault: (work: Work, random: Random) => Promise<void>,
  ): Promise<void> {
    const random = this.site.random.for(`round ${++this.count}`);
    await unlessStalled(async () => {
      await this.startUsers();
      if (this.count === 1) await this.host.call("configure", { threads: 2 });
      await this.work(random, expected, (work) => fault(work, random));
      await this.startUsers();
      await this.site.verify(this.host);
      if (this.count % ROUNDS_BETWEEN_CHECKS === 0) await this.checkAll();
    });
  }

  async checkAll(): Promise<void> {
    await this.site.check();
    await this.site.verifyBackup();
  }

  async stop(): Promise<void> {
    await Promise.all(this.users.map((user) => user.kill()));
  }

  private async startUsers(): Promise<void> {
    this.users = this.users.filter((user) => user.isAlive);
    while (this.users.length < 2) this.users.push(new User(this.site.data));
    await Promise.all(this.users.map((user) => user.call("taskStatus")));
  }

  private async work(
    random: Random,
    expected: readonly string[],
    fault: (work: Work) => Promise<void>,
  ): Promise<void> {
    const { site } = this;
    const errors: unknown[] = [];
    let steps = 0;
    let isOver = false;
    const loops = this.activities(random).map(async (step) => {
      try {
        for (; !isOver; steps++) await step();
      } catch (error) {
        errors.push(error);
      }
    });
    const work = {
      get hasFailed() {
        return errors.length > 0;
      },
      async progress(more: number) {
        for (const target = steps + more; steps < target && !work.hasFailed;) await delay(2);
      },
    };
    await fault(work).finally(() => (isOver = true));
    await Promise.all(loops);
    for (const error of errors) {
      if (!expected.includes(codeOf(error))) throw error;
      site.tally.add(`calls that ended with ${codeOf(error)}`);
    }
  }

  /** One lane for each user, and sometimes upkeep. More would need more evaluators, which each kill starts anew. */
  private activities(random: Random): (() => Promise<void>)[] {
    const { site, users } = this;
    const first = random.below(site.lanes.length);
    const lanes = users.map((user, index) => {
      const lane = site.lanes[(first + index) % site.lanes.length];
      const own = random.for(lane.name);
      return async () => {
        const isLoad = own.below(6) === 0;
        await (isLoad ? load(lane, own, user, site.scratch) : update(lane, own, user));
        site.tally.add(isLoad ? "acknowledged loads" : "acknowledged updates");
      };
    });
    const own = random.for("upkeep");
    const upkeep = () => own.pick(UPKEEP)(site, own.pick(users));
    return own.below(3) === 0 ? [...lanes, upkeep] : lanes;
  }
}

export async function unlessStalled<Value>(work: () => Promise<Value>): Promise<Value> {
  let timer: NodeJS.Timeout | undefined;
  const stalled = new Promise<never>((_, reject) => {
    timer = setTimeout(() => reject(new Error(`No end after ${STALL_SECONDS} s`)), STALL_SECONDS * 1000);
  });
  return Promise.race([work(), stalled]).finally(() => clearTimeout(timer));
}
