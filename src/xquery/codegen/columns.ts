// Paths whose nodes are found through range and geospatial indexes.
import type { SequenceType } from "../../model/sequence-type.ts";
import { anchorType } from "../inference/operator-types.ts";
import { openSelection } from "../planner/columns/open.ts";
import type { ExprOf } from "../syntax/tree.ts";
import { atomized, truthOf } from "./conversion.ts";
import { heldArray, heldOne } from "./held.ts";
import type { Scope } from "./scope.ts";
import { computed, holdArray, produced, type Stream } from "./stream.ts";
import { asItem, integerValue, rowValue, untypedValue, type Value } from "./value.ts";

type Search = ExprOf<"database-nodes">;

export function databaseNodes(scope: Scope, expr: Search, type: SequenceType): Stream {
  const { code } = scope;
  if (expr.gives === "count") return computed(code, type, () => heldOne(integerValue(count(scope, expr))));
  if (expr.gives === "values") return computed(code, type, () => heldArray(values(scope, expr), type.item));
  return produced(code, type, (sink) =>
    forEachDocument(scope, expr, (cursor) => forEachNode(scope, expr, cursor, sink.item)),
  );
}

function count(scope: Scope, expr: Search): string {
  const { code } = scope;
  const total = code.variable("0");
  const isCovered = expr.conditions.every(({ isIndexed }) => isIndexed);
  forEachDocument(scope, expr, (cursor) =>
    code.when(
      `${isCovered} && ${cursor}.isSure`,
      () => code.line(`${total} += ${cursor}.count();`),
      () => forEachNode(scope, expr, cursor, () => code.line(`${total}++;`)),
    ),
  );
  return total;
}

function values(scope: Scope, expr: Search): string {
  const { code } = scope;
  const found = code.define("[]");
  const keep = (value: Value): void => code.line(`${found}.push(${asItem(code, value)});`);
  const fromColumn = (cursor: string): void => {
    const texts = code.define(
      `${cursor}.texts(${code.constant(expr.selection.tests.at(-1)?.field.indexes[0])})`,
    );
    code.count("0", `${texts}.length`, (index) => keep(untypedValue(`${texts}[${index}]`)));
  };
  const fromNode = (node: Value): void => {
    const inner = scope.focusedOn(node);
    if (expr.each) atomized(inner, inner.stream(expr.each)).each({ simple: true, item: keep });
  };
  forEachDocument(scope, expr, (cursor) =>
    code.when(
      `${cursor}.hasTexts`,
      () => fromColumn(cursor),
      () => forEachNode(scope, expr, cursor, fromNode),
    ),
  );
  return found;
}

function forEachDocument(
  scope: Scope,
  { query, selection, operands }: Search,
  body: (cursor: string) => void,
): void {
  const { code } = scope;
  const given = operands.map((operand) => holdArray(code, scope.stream(operand)));
  const plan = [query, selection].map((part) => code.constant(part));
  const cursor = code.define(
    scope.attempt(openSelection, "run.context.documents", ...plan, `[${given.join(", ")}]`),
  );
  code.loop(`while (${cursor}.next())`, () => body(cursor));
}

/** The conditions run in their own order, so that one still guards the next. */
function forEachNode(
  scope: Scope,
  { selection, conditions }: Search,
  cursor: string,
  visit: (node: Value) => void,
): void {
  const { code } = scope;
  const rows = code.define(`${cursor}.rows()`);
  const table = code.define(`${cursor}.table`);
  code.count("0", `${rows}.length`, (index) => {
    const node = rowValue({ table, row: code.define(`${rows}[${index}]`) }, anchorType(selection.pattern));
    const inner = scope.focusedOn(node);
    code.exitable((skip) => {
      for (const { value, isIndexed } of conditions) {
        code.when(`!(${isIndexed} && ${cursor}.isSure)`, () =>
          code.line(`if (!${truthOf(inner, inner.stream(value))}) ${skip}`),
        );
      }
      visit(node);
    });
  });
}
