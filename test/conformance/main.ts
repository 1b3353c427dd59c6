import path from "node:path";
import { Argument, Command } from "commander";
import { readKnownFailures, updateKnownFailures } from "./known-failures.ts";
import { type CaseResult, nameMatcher, type Suite } from "./suite.ts";

const SUITES: Record<string, Suite> = {
  qt3: async (directory, options) => (await import("./qt3/run.ts")).runQt3(directory, options),
  xquts: async (directory, options) => (await import("./xquts/run.ts")).runXquts(directory, options),
  xproc1: async (directory, options) => (await import("./xproc1/run.ts")).runXproc1(directory, options),
  xmlconf: async (directory, { patterns }) => {
    const isSelected = nameMatcher(patterns);
    return (await import("./xmlconf.ts")).runXmlconf(directory).filter(({ id }) => isSelected(id));
  },
};

interface Flags {
  show?: boolean;
  sets?: boolean;
  update?: boolean;
  known?: string;
  jobs: number;
  timeout: number;
}

const MOST_NAMES_PRINTED = 30;

const withOutcome = (results: CaseResult[], outcome: CaseResult["outcome"]) =>
  results.filter((result) => result.outcome === outcome);

function printCounts(heading: string, keys: (string | undefined)[]): void {
  const counts = new Map<string | undefined, number>();
  for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
  if (counts.size > 0) console.log(heading);
  for (const [key, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    console.log(`${String(count).padStart(7)}  ${key}`);
  }
}

function printNames(heading: string, results: CaseResult[]): void {
  if (results.length > 0) console.log(`${heading} (${results.length}):`);
  for (const { id, reason } of results.slice(0, MOST_NAMES_PRINTED)) {
    console.log(reason ? `  ${id}: ${reason}` : `  ${id}`);
  }
  if (results.length > MOST_NAMES_PRINTED) console.log("  ...");
}

async function main(suite: string, directory: string, patterns: string[], flags: Flags): Promise<void> {
  const options = { patterns, jobs: flags.jobs, timeoutSeconds: flags.timeout };
  const results = await SUITES[suite](path.resolve(directory), options);
  if (results.length === 0) program.error(`No test set or case is named ${patterns.join(" or ")}.`);
  const passed = withOutcome(results, "passed");
  const failed = withOutcome(results, "failed");
  const skipped = withOutcome(results, "skipped");

  if (flags.show)
    for (const { id, reason, details } of failed) console.log(`${id}: ${reason}\n${details ?? ""}`);
  if (flags.sets)
    printCounts(
      "Failures by test set:",
      failed.map(({ group }) => group),
    );
  printCounts(
    "Skipped:",
    skipped.map(({ reason }) => reason),
  );

  const file = flags.known ?? path.join(import.meta.dirname, "known-failures", `${suite}.tsv`);
  if (flags.update) updateKnownFailures(file, results);
  const known = readKnownFailures(file);
  const unexpected = failed.filter(({ id }) => !known.has(id));
  printNames(
    "Known failures that now pass; record that with --update",
    passed.filter(({ id }) => known.has(id)),
  );
  printNames("Failures that are not among the known ones", unexpected);

  console.log(`${passed.length} passed, ${failed.length} failed, ${skipped.length} skipped`);
  process.exitCode = unexpected.length > 0 ? 1 : 0;
}

const program = new Command("npm run conformance --")
  .description("Runs a public test suite. The status is 1 if a case fails that is not a known failure.")
  .addArgument(new Argument("<suite>").choices(Object.keys(SUITES)))
  .argument("<directory>", "the suite's folder")
  .argument("[names...]", "test sets or cases to run; * is a wildcard")
  .option("--show", "print each failure with its query, and the expected and actual results")
  .option("--sets", "count the failures of each test set")
  .option("--update", "record the outcome of the cases run in the list of known failures")
  .option("--known <file>", "use another list of known failures")
  .option("--jobs <count>", "processes to run cases in", Number, 1)
  .option("--timeout <seconds>", "time allowed for one case", Number, 20)
  .action(main);

await program.parseAsync();
