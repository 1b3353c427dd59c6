// The child process. It says that it is ready, then answers each case with its result.
import { serialize } from "../../../src/formats/serialize/serialize.ts";
import { CoppiceError } from "../../../src/model/errors.ts";
import type { CaseResult } from "../suite.ts";
import { attempt, type Outcome, verdict } from "./assertions.ts";
import type { TestCase } from "./catalog.ts";
import { Environment } from "./evaluate.ts";
import { failure } from "./failure.ts";
import { serializeAsDeclared } from "./output.ts";

const MOST_ITEMS_SHOWN = 100;

function describe(outcome: Outcome, testCase: TestCase, environment: Environment): string {
  if (outcome instanceof CoppiceError) return `${outcome.code}: ${outcome.message}`;
  const text = attempt(() =>
    JSON.stringify(testCase.assertion).includes("serialization-")
      ? serializeAsDeclared(outcome, environment)
      : serialize(outcome.items.slice(0, MOST_ITEMS_SHOWN), { method: "adaptive", itemSeparator: ", " }),
  );
  return typeof text === "string" ? text || "()" : describe(text, testCase, environment);
}

function runCase(testCase: TestCase): CaseResult {
  const environment = new Environment(testCase);
  const outcome = attempt(() => environment.runQuery());
  const holds = verdict(testCase.assertion, outcome, environment);
  if (holds === true) return { id: testCase.name, group: testCase.set, outcome: "passed" };

  const actual = describe(outcome, testCase, environment);
  if (outcome instanceof CoppiceError) return failure(testCase, `unexpected ${outcome.code}`, actual);
  if (holds) return failure(testCase, `${holds.code} in checking the result`, `${actual}\n${holds.message}`);
  return failure(testCase, testCase.assertion.name === "error" ? "no error" : "wrong result", actual);
}

process.on("message", (testCase: TestCase) => {
  try {
    process.send?.(runCase(testCase));
  } catch (error) {
    const trace = String(error instanceof Error ? error.stack : error).split("\n", 4);
    process.send?.(failure(testCase, "internal error", trace.join("\n")));
  }
});
process.send?.("ready");
