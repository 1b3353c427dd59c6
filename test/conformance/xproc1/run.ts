import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { CoppiceError } from "../../../src/model/errors.ts";
import { XPROC_NAMESPACE } from "../../../src/model/namespaces.ts";
import { descendantElements } from "../../../src/model/nodes/children.ts";
import type { XNode } from "../../../src/model/nodes/node.ts";
import { compilePipeline } from "../../../src/pipeline/compile/compile.ts";
import { type Environment, type Ports, primaryOf } from "../../../src/pipeline/model.ts";
import type { Resource } from "../../../src/pipeline/resources.ts";
import { nameOf } from "../../../src/pipeline/trees.ts";
import { type CaseResult, nameMatcher, type SuiteOptions } from "../suite.ts";
import { canonical } from "./compare.ts";
import { type StandIn, startStandIn, SUITE_HOST } from "./stand-in.ts";
import { readCase, type TestCase } from "./test-case.ts";

/** With the verdict on all the cases of a folder that is not run. */
const FOLDERS: Record<string, Verdict | undefined> = {
  required: undefined,
  optional: undefined,
  serialization: { outcome: "skipped", reason: "needs a program that the suite does not supply" },
  extension: { outcome: "skipped", reason: "needs another processor's extension" },
};

/** The optional steps that coppice lacks. */
const MISSING_STEPS = /^(exec|validate-with-.*|xsl-formatter|template|in-scope-names)$/;

type Verdict = Pick<CaseResult, "outcome" | "reason" | "details">;

export async function runXproc1(directory: string, { patterns }: SuiteOptions): Promise<CaseResult[]> {
  const isSelected = nameMatcher(patterns);
  const tests = path.join(directory, "tests");
  const standIn = await startStandIn(tests);
  const scratch = mkdtempSync(path.join(tmpdir(), "coppice-xproc-"));
  const results: CaseResult[] = [];
  try {
    for (const group of Object.keys(FOLDERS)) {
      for (const file of readdirSync(path.join(tests, group)).filter((name) => name.endsWith(".xml"))) {
        const id = `${group}/${path.parse(file).name}`;
        if (![group, id, path.parse(file).name].some(isSelected)) continue;
        const bytes = withScratchFolder(readFileSync(path.join(tests, group, file)), scratch);
        const verdict =
          FOLDERS[group] ??
          (await runCase({ uri: uriOf(tests, group, file, bytes), bytes }, group, standIn, tests));
        results.push({ id, group, ...verdict });
      }
    }
  } finally {
    standIn.close();
    rmSync(scratch, { recursive: true });
  }
  return results;
}

/** Some cases write to fixed names in /tmp. */
function withScratchFolder(bytes: Buffer, scratch: string): Buffer {
  return Buffer.from(
    bytes.toString("latin1").replaceAll("file:///tmp/", `${pathToFileURL(scratch).href}/`),
    "latin1",
  );
}

/** Cases with p:data expect a server's media types, and those with p:directory-list start among the documents. */
function uriOf(tests: string, group: string, file: string, bytes: Buffer): string {
  if (bytes.includes(":data ")) return `${SUITE_HOST}/tests/${group}/${file}`;
  return pathToFileURL(path.join(tests, bytes.includes("directory-list-test") ? "doc" : group, file)).href;
}

async function runCase(resource: Resource, group: string, standIn: StandIn, tests: string): Promise<Verdict> {
  const test = await readCase(resource, standIn.send);
  const missing = descendantElements(test.root)
    .map(nameOf)
    .find(({ namespace, local }) => namespace === XPROC_NAMESPACE && MISSING_STEPS.test(local));
  if (missing && group === "optional")
    return { outcome: "skipped", reason: `needs the optional step p:${missing.local}` };
  return judge(test, standIn, tests);
}

async function judge(test: TestCase, standIn: StandIn, tests: string): Promise<Verdict> {
  standIn.expected = [...test.outputs.values()].flat();
  let actual: Ports;
  try {
    actual = await run(test, environmentWith(standIn));
  } catch (error) {
    const { code, message, stack } = error as CoppiceError;
    const isOurs = error instanceof CoppiceError && code !== "COPPICE-INTERNAL";
    if (isOurs && test.error === code.replace(/^.*:/, "")) return { outcome: "passed" };
    const expectation = test.error === undefined ? "" : `, not ${test.error}`;
    return { outcome: "failed", reason: `raises ${code}${expectation}`, details: isOurs ? message : stack };
  }
  if (test.error !== undefined) return { outcome: "failed", reason: `does not raise ${test.error}` };
  const textOf = (documents: readonly XNode[] = []) =>
    documents
      .map((document) => canonical(document, test.ignoresWhitespace))
      .join("\n")
      .replaceAll(pathToFileURL(tests).href, `${SUITE_HOST}/tests`);
  for (const [port, expected] of test.outputs) {
    if (textOf(actual.get(port)) === textOf(expected)) continue;
    return {
      outcome: "failed",
      reason: "gives another result",
      details: `  expected ${textOf(expected)}\n  actual   ${textOf(actual.get(port))}`,
    };
  }
  return { outcome: "passed" };
}

async function run(test: TestCase, environment: Environment): Promise<Ports> {
  const pipeline = await compilePipeline(test.pipeline.resource, environment, test.pipeline.element);
  const inputs = new Map(test.inputs);
  const parameterPort = primaryOf(pipeline.inputs, true)?.name;
  if (parameterPort && test.parameters.length > 0)
    inputs.set(parameterPort, [...(inputs.get(parameterPort) ?? []), ...test.parameters]);
  const outputs = await pipeline.run(inputs, test.options, environment);
  if (!test.comparison) return outputs;
  const comparison = await compilePipeline(test.comparison.resource, environment, test.comparison.element);
  const source = primaryOf(comparison.inputs)?.name ?? "";
  const isDeclared = (port: string) => comparison.inputs.some(({ name }) => name === port);
  return comparison.run(
    new Map([...outputs].map(([port, documents]) => [isDeclared(port) ? port : source, documents])),
    new Map(),
    environment,
  );
}

/** No case uses a database. */
function environmentWith({ send }: StandIn): Environment {
  const context = { now: Date.now(), documents: { doc: () => undefined }, services: { log: () => {} } };
  return { context, send } as unknown as Environment;
}
