// The steps that add, remove and move nodes.
import { CoppiceError } from "../../model/errors.ts";
import { CODEPOINT_COLLATION } from "../../model/collation.ts";
import { deepEqual } from "../../model/deep-equal.ts";
import type { Sequence } from "../../model/item.ts";
import {
  ATTRIBUTE,
  COMMENT,
  DOCUMENT,
  ELEMENT,
  PROCESSING_INSTRUCTION,
  TEXT,
} from "../../model/nodes/kinds.ts";
import { XNode } from "../../model/nodes/node.ts";
import { atomize } from "../../model/atomize.ts";
import { rewrite } from "../rewrite.ts";
import { isSignificantText, tagOf } from "../trees.ts";
import { nameOptions, ONE_TO_ONE, OPTIONAL, REQUIRED, type Step, type StepDefinition } from "./step.ts";

const CHILD_KINDS = [ELEMENT, TEXT, COMMENT, PROCESSING_INSTRUCTION];

function insert(step: Step): XNode {
  const position = step.choice("position", ["first-child", "last-child", "before", "after"]);
  const insertion = step.input("insertion");
  const isInside = position.endsWith("child");
  return step.edit([...CHILD_KINDS, DOCUMENT], (node, output) => {
    const fill = (): void => {
      if (position === "first-child" || position === "before") output.add(...insertion);
      if (isInside) output.children(node);
      else output.keep(node);
      if (position === "last-child" || position === "after") output.add(...insertion);
    };
    if (isInside && node.kind !== ELEMENT)
      throw new CoppiceError("XC0025", `Only an element can be given a ${position}`);
    if (node.kind === DOCUMENT)
      throw new CoppiceError("XC0023", `Nothing can be inserted ${position} a document`);
    if (isInside) output.element(tagOf(node), node, fill);
    else fill();
  });
}

function wrap(step: Step): XNode {
  const name = step.name("wrapper");
  const matches = step.matches([...CHILD_KINDS, DOCUMENT]);
  const isGrouped = step.given("group-adjacent") !== undefined;
  const keys = new Map(
    isGrouped ? matches.map((item) => [item.row, atomize(step.evaluate("group-adjacent", { item }))]) : [],
  );
  return rewrite(step.source, matches, (first, output) => {
    output.element({ name }, first, () => {
      if (first.kind === DOCUMENT) output.children(first);
      else for (const node of groupFrom(first, keys)) output.keep(node);
    });
  });
}

/** The node and the matches next to it that have its key, with the white space and comments between them. */
function groupFrom(first: XNode, keys: ReadonlyMap<number, Sequence>): XNode[] {
  const { table, row } = first;
  const key = keys.get(row);
  const nodes = [first];
  let length = 1;
  for (let next = table.end(row); key && next < table.end(table.parent(row)); next = table.end(next)) {
    const node = new XNode(table, next);
    const other = keys.get(next);
    if (other ? !haveEqualKeys(key, other) : node.kind === ELEMENT || isSignificantText(node)) break;
    nodes.push(node);
    if (other) length = nodes.length;
  }
  return nodes.slice(0, length);
}

export function haveEqualKeys(a: Sequence, b: Sequence): boolean {
  return deepEqual(a, b, CODEPOINT_COLLATION);
}

export const editingSteps: StepDefinition[] = [
  {
    type: "p:delete",
    ...ONE_TO_ONE,
    options: { match: REQUIRED },
    run: (step) => step.edit([...CHILD_KINDS, ATTRIBUTE, DOCUMENT], () => {}),
  },
  {
    type: "p:insert",
    inputs: ["source", "insertion*"],
    outputs: ["result"],
    options: { match: "/*", position: REQUIRED },
    run: insert,
  },
  {
    type: "p:replace",
    inputs: ["source", "replacement"],
    outputs: ["result"],
    options: { match: REQUIRED },
    run: (step) => step.edit(CHILD_KINDS, (_, output) => output.add(...step.input("replacement"))),
  },
  {
    type: "p:unwrap",
    ...ONE_TO_ONE,
    options: { match: REQUIRED },
    run: (step) => step.edit([ELEMENT], (element, output) => output.orphans(element)),
  },
  {
    type: "p:wrap",
    ...ONE_TO_ONE,
    options: { ...nameOptions("wrapper"), match: REQUIRED, "group-adjacent": OPTIONAL },
    run: wrap,
  },
];
