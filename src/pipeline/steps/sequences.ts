// The steps that work on whole documents.
import { baseUri } from "../../functions/fn/accessors.ts";
import { atomize } from "../../model/atomize.ts";
import { effectiveBooleanValue } from "../../model/boolean-value.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Sequence } from "../../model/item.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { Ports } from "../model.ts";
import { parameterSet } from "../parameters.ts";
import { asDocument, elementDocument, resultDocument } from "../trees.ts";
import { haveEqualKeys } from "./editing.ts";
import { nameOptions, OPTIONAL, REQUIRED, type Step, type StepDefinition } from "./step.ts";

/** An option's value for each document of the source, with position() and last() counting those. */
function evaluateForEach(step: Step, option: string): Sequence[] {
  return step.expressions.evaluateForEach(step.value(option), step.frame, step.input("source"));
}

function splitSequence(step: Step): Ports {
  const documents = step.input("source");
  const passes = evaluateForEach(step, "test").map((items) => effectiveBooleanValue(items, false));
  if (step.flag("initial-only") && passes.includes(false)) passes.fill(false, passes.indexOf(false));
  return new Map([
    ["matched", documents.filter((_, index) => passes[index])],
    ["not-matched", documents.filter((_, index) => !passes[index])],
  ]);
}

function wrapSequence(step: Step): XNode[] {
  const name = step.name("wrapper");
  const documents = step.input("source");
  const groups = step.given("group-adjacent")
    ? adjacentGroups(documents, evaluateForEach(step, "group-adjacent").map(atomize))
    : [documents];
  return groups.map((group) =>
    elementDocument({ name }, group, group.length > 0 ? baseUri(group[0]) : undefined),
  );
}

function adjacentGroups(documents: readonly XNode[], keys: readonly Sequence[]): XNode[][] {
  const groups: XNode[][] = [];
  documents.forEach((document, index) => {
    if (index === 0 || !haveEqualKeys(keys[index - 1], keys[index])) groups.push([]);
    groups[groups.length - 1].push(document);
  });
  return groups;
}

function pack(step: Step): XNode[] {
  const name = step.name("wrapper");
  const sides = [step.input("source"), step.input("alternate")];
  return Array.from({ length: Math.max(sides[0].length, sides[1].length) }, (_, index) => {
    const pair = sides.flatMap((side) => side.slice(index, index + 1));
    return elementDocument({ name }, pair, baseUri(pair[0]));
  });
}

function compare(step: Step): XNode {
  const areEqual = haveEqualKeys(step.input("source"), step.input("alternate"));
  if (step.flag("fail-if-not-equal") && !areEqual)
    throw new CoppiceError("XC0019", "The two documents differ");
  return resultDocument(String(areEqual));
}

function raise(step: Step): never {
  const qname = step.name("code");
  const value = step.input("source");
  const message = value.map((document) => document.stringValue().trim()).join(" ");
  throw new CoppiceError(String(qname), message || "The pipeline raised an error", { qname, value });
}

export const sequenceSteps: StepDefinition[] = [
  { type: "p:identity", inputs: ["source*"], outputs: ["result*"], run: (step) => step.input("source") },
  { type: "p:sink", inputs: ["source*"], run: () => [] },
  {
    type: "p:count",
    inputs: ["source*"],
    outputs: ["result"],
    options: { limit: "0" },
    run: (step) =>
      resultDocument(
        String(Math.min(step.input("source").length, Math.max(step.integer("limit"), 0) || Infinity)),
      ),
  },
  {
    type: "p:filter",
    inputs: ["source"],
    outputs: ["result*"],
    options: { select: REQUIRED },
    run: (step) => step.evaluate("select", { item: step.source }).map((item) => asDocument(item)),
  },
  {
    type: "p:split-sequence",
    inputs: ["source*"],
    outputs: ["matched*", "not-matched*"],
    options: { test: REQUIRED, "initial-only": "false" },
    run: splitSequence,
  },
  {
    type: "p:wrap-sequence",
    inputs: ["source*"],
    outputs: ["result*"],
    options: { ...nameOptions("wrapper"), "group-adjacent": OPTIONAL },
    run: wrapSequence,
  },
  {
    type: "p:pack",
    inputs: ["source*", "alternate*"],
    outputs: ["result*"],
    options: nameOptions("wrapper"),
    run: pack,
  },
  {
    type: "p:compare",
    inputs: ["source", "alternate"],
    outputs: ["result?"],
    options: { "fail-if-not-equal": "false" },
    run: compare,
  },
  {
    type: "p:parameters",
    outputs: ["result?"],
    parameters: "secondary",
    run: (step) => parameterSet(step.parameters()),
  },
  { type: "p:error", inputs: ["source*"], outputs: ["result*"], options: nameOptions("code"), run: raise },
  {
    type: "cx:message",
    inputs: ["source*"],
    outputs: ["result*"],
    options: { message: REQUIRED },
    run(step: Step): readonly XNode[] {
      step.environment.context.services.log("info", step.text("message"));
      return step.input("source");
    },
  },
];
