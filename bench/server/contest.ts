import { execFileSync } from "node:child_process";
import path from "node:path";
import { generated } from "../cache.ts";
import { coppiceCommand } from "../coppice.ts";
import { compareRates } from "./rates.ts";
import { type Side, startBasex, startCoppice } from "./sides.ts";
import { overload, readsDuringSanta } from "./strain.ts";

export async function serverContest(
  scratch: string,
  runs: number,
  scaled: (size: number) => number,
): Promise<void> {
  const kids = scaled(100_000);
  const folder = path.join(scratch, "served");
  const coppice = (args: string[], input?: string) => {
    const [node, ...rest] = coppiceCommand(folder, ...args);
    execFileSync(node, rest, { input, stdio: "pipe" });
  };
  coppice(["load", generated("kids", kids)]);
  coppice(["config", "apply", "-"], JSON.stringify({ "database-name": "Written" }));
  const sides: Side[] = [];
  try {
    sides.push(await startCoppice(folder));
    sides.push(await startBasex(path.join(scratch, "basex-http"), generated("kids", kids)));
    console.log(sides[1].name);
    await compareRates(sides, scratch, kids, runs, scaled(3));
    await sides[1].stop();
    await readsDuringSanta(sides[0], folder, kids);
    await overload(sides[0], folder, scaled(60));
  } finally {
    await Promise.all(sides.map((side) => side.stop()));
  }
}
