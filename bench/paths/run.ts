// Every feature, through every interface that offers it, on inputs of every shape, at two sizes.
import { rmSync } from "node:fs";
import path from "node:path";
import { FEATURES, NOTHING } from "./features.ts";
import { generateInput } from "./input.ts";
import { type Interface, INTERFACES } from "./interfaces.ts";
import { type Cell, printCell, printHeading, printSummary } from "./report.ts";
import { SHAPES } from "./shapes.ts";
import { Trial } from "./trial.ts";

const LIMIT_SECONDS = { ordinary: 90, giant: 180 };

function chosen<Name extends string>(all: readonly Name[], only: readonly string[]): readonly Name[] {
  const named = all.filter((name) => only.includes(name));
  return named.length > 0 ? named : all;
}

/** What each interface uses to do nothing. */
async function startingTimes(scratch: string): Promise<Map<Interface, Cell["start"]>> {
  const trial = new Trial(
    generateInput(SHAPES.tiny, 1, path.join(scratch, "input")),
    scratch,
    LIMIT_SECONDS.ordinary,
  );
  const starts = new Map<Interface, Cell["start"]>();
  for (const through of INTERFACES) {
    const outcome = await trial.run(NOTHING, through);
    if (typeof outcome === "string") throw new Error(`The interface ${through} does not work: ${outcome}`);
    starts.set(through, outcome);
  }
  return starts;
}

export async function everyPath(
  scratch: string,
  scaled: (size: number) => number,
  only: readonly string[],
): Promise<void> {
  const known = [...Object.keys(SHAPES), ...Object.keys(FEATURES), ...INTERFACES];
  for (const name of only)
    if (!known.includes(name)) throw new Error(`${name} is not one of ${known.join(", ")}`);
  const interfaces = chosen(INTERFACES, only);
  const starts = await startingTimes(path.join(scratch, "nothing"));
  const cells: Cell[] = [];
  for (const name of chosen(Object.keys(SHAPES), only)) {
    const shape = SHAPES[name];
    const folder = path.join(scratch, name);
    const size = scaled(shape.size / 10);
    const inputs = [size, 10 * size].map((each) =>
      generateInput(shape, each, path.join(folder, `input-${each}`)),
    );
    const limit = shape.isGiant ? LIMIT_SECONDS.giant : LIMIT_SECONDS.ordinary;
    const trials = inputs.map((input) => new Trial(input, `${input.folder}-runs`, limit));
    const { megabytes } = inputs[1];
    printHeading(name, inputs[1]);
    for (const feature of chosen(Object.keys(FEATURES), only)) {
      const ways = FEATURES[feature].ways(inputs[0], folder);
      const offered = interfaces.filter((each) => each in ways);
      for (const through of offered) {
        const small = await trials[0].run(FEATURES[feature], through);
        const large = await trials[1].run(FEATURES[feature], through);
        const cell = { shape: name, feature, through, megabytes, small, large, start: starts.get(through)! };
        cells.push(cell);
        printCell(cell);
      }
    }
    rmSync(folder, { recursive: true });
  }
  printSummary(cells);
}
