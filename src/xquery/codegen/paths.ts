import { DOCUMENT } from "../../model/nodes/kinds.ts";
import type { SequenceType } from "../../model/sequence-type.ts";
import { concatenatedOrder } from "../inference/node-order.ts";
import { stepType } from "../inference/operator-types.ts";
import { ANY_NODE, many, mayBeMany, mayBeNode, nodeOfKind } from "../inference/static-type.ts";
import { bindQuery } from "../planner/query-template.ts";
import { documentRoot, except, inDocumentOrder, intersect, pathResult, union } from "../runtime/paths.ts";
import { propertiesElements } from "../runtime/properties.ts";
import type { Axis, DatabaseSearch, ExprOf } from "../syntax/tree.ts";
import { walkAxis } from "./axes.ts";
import { contextOfCall } from "./calls.ts";
import { checked, countItems, hasItems, truthOf } from "./conversion.ts";
import { filtered } from "./filters.ts";
import { asNode, contextItem, forEachFocus } from "./focus.ts";
import { asArray, forEachHeld, type Held, heldArray, heldOne } from "./held.ts";
import { followSteps, plainSteps, tagOfStep } from "./plain-paths.ts";
import type { Scope } from "./scope.ts";
import { computed, feeding, holdArray, holdSingle, produced, type Stream } from "./stream.ts";
import {
  asInteger,
  asItem,
  asRow,
  booleanValue,
  integerValue,
  type Row,
  rowValue,
  type Value,
} from "./value.ts";

const REVERSE_AXES: readonly Axis[] = ["ancestor", "ancestor-or-self", "preceding", "preceding-sibling"];
const NODE_SET_OPERATORS = { union, intersect, except };

export function root(scope: Scope): Held {
  const { table, row } = asRow(asNode(scope, contextItem(scope), "XPTY0020"));
  const document = { table, row: scope.code.define(scope.attempt(documentRoot, table, row)) };
  return heldOne(rowValue(document, nodeOfKind(DOCUMENT)));
}

export function step(scope: Scope, expr: ExprOf<"step">, type: SequenceType): Stream {
  const { code } = scope;
  const { axis, test } = expr;
  const unfiltered = { ...stepType(expr, ANY_NODE), item: type.item };
  const tag = tagOfStep(expr);
  const walked = (takesCopies: boolean): Stream =>
    produced(code, unfiltered, (sink) => {
      const node = asNode(scope, contextItem(scope), "XPTY0020");
      const visit = (row: Row): void => sink.item(rowValue(row, type.item));
      if (tag !== undefined) return followSteps(code, asRow(node), [tag], takesCopies, visit);
      if (axis !== "property") return walkAxis(scope, node, axis, test, visit);
      const parents = scope.attempt(
        propertiesElements,
        contextOfCall(scope, scope.context),
        asItem(code, node),
      );
      forEachHeld(code, heldArray(code.define(parents), ANY_NODE), (parent) =>
        walkAxis(scope, parent, "child", test, visit),
      );
    });
  if (tag !== undefined && expr.predicates.length === 0)
    return { ...walked(false), copies: () => walked(true) };
  const selected = expr.predicates.reduce(
    (base, predicate) => filtered(scope, base, predicate),
    walked(false),
  );
  if (!REVERSE_AXES.includes(axis) || !mayBeMany(selected.type)) return selected;
  const reversed = computed(code, type, () =>
    heldArray(code.define(`${holdArray(code, selected)}.toReversed()`), type.item),
  );
  return { ...reversed, count: () => countItems(scope, selected), exists: () => hasItems(scope, selected) };
}

