// Puts one input through a feature, on its own copy of the data, and checks the answer.
import { cpSync, mkdirSync, rmSync } from "node:fs";
import path from "node:path";
import type { Usage } from "../measure.ts";
import { type Feature, FEATURES } from "./features.ts";
import type { Input } from "./input.ts";
import type { Interface } from "./interfaces.ts";

/** What the work used, or why it failed. */
export type Outcome = Usage | string;

const GIANT_MEGABYTES = 200;
const ROOM_FOR_COPIES = 6000;
const STARTING_POINTS = new Set(Object.values(FEATURES).map(({ after }) => after && FEATURES[after]));

function reasonOf({ cause, message }: Error): string {
  return (typeof cause === "string" ? cause : message).trim().replaceAll(/\s+/g, " ").slice(0, 200);
}

export class Trial {
  private readonly input: Input;
  private readonly folder: string;
  private readonly limitSeconds: number;
  /** The runs whose data other features start with. */
  private readonly kept = new Map<Feature, { place: string; outcome: Outcome }>();
  private runs = 0;

  constructor(input: Input, folder: string, limitSeconds: number) {
    this.input = input;
    this.folder = folder;
    this.limitSeconds = limitSeconds;
  }

  async run(feature: Feature, through: Interface): Promise<Outcome> {
    if (through === "command" && STARTING_POINTS.has(feature)) return (await this.keep(feature)).outcome;
    const { place, outcome } = await this.attempt(feature, through);
    rmSync(place, { recursive: true });
    return outcome;
  }

  private async keep(feature: Feature) {
    const run = this.kept.get(feature) ?? (await this.attempt(feature, "command"));
    this.kept.set(feature, run);
    return run;
  }

  private async attempt(feature: Feature, through: Interface): Promise<{ place: string; outcome: Outcome }> {
    const place = path.join(this.folder, String(this.runs++));
    return { place, outcome: await this.measure(feature, through, place).catch(reasonOf) };
  }

  private async measure(feature: Feature, through: Interface, place: string): Promise<Outcome> {
    const [data, files] = ["data", "files"].map((name) => path.join(place, name));
    mkdirSync(files, { recursive: true });
    if (feature.after) {
      const start = await this.keep(FEATURES[feature.after]);
      if (typeof start.outcome === "string") return `It needs ${feature.after}, which failed`;
      const part = feature.after === "backup" ? "files" : "data";
      cpSync(path.join(start.place, part), path.join(place, part), { recursive: true });
    }
    feature.prepare?.(this.input, files);
    const way = feature.ways(this.input, files)[through];
    const needsRoom = this.input.megabytes > GIANT_MEGABYTES && feature.copiesIn?.includes(through);
    const memoryLimit = needsRoom ? ROOM_FOR_COPIES : undefined;
    const { output, ...usage } = await way!({
      data,
      read: feature.read,
      limitSeconds: this.limitSeconds,
      memoryLimit,
    });
    const answer = feature.verify ? await feature.verify(data, files) : output;
    const expected = String(feature.expected(this.input));
    return answer === expected ? usage : `The answer is ${answer.slice(0, 80)}, not ${expected}`;
  }
}
