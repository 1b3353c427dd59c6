// A woodland survey has thousands of plots, and each needs a year for its next cut. This loads the
// survey into a temporary database, plans the cuts in a job that queues its own next batch, and
// prints a summary.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";

const PLOTS = 10_000;
const ROTATION_YEARS = { willow: 3, hazel: 8, chestnut: 15, hornbeam: 20, oak: 25 };
const CLI = path.join(import.meta.dirname, "../../dist/cli.js");

function writeSurvey(folder) {
  mkdirSync(folder);
  const species = Object.keys(ROTATION_YEARS);
  const rotations = species.map((name) => `<rotation species="${name}" years="${ROTATION_YEARS[name]}"/>`);
  writeFileSync(path.join(folder, "rotations.xml"), `<rotations>${rotations.join("")}</rotations>`);
  for (let id = 0; id < PLOTS; id++) {
    const content = `<species>${species[id % species.length]}</species><last-cut>${2024 + (id % 3)}</last-cut>`;
    const reserve = id % 11 === 0 ? "<reserve/>" : "";
    writeFileSync(path.join(folder, `plot-${id}.xml`), `<plot id="${id}">${content}${reserve}</plot>`);
  }
}

function coppice(data, ...args) {
  console.log(`\n$ coppice ${args.join(" ")}`);
  const env = { ...process.env, COPPICE_DATA: data };
  execFileSync(process.execPath, [CLI, ...args], { cwd: import.meta.dirname, env, stdio: "inherit" });
}

const scratch = mkdtempSync(path.join(tmpdir(), "coppice-woodland-"));
const [survey, data] = [path.join(scratch, "survey"), path.join(scratch, "data")];
try {
  console.log(`Writing a survey of ${PLOTS} woodland plots. The programs are in ${import.meta.dirname}.`);
  writeSurvey(survey);
  coppice(data, "load", survey);
  coppice(data, "run", "plan-cuts.xqy");
  coppice(data, "run", "summary.xqy");
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
