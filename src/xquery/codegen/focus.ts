import { ANY_NODE } from "../inference/static-type.ts";
import { CONTEXT_POSITION, CONTEXT_SIZE, usesFocus } from "../inference/dependencies.ts";
import { failWithoutFocus } from "../runtime/errors.ts";
import { requireNode } from "../runtime/paths.ts";
import type { Expr } from "../syntax/tree.ts";
import { ANY_ITEM } from "../../model/sequence-type.ts";
import type { Scope } from "./scope.ts";
import { feeding, holdArray, type Sink, type Stream } from "./stream.ts";
import { asItem, itemValue, type Value } from "./value.ts";

export function contextItem(scope: Scope): Value {
  const { code, focus } = scope;
  if (focus === undefined) return itemValue(code.define(scope.attempt(failWithoutFocus)), ANY_ITEM);
  if (!focus.mayBeAbsent) return focus.item;
  return itemValue(
    code.define(`${asItem(code, focus.item)} ?? ${scope.attempt(failWithoutFocus)}`),
    ANY_ITEM,
  );
}

export function contextNumber(scope: Scope, part: "position" | "size"): string {
  contextItem(scope);
  return scope.focus?.[part] ?? "0";
}

/** An expression for a `CapturedFocus`. */
export function capturedFocus({ code, focus }: Scope): string {
  if (focus === undefined) return "undefined";
  return `{ item: ${asItem(code, focus.item)}, position: ${focus.position ?? 0}, size: ${focus.size ?? 0} }`;
}

/** The value as a node, or an error with the code. */
export function asNode(scope: Scope, value: Value, errorCode: string): Value {
  const { code } = scope;
  if (value.type.kind === "node") return value;
  return itemValue(
    code.define(scope.attempt(requireNode, asItem(code, value), code.constant(errorCode))),
    ANY_NODE,
  );
}

interface FocusedLoop {
  /** The expression that is evaluated with each item as its focus. */
  readonly user: Expr;
  readonly sink: Sink;
  /** Count the items even if the expression does not ask for their positions. */
  readonly counts?: boolean;
}

/** Runs the body with each item as the focus. The position and size are found only if they are needed. */
export function forEachFocus(
  scope: Scope,
  items: Stream,
  { user, sink, counts }: FocusedLoop,
  body: (inner: Scope) => void,
): void {
  const { code } = scope;
  if (usesFocus(user, CONTEXT_SIZE)) {
    const array = holdArray(code, items);
    code.count("0", `${array}.length`, (index) => {
      const item = itemValue(`${array}[${index}]`, items.type.item);
      body(scope.focusedOn(item, code.define(`${index} + 1`), `${array}.length`));
    });
    return;
  }
  const counter = counts || usesFocus(user, CONTEXT_POSITION) ? code.variable("0") : undefined;
  items.each(feeding(sink, (item) => body(scope.focusedOn(item, counter && code.define(`++${counter}`)))));
}
