import type { Clause, WindowCondition } from "../syntax/tree.ts";
import { truthOf } from "./conversion.ts";
import { type Held, heldArray, heldOne } from "./held.ts";
import type { Scope } from "./scope.ts";
import { holdArray, streamOf } from "./stream.ts";
import { integerValue, itemValue } from "./value.ts";
import { bind, bindChecked } from "./variables.ts";

/** Binds the variables of each window in turn, and runs the body. */
export function forEachWindow(
  scope: Scope,
  clause: Extract<Clause, { kind: "window" }>,
  body: () => void,
): void {
  const { code } = scope;
  const source = scope.stream(clause.source);
  const items = holdArray(code, source);
  const size = `${items}.length`;

  const bindAt = ({ current, position, previous, next }: WindowCondition, index: string): void => {
    const itemAt = (offset: number): Held => ({
      shape: "optional",
      value: itemValue(code.define(`${items}[${index} + ${offset}]`), source.type.item),
    });
    if (current) bind(scope, current, itemAt(0));
    if (position) bind(scope, position, heldOne(integerValue(`${index} + 1`)));
    if (previous) bind(scope, previous, itemAt(-1));
    if (next) bind(scope, next, itemAt(1));
  };
  const holdsAt = (condition: WindowCondition, index: string): string => {
    bindAt(condition, index);
    return truthOf(scope, scope.stream(condition.when));
  };
  /** The first index from `from` on where the condition holds, or the size. */
  const find = (condition: WindowCondition, from: string): string => {
    const found = code.variable(size);
    code.exitable((exit) =>
      code.count(from, size, (index) =>
        code.line(`if (${holdsAt(condition, index)}) { ${found} = ${index}; ${exit} }`),
      ),
    );
    return found;
  };

  const firstFree = code.variable("0");
  code.count("0", size, (start) => {
    code.line(`if (${start} < ${firstFree}) continue;`);
    code.line(`if (!${holdsAt(clause.start, start)}) continue;`);
    const found = clause.end ? find(clause.end, start) : `${find(clause.start, `${start} + 1`)} - 1`;
    const end = code.define(`Math.min(${found}, ${size} - 1)`);
    if (!clause.sliding) code.line(`${firstFree} = ${end} + 1;`);
    if (clause.onlyEnd) code.line(`if (${found} === ${size}) continue;`);
    bindAt(clause.start, start);
    if (clause.end) bindAt(clause.end, end);
    const window = heldArray(code.define(`${items}.slice(${start}, ${end} + 1)`), source.type.item);
    bindChecked(scope, clause.variable, streamOf(code, window));
    body();
  });
}