export function path(scope: Scope, expr: ExprOf<"path">, type: SequenceType): Stream {
  const { code } = scope;
  const plain = plainSteps(expr);
  const head = plain?.head ?? expr;
  const left = scope.stream(head.left);
  const origins =
    left.type.item.kind === "node"
      ? left
      : produced(code, { ...left.type, item: ANY_NODE }, (sink) =>
          left.each(feeding(sink, (value) => sink.item(asNode(scope, value, "XPTY0019")))),
        );
  const followed = (takesCopies: boolean): Stream =>
    plain
      ? produced(code, type, (sink) => {
          const visit = (row: Row): void => sink.item(rowValue(row, type.item));
          origins.each(
            feeding(sink, (node) => followSteps(code, asRow(node), plain.tags, takesCopies, visit)),
          );
        })
      : simpleMap(scope, origins, expr, type);
  const concatenated = followed(false);
  const isNodes = type.item.kind === "node";
  if (!mayBeNode(type.item)) return concatenated;
  if (!mayBeMany(type) || (isNodes && concatenatedOrder(head.left, head.right, scope.types) !== "unknown"))
    return { ...concatenated, copies: () => followed(true) };
  return computed(code, type, () => {
    const sorted = scope.attempt(isNodes ? inDocumentOrder : pathResult, holdArray(code, concatenated));
    return heldArray(code.define(sorted), type.item);
  });
}

export function simpleMap(
  scope: Scope,
  left: Stream,
  { right }: ExprOf<"path" | "simple-map">,
  type: SequenceType,
): Stream {
  return produced(scope.code, type, (sink) =>
    forEachFocus(scope, left, { user: right, sink }, (inner) => inner.stream(right).each(sink)),
  );
}

export function nodeSet(
  scope: Scope,
  { operator, left, right }: ExprOf<"node-set">,
  type: SequenceType,
): Held {
  const { code } = scope;
  const expectation = { type: many(ANY_NODE), role: `an operand of ${operator}` };
  const operands = [left, right].map((side) =>
    code.reuse(asArray(code, checked(scope, scope.stream(side), expectation))),
  );
  return heldArray(code.define(code.call(NODE_SET_OPERATORS[operator], ...operands)), type.item);
}

export function databaseScan(scope: Scope, search: DatabaseSearch, type: SequenceType): Stream {
  return produced(scope.code, type, (sink) =>
    forEachDocument(
      scope,
      ask(scope, search, (query) => `search(${query})`),
      sink.item,
    ),
  );
}

export function databaseCount(scope: Scope, expr: ExprOf<"database-count">): Held {
  const { code } = scope;
  const partition = ask(scope, expr, (query) => `partition(${query}, "count")`);
  const total = code.variable(`${partition}.sure`);
  forEachDocument(scope, code.define(`${partition}.unsure`), (document) => {
    const { value } = holdSingle(code, scope.focusedOn(document).stream(expr.each));
    code.line(`${total} += ${asInteger(code, value)};`);
  });
  return heldOne(integerValue(total));
}

export function databaseExists(scope: Scope, expr: ExprOf<"database-exists">): Held {
  const { code } = scope;
  const partition = ask(scope, expr, (query) => `partition(${query}, "exists")`);
  const found = code.variable(`${partition}.sure > 0`);
  code.exitable((exit) => {
    code.line(`if (${found}) ${exit}`);
    forEachDocument(scope, code.define(`${partition}.unsure`), (document) => {
      const inner = scope.focusedOn(document);
      code.line(`if (${truthOf(inner, inner.stream(expr.each))}) { ${found} = true; ${exit} }`);
    });
  });
  return heldOne(booleanValue(found));
}

function ask(scope: Scope, search: DatabaseSearch, call: (query: string) => string): string {
  return scope.code.define(scope.located(`run.context.documents.${call(boundQuery(scope, search))}`));
}

export function boundQuery(scope: Scope, { query, operands }: DatabaseSearch): string {
  const { code } = scope;
  const values = operands.map((operand) => holdArray(code, scope.stream(operand)));
  return code.call(bindQuery, code.constant(query), `[${values.join(", ")}]`);
}

function forEachDocument({ code }: Scope, cursor: string, visit: (document: Value) => void): void {
  code.loop(`while (${cursor}.next())`, () => {
    visit(
      rowValue(
        { table: code.define(`${cursor}.table`), row: code.define(`${cursor}.row`) },
        nodeOfKind(DOCUMENT),
      ),
    );
  });
}
