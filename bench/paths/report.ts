// A line for each cell as it is measured, and at the end a summary with the worst of them.
import { median, type Usage } from "../measure.ts";
import { printRow } from "../table.ts";
import type { Input } from "./input.ts";
import type { Interface } from "./interfaces.ts";
import type { Outcome } from "./trial.ts";

export interface Cell<Result extends Outcome = Outcome> {
  readonly shape: string;
  readonly feature: string;
  readonly through: Interface;
  /** Of the larger input. */
  readonly megabytes: number;
  readonly small: Result;
  readonly large: Result;
  /** What the interface uses to do nothing. */
  readonly start: Usage;
}

type Measured = Cell<Usage>;

const WORST = 5;
/** Less than this is noise, and counts as this much in a ratio. */
const FLOOR = { seconds: 0.1, processorSeconds: 0.1, peakMegabytes: 20 };

const isMeasured = (cell: Cell): cell is Measured =>
  typeof cell.small !== "string" && typeof cell.large !== "string";
const failureOf = ({ small, large }: Cell) => [small, large].find((outcome) => typeof outcome === "string");
const nameOf = ({ shape, feature, through }: Cell) => `${shape} ${feature} ${through}`;
const times = (ratio: number) => `${ratio.toFixed(1)}×`;

function net(cell: Measured, size: "small" | "large", what: keyof Usage = "processorSeconds"): number {
  return Math.max(cell[size][what] - cell.start[what], FLOOR[what]);
}

const growth = (cell: Measured, what?: keyof Usage) => net(cell, "large", what) / net(cell, "small", what);

export function printHeading(shape: string, { documents, records, megabytes }: Input): void {
  console.log(
    `\n${shape}: ${megabytes.toFixed(1)} MB, ${documents} documents, ${records} records; and a tenth of that`,
  );
  printRow("", "tenth s", "s", "processor s", "growth", "MB", "growth");
}

export function printCell(cell: Cell): void {
  const name = `${cell.feature} ${cell.through}`;
  if (!isMeasured(cell)) return printRow(name, `FAILED: ${failureOf(cell)}`);
  const { small, large } = cell;
  const seconds = [small.seconds, large.seconds, large.processorSeconds].map((each) => each.toFixed(2));
  printRow(
    name,
    ...seconds,
    times(growth(cell)),
    large.peakMegabytes.toFixed(0),
    times(growth(cell, "peakMegabytes")),
  );
}

function printMatrix(cells: readonly Cell[]): void {
  const [shapes, features] = (["shape", "feature"] as const).map((key) => [
    ...new Set(cells.map((cell) => cell[key])),
  ]);
  console.log("\nSeconds / MB at the larger size, through the first interface that offers the feature");
  printRow("", ...shapes);
  for (const feature of features) {
    const row = shapes.map(
      (shape) => cells.find((cell) => cell.shape === shape && cell.feature === feature)?.large ?? "-",
    );
    const shown = (outcome: Outcome) =>
      typeof outcome !== "string"
        ? `${outcome.seconds.toFixed(1)} / ${outcome.peakMegabytes.toFixed(0)}`
        : outcome === "-"
          ? outcome
          : "failed";
    printRow(feature, ...row.map(shown));
  }
}

function printWorst(title: string, cells: readonly Measured[], ratioOf: (cell: Measured) => number): void {
  console.log(`\n${title}; the median is ${times(median(cells.map(ratioOf)))}`);
  for (const cell of cells.toSorted((a, b) => ratioOf(b) - ratioOf(a)).slice(0, WORST))
    printRow(
      nameOf(cell),
      times(ratioOf(cell)),
      `${cell.large.seconds.toFixed(2)} s`,
      `${cell.large.peakMegabytes.toFixed(0)} MB`,
    );
}

export function printSummary(all: readonly Cell[]): void {
  const cells = all.filter(isMeasured);
  const beside = (cell: Measured, key: "shape" | "through") =>
    cells.filter((other) => other.feature === cell.feature && other[key] === cell[key]);
  const perMegabyte = (cell: Measured) => net(cell, "large") / cell.megabytes;
  printMatrix(all);
  printWorst("Growth of processor time, for ten times the input", cells, (cell) => growth(cell));
  printWorst("Growth of memory", cells, (cell) => growth(cell, "peakMegabytes"));
  printWorst(
    "Processor time against the quickest interface",
    cells,
    (cell) => net(cell, "large") / Math.min(...beside(cell, "shape").map((other) => net(other, "large"))),
  );
  printWorst(
    "Processor time for a megabyte against the median shape",
    cells,
    (cell) => perMegabyte(cell) / median(beside(cell, "through").map(perMegabyte)),
  );
  console.log(`\n${cells.length} of ${all.length} paths gave the right answer at both sizes`);
  for (const cell of all) if (!isMeasured(cell)) console.log(`${nameOf(cell)}: ${failureOf(cell)}`);
  if (cells.length < all.length) process.exitCode = 1;
}
