// What `explain` says about columns.
import { propertiesFor, type WantedIndex } from "../../../database/config/find-index.ts";
import { describeIndex, describeSource } from "../../../index/columns/definition.ts";
import type { ExprOf } from "../../syntax/tree.ts";
import { SYMBOLS } from "./bind.ts";
import type { Field, TestTemplate } from "./tests.ts";

type Search = ExprOf<"database-nodes">;

/** A line for each index. `operand` describes one by its position. */
export function describeColumns(
  { selection, gives }: Search,
  operand: (position: number) => string,
): string[] {
  const uses = new Map<string, string[]>();
  const note = ({ indexes }: Field, use: string): void => {
    const name = indexes.map(describeIndex).join(" or ");
    uses.set(name, [...(uses.get(name) ?? []), use]);
  };
  for (const test of selection.tests) {
    const isValues = gives === "values" && test === selection.tests.at(-1);
    note(test.field, isValues ? `the values of ${test.field.text}` : describeTest(test, operand));
  }
  const { ranking } = selection;
  if (ranking) {
    const count = operand(ranking.limit) === "1" ? "" : `${operand(ranking.limit)} `;
    note(ranking.field, `the ${count}${ranking.descending ? "greatest" : "least"} of ${ranking.field.text}`);
  }
  return Array.from(uses, ([index, parts]) => `${index}: ${parts.join(" and ")}`);
}

function describeTest(test: TestTemplate, operand: (position: number) => string): string {
  const { text } = test.field;
  if (test.kind === "present") return `has ${text}`;
  if (test.kind === "distance")
    return `(${text}) is within ${operand(test.radius)} of ${operand(test.center)}`;
  return `${text} ${SYMBOLS[test.operator]} ${operand(test.operand)}`;
}

export function describeColumnReading({ selection, conditions, gives }: Search): string {
  if (selection.pattern.length === 0) return "the documents that match";
  const isDecided =
    conditions.every(({ isIndexed }) => isIndexed) &&
    selection.tests.every(({ kind }) => kind !== "distance");
  return gives !== "nodes" && isDecided
    ? "no document, unless the indexes leave it in doubt"
    : "only the nodes that the indexes find";
}

export function describeHint(wanted: WantedIndex): string {
  const { source, type } = wanted;
  if (type === undefined)
    return `would help: a range index on ${describeSource(source)}, of the type that it is compared with`;
  return `would help: a ${describeIndex({ source, type })}, which is ${JSON.stringify(propertiesFor(wanted))}`;
}
