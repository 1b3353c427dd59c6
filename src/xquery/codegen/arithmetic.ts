import {
  add,
  divide,
  integerDivide,
  modulo,
  multiply,
  negate,
  subtract,
  unaryPlus,
} from "../../model/arithmetic.ts";
import { addIntegers } from "../../model/atomic/integer-arithmetic.ts";
import { atomicType, type ItemType, type SequenceType } from "../../model/sequence-type.ts";
import { isItemSubtype } from "../../model/types/subtype.ts";
import { arithmeticType, meetAsDoubles } from "../inference/operator-types.ts";
import { INTEGER_TYPE, isOfType } from "../inference/static-type.ts";
import { rangeItems } from "../runtime/sequences.ts";
import type { ArithmeticOperator, ExprOf } from "../syntax/tree.ts";
import type { Code } from "./code.ts";
import { converted, optionalAtomic, toDouble, whenAllPresent } from "./conversion.ts";
import { asSingle, type Held, heldArray, isPresent } from "./held.ts";
import type { Scope } from "./scope.ts";
import { produced, type Stream } from "./stream.ts";
import { asInteger, asItem, doubleValue, integerValue, itemValue, type Value } from "./value.ts";

const MAX = Number.MAX_SAFE_INTEGER;
const GENERAL = { "+": add, "-": subtract, "*": multiply, div: divide, idiv: integerDivide, mod: modulo };
const ON_DOUBLES = { "+": "+", "-": "-", "*": "*", div: "/", mod: "%" };

export function arithmetic(
  scope: Scope,
  { operator, left, right }: ExprOf<"arithmetic">,
  type: SequenceType,
): Held {
  const operands = [left, right].map((side) =>
    optionalAtomic(scope, scope.stream(side), `an operand of ${operator}`),
  );
  return whenAllPresent(scope, operands, type.item, (a, b) => calculate(scope, operator, a, b));
}

export function calculate(scope: Scope, operator: ArithmeticOperator, left: Value, right: Value): Value {
  const { code } = scope;
  if (operator !== "idiv" && meetAsDoubles(left.type, right.type)) {
    return doubleValue(`${toDouble(scope, left)} ${ON_DOUBLES[operator]} ${toDouble(scope, right)}`);
  }
  const [a, b] = [left, right].map((value) => code.reuse(asItem(code, value)));
  const general = scope.attempt(GENERAL[operator], a, b);
  const isQuick = operator !== "div" && mayBeInteger(left.type) && mayBeInteger(right.type);
  const result = isQuick ? onSafeIntegers(code, operator, [a, b], general) : general;
  return itemValue(result, arithmeticType(operator, left.type, right.type));
}

export function mayBeInteger(item: ItemType): boolean {
  return isItemSubtype(INTEGER_TYPE.item, item);
}

export function areNumbers(items: readonly string[]): string {
  const unknown = items.filter((item) => !/^\d+$/.test(item));
  return unknown.map((item) => `typeof ${item} === "number"`).join(" && ") || "true";
}

/** Written inline, so that V8 learns for each operator on its own how large the numbers get. Adding 0 removes -0. */
function onSafeIntegers(
  code: Code,
  operator: Exclude<ArithmeticOperator, "div">,
  [a, b]: string[],
  general: string,
): string {
  const guard = areNumbers([a, b]);
  if (operator === "mod") return `${guard} && ${b} !== 0 ? ${a} % ${b} + 0 : ${general}`;
  if (operator === "idiv") return `${guard} && ${b} !== 0 ? Math.trunc(${a} / ${b}) + 0 : ${general}`;
  const result = code.variable();
  const operation = operator === "*" ? `${a} * ${b} + 0` : `${a} ${operator} ${b}`;
  return `${guard} && (${result} = ${operation}) <= ${MAX} && ${result} >= -${MAX} ? ${result} : ${general}`;
}

export function unary(scope: Scope, { operator, operand }: ExprOf<"unary">, type: SequenceType): Held {
  const held = optionalAtomic(scope, scope.stream(operand), `the operand of ${operator}`);
  return whenAllPresent(scope, [held], type.item, (value) =>
    isOfType(type.item, "xs:double")
      ? doubleValue(`${operator}${toDouble(scope, value)}`)
      : itemValue(scope.attempt(operator === "-" ? negate : unaryPlus, asItem(scope.code, value)), type.item),
  );
}

/** The first and last integer. If either operand is empty, they make an empty range. */
export function rangeBounds(scope: Scope, { from, to }: ExprOf<"range">): [first: string, last: string] {
  const { code } = scope;
  const expectation = {
    type: atomicType("xs:integer", "?"),
    role: "an operand of to",
    lenient: scope.isMarkLogic,
  };
  const [first, last] = [from, to].map((side) =>
    asSingle(code, converted(scope, scope.stream(side), expectation)),
  );
  const isWhole = `${isPresent(first)} && ${isPresent(last)}`;
  return [
    code.define(`${isWhole} ? ${asInteger(code, first.value)} : 1`),
    code.define(`${isWhole} ? ${asInteger(code, last.value)} : 0`),
  ];
}

export function range(scope: Scope, expr: ExprOf<"range">, type: SequenceType): Stream {
  const { code } = scope;
  const stream = produced(code, type, (sink) => {
    const [first, last] = rangeBounds(scope, expr);
    const index = code.name("index");
    const next = `${index} < ${MAX} && ${index} > -${MAX} ? ${index} + 1 : ${code.call(addIntegers, index, "1")}`;
    code.loop(`for (let ${index} = ${first}; ${index} <= ${last}; ${index} = ${next})`, () =>
      sink.item(integerValue(index)),
    );
  });
  return {
    ...stream,
    hold: () => heldArray(code.define(scope.attempt(rangeItems, ...rangeBounds(scope, expr))), type.item),
  };
}
