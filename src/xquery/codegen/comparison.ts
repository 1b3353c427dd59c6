import { type Collation, requireCollation } from "../../model/collation.ts";
import { RootCollation } from "../../model/collations/root.ts";
import { generalComparePair, valueCompare } from "../../model/compare.ts";
import { compareNodes } from "../../model/nodes/node.ts";
import { meetAsDoubles } from "../inference/operator-types.ts";
import {
  ANY_NODE,
  BOOLEAN_TYPE,
  isOfType,
  isTextual,
  isUntyped,
  mayBeMany,
  optional,
} from "../inference/static-type.ts";
import { prefixResolver } from "../runtime/function-items.ts";
import { leafEquals, leafEqualsInRoot, leafHasBytes } from "../runtime/leaves.ts";
import type { Comparator, ExprOf } from "../syntax/tree.ts";
import { areNumbers, mayBeInteger } from "./arithmetic.ts";
import { atomized, converted, findsItem, optionalAtomic, toDouble, whenAllPresent } from "./conversion.ts";
import { asSingle, decoded, type Held, isPresent } from "./held.ts";
import type { Scope } from "./scope.ts";
import { holdSingle, type Stream, streamOf } from "./stream.ts";
import { asItem, asString, booleanValue, leafOf, settled, type Value } from "./value.ts";

const OPERATORS = { eq: "===", ne: "!==", lt: "<", le: "<=", gt: ">", ge: ">=" };
const NODE_ORDERS = { is: "=== 0", "<<": "< 0", ">>": "> 0" };

export function defaultCollation(scope: Scope): Collation {
  return requireCollation(scope.context.collation);
}

export function valueComparison(scope: Scope, { operator, left, right }: ExprOf<"value-comparison">): Held {
  const operands = [left, right].map((side) =>
    optionalAtomic(scope, scope.stream(side), `an operand of ${operator}`),
  );
  return whenAllPresent(scope, operands, BOOLEAN_TYPE.item, (a, b) =>
    booleanValue(compare(scope, operator, [a, b], false)),
  );
}

export function generalComparison(
  scope: Scope,
  { operator, left, right }: ExprOf<"general-comparison">,
): string {
  const sides = [left, right].map((side) => atomized(scope, scope.stream(side)));
  return somePairCompares(scope, operator, sides, right.kind === "range");
}

/** One operand is held, and the other is read only until a pair compares true. */
export function somePairCompares(
  scope: Scope,
  operator: Comparator,
  [first, second]: readonly Stream[],
  isSecondLong: boolean,
): string {
  const { code } = scope;
  const streamsRight = mayBeMany(second.type) && (!mayBeMany(first.type) || isSecondLong);
  const [streamed, other] = streamsRight ? [second, first] : [first, second];
  const test = (value: Value, held: Value): string =>
    compare(scope, operator, streamsRight ? [held, value] : [value, held], true);
  if (mayBeMany(other.type)) {
    const held = streamOf(code, other.hold());
    return findsItem(scope, streamed, (value) => {
      const kept = settled(code, value);
      return findsItem(scope, held, (item) => test(kept, item));
    });
  }
  const held = mayBeMany(streamed.type)
    ? asSingle(code, decoded(code, holdSingle(code, other)))
    : holdSingle(code, other);
  return somePasses(scope, streamed, (value) => {
    if (held.shape === "one") return test(value, held.value);
    const passes = code.variable("false");
    code.when(isPresent(held), () => code.line(`${passes} = ${test(value, held.value)};`));
    return passes;
  });
}

function somePasses(scope: Scope, values: Stream, test: (value: Value) => string): string {
  if (values.type.occurrence !== "" || !values.isComputed) return findsItem(scope, values, test, true);
  return test(holdSingle(scope.code, values).value);
}

function compare(
  scope: Scope,
  operator: Comparator,
  [left, right]: readonly Value[],
  isGeneral: boolean,
): string {
  const { code } = scope;
  const native = OPERATORS[operator];
  const collation = defaultCollation(scope);
  if (isTextual(left.type) && isTextual(right.type) && (!isGeneral || !hasUriAndUntyped(left, right))) {
    return compareText(scope, operator, [left, right]);
  }
  const castsUntyped = isGeneral || !(isUntyped(left.type) || isUntyped(right.type));
  if (castsUntyped && meetAsDoubles(left.type, right.type)) {
    return `${toDouble(scope, left)} ${native} ${toDouble(scope, right)}`;
  }
  const [a, b] = [left, right].map((value) => code.reuse(asItem(code, value)));
  const args = [code.constant(operator), a, b, code.constant(collation)];
  const general = isGeneral
    ? scope.attempt(generalComparePair, ...args, code.constant(prefixResolver(scope.context)))
    : scope.attempt(valueCompare, ...args);
  return [left.type, right.type].every(mayBeInteger)
    ? `(${areNumbers([a, b])} ? ${a} ${native} ${b} : ${general})`
    : general;
}

/** The untyped value is then cast to xs:anyURI, which changes its whitespace. */
function hasUriAndUntyped(...values: Value[]): boolean {
  return values.some(({ type }) => isUntyped(type)) && values.some(({ type }) => isOfType(type, "xs:anyURI"));
}

function compareText(scope: Scope, operator: Comparator, values: readonly Value[]): string {
  const collation = defaultCollation(scope);
  const name = scope.code.constant(collation);
  const leaf = values.map(leafOf).find((row) => row !== undefined);
  const other = values.find((value) => !leafOf(value) && isOfType(value.type, "xs:string"));
  if (leaf && other && operator === "eq" && collation.equalsIsIdentity) {
    const literal = other.form === "item" ? other.literal : undefined;
    return typeof literal === "string"
      ? scope.code.call(leafHasBytes, leaf.table, leaf.row, scope.code.constant(Buffer.from(literal)))
      : scope.code.call(leafEquals, leaf.table, leaf.row, asString(scope, other));
  }
  if (leaf && other && operator === "eq" && collation instanceof RootCollation)
    return scope.code.call(leafEqualsInRoot, leaf.table, leaf.row, asString(scope, other), name);
  const [a, b] = values.map((value) => asString(scope, value));
  if (operator !== "eq" && operator !== "ne") return `${name}.compare(${a}, ${b}) ${OPERATORS[operator]} 0`;
  const equals = collation.equalsIsIdentity ? `(${a} === ${b})` : `${name}.equals(${a}, ${b})`;
  return operator === "eq" ? equals : `!${equals}`;
}

export function nodeComparison(scope: Scope, { operator, left, right }: ExprOf<"node-comparison">): Held {
  const { code } = scope;
  const expectation = { type: optional(ANY_NODE), role: `an operand of ${operator}` };
  const operands = [left, right].map((side) =>
    asSingle(code, converted(scope, scope.stream(side), expectation)),
  );
  return whenAllPresent(scope, operands, BOOLEAN_TYPE.item, (a, b) =>
    booleanValue(`${code.call(compareNodes, asItem(code, a), asItem(code, b))} ${NODE_ORDERS[operator]}`),
  );
}
