import { stringOf } from "../../model/atomize.ts";
import { CtsQuery } from "../../model/cts/query.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { uriOfNode } from "../../model/nodes/node.ts";
import { BOOLEANS, choose } from "../../model/options.ts";
import { builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import type { Target } from "../../xquery/runnable.ts";
import { EACH_VARIABLE, type SpawnOptions } from "../../xquery/task-services.ts";
import { EVERY_DOCUMENT, Results, searchFor } from "../cts/searching.ts";
import { functionWithoutParameters } from "./function-values.ts";
import { readInvocation } from "./invocation.ts";

const TASK_OPTIONS = ["priority", "time-limit", "delay", "retries", "retry-delay", "on-rollback"];
const SPAWN_OPTIONS = [...TASK_OPTIONS, "result"];
const FOR_EACH_OPTIONS = [...TASK_OPTIONS, "batch-size"];
/** By default a large job has larger batches, which make fewer stands to merge, but still enough for every core. */
const BATCHES = { smallest: 200, largest: 1000, wanted: 64 };
/** About thirty years, in seconds. */
const MAX_NUMBER = 1e9;

export const taskFunctions = [
  builtin({
    signature: "xdmp:spawn($path as xs:string, $vars as item()*, $options as item()?) as item()*",
    optional: 2,
    privilege: "xdmp-spawn",
    effects: ["side-effect"],
    future: true,
    doc: "Queues a task that runs the module at $path. $vars alternates QNames and values, or is maps keyed by Clark name. Besides those of xdmp:eval, the options are priority, result, time-limit, delay, retries, retry-delay and on-rollback.",
    run: (context, path: string, vars?: Sequence, options?: Item) => spawn(context, { path }, vars, options),
  }),
  builtin({
    signature: "xdmp:spawn-function($function as item(), $options as item()?) as item()*",
    optional: 1,
    privilege: "xdmp-spawn",
    effects: ["side-effect"],
    future: true,
    javascript: false,
    doc: "Queues a task that calls a function of no arguments, with copies of the values that it has captured. The options are those of xdmp:spawn.",
    run: (context, callee: Item, options?: Item) =>
      spawn(context, { function: functionWithoutParameters(callee) }, undefined, options),
  }),
  builtin({
    signature:
      "xdmp:spawn-for-each($path as xs:string, $documents as item()*, $vars as item()*, $options as item()?) as xs:string",
    optional: 2,
    privilege: "xdmp-spawn",
    effects: ["side-effect", "reads-database"],
    doc: "Queues tasks that run the module at $path once for each document, with its URI in the external variable uri, and returns their job. $documents are stored nodes, URIs or cts:queries. The options are batch-size, and those of xdmp:spawn but result.",
    run: spawnForEach,
  }),
];

export function spawn(context: CallContext, target: Target, vars?: Sequence, options?: Item): Sequence {
  const { invocation, own } = readInvocation(context, "xdmp-spawn", target, vars, options, SPAWN_OPTIONS);
  return context.services.spawn(invocation, readSpawnOptions(own));
}

function spawnForEach(
  context: CallContext,
  path: string,
  documents: Sequence,
  vars?: Sequence,
  options?: Item,
): string {
  const { invocation, own } = readInvocation(
    context,
    "xdmp-spawn",
    { path },
    vars,
    options,
    FOR_EACH_OPTIONS,
  );
  const givenSize = numberIn(own, "batch-size", "a whole number from 1");
  const spawnOptions = readSpawnOptions(own);
  const uris = [...new Set(urisOf(context, documents))];
  const { smallest, largest, wanted } = BATCHES;
  const size = givenSize ?? Math.max(smallest, Math.min(largest, Math.ceil(uris.length / wanted)));
  for (let start = 0; start < uris.length; start += size) {
    const batch = uris.slice(start, start + size);
    const variables = new Map(invocation.variables).set(EACH_VARIABLE, batch);
    context.services.spawn(
      { ...invocation, variables },
      { ...spawnOptions, forEach: batch.length > 1 || undefined },
    );
  }
  return context.services.tasks.ownRequest().job;
}

function* urisOf(context: CallContext, documents: Iterable<Item>): Generator<string> {
  for (const item of documents) {
    if (item instanceof CtsQuery) {
      yield* urisOf(context, new Results(searchFor(context, EVERY_DOCUMENT, item, ["score-zero"])));
      continue;
    }
    const uri = isNode(item) ? uriOfNode(item) : stringOf(item);
    if (uri === undefined)
      throw new CoppiceError("XDMP-ARG", "A node that is not stored has no document to work on");
    yield uri;
  }
}

function readSpawnOptions(given: ReadonlyMap<string, string>): SpawnOptions {
  if (given.size === 0) return { priority: "normal" };
  const options = {
    priority: choose(given, "priority", { normal: "normal", higher: "higher" } as const) ?? "normal",
    result: choose(given, "result", BOOLEANS),
    timeLimit: numberIn(given, "time-limit", "a number of seconds above 0"),
    delay: numberIn(given, "delay", "a number of seconds"),
    retries: numberIn(given, "retries", "a whole number"),
    retryDelay: numberIn(given, "retry-delay", "a number of seconds"),
    discardOnRollback: choose(given, "on-rollback", { keep: false, discard: true }),
  };
  if (!options.result || !options.discardOnRollback) return options;
  throw new CoppiceError(
    "XDMP-INVOPTVAL",
    "With on-rollback discard a task starts after the commit, so there is no result",
  );
}

const NUMBERS = {
  "a number of seconds": (value: number) => value >= 0,
  "a number of seconds above 0": (value: number) => value > 0,
  "a whole number": (value: number) => Number.isInteger(value) && value >= 0,
  "a whole number from 1": (value: number) => Number.isInteger(value) && value >= 1,
};

function numberIn(
  given: ReadonlyMap<string, string>,
  name: string,
  expected: keyof typeof NUMBERS,
): number | undefined {
  const text = given.get(name);
  if (text === undefined) return undefined;
  const value = text === "" ? NaN : Number(text);
  if (NUMBERS[expected](value) && value <= MAX_NUMBER) return value;
  throw new CoppiceError("XDMP-INVOPTVAL", `The option ${name} is ${expected}, not "${text}"`);
}
