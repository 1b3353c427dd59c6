// Atomization, effective boolean values, and the rules that fit a value to a type.
import { atomizeLoose, typedValue } from "../../model/atomize.ts";
import { itemBooleanValue } from "../../model/boolean-value.ts";
import { castText, castToDouble, textToDouble } from "../../model/cast.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { atomicType, type ItemType } from "../../model/sequence-type.ts";
import { isCoerced } from "../../model/types/convert.ts";
import { isItemSubtype, isSubtype } from "../../model/types/subtype.ts";
import {
  ANY_ATOMIC,
  atomizedType,
  isEmpty,
  isLeaf,
  isOneLeaf,
  isOfType,
  isOne,
  isUntyped,
  mayBeEmpty,
  mayBeMany,
  narrowed,
  optional,
  STRING_TYPE,
} from "../inference/static-type.ts";
import {
  atomizeToOne,
  convertItem,
  convertItems,
  type Expectation,
  failCount,
  requireType,
} from "../runtime/checks.ts";
import { leafToDouble, leafToInteger } from "../runtime/leaves.ts";
import { truthOfLoose } from "../runtime/sequences.ts";
import type { Code } from "./code.ts";
import {
  asLoose,
  asSingle,
  declareSlot,
  forEachHeld,
  type Held,
  heldLoose,
  heldOne,
  type HeldValue,
  ifPresent,
  isPresent,
  sizeOf,
} from "./held.ts";
import type { Scope } from "./scope.ts";
import {
  computed,
  holdLoose,
  holdSingle,
  produced,
  type Sink,
  type Stream,
  streamOf,
  valuesOf,
} from "./stream.ts";
import {
  asBare,
  asItem,
  asRow,
  doubleValue,
  integerValue,
  itemValue,
  leafOf,
  leafValue,
  type Row,
  settled,
  untypedValue,
  type Value,
} from "./value.ts";

export function atomized(scope: Scope, stream: Stream): Stream {
  const { code } = scope;
  const type = atomizedType(stream.type);
  if (type === stream.type) return stream;
  if (stream.type.item.kind !== "node") {
    return computed(code, type, () => {
      const items = holdLoose(code, stream);
      const values = `typeof ${items} === "object" ? ${scope.attempt(atomizeLoose, items)} : ${items}`;
      return heldLoose(code.define(values), type.item);
    });
  }
  if (isOneLeaf(stream.type)) {
    return computed(code, type, () => {
      const { shape, value } = holdSingle(code, valuesOf(stream));
      return { shape, value: leafValue(value.form === "row" ? value : rowOfOptional(code, value.code)) };
    });
  }
  return produced(code, type, (sink) =>
    valuesOf(stream).each({ ...sink, content: undefined, item: (node) => atomizeNode(scope, node, sink) }),
  );
}

function rowOfOptional(code: Code, node: string): Row {
  return { table: code.define(`(${node})?.table`), row: code.define(`(${node})?.row ?? -1`) };
}

function atomizeNode(scope: Scope, node: Value, sink: Sink): void {
  const { code } = scope;
  const { table, row } = asRow(node);
  const kind = node.type.kind === "node" ? node.type.nodeKind : undefined;
  const ofElement = (): void => sink.item(untypedValue(`${table}.textContent(${row})`));
  const ofAnyNode = (): void => {
    const type = atomizedType(optional(node.type)).item;
    const value = itemValue(code.define(code.call(typedValue, table, row)), type);
    forEachHeld(code, { shape: "optional", value }, sink.item);
  };
  if (isLeaf(node.type)) sink.item(leafValue({ table, row }));
  else if (kind === ELEMENT) ofElement();
  else if (kind === undefined && sink.simple)
    code.when(`${table}.kind(${row}) === ${ELEMENT}`, ofElement, ofAnyNode);
  else ofAnyNode();
}

/** Fails as soon as there is a second item. */
function atMostOne(scope: Scope, stream: Stream, expectation: Expectation): Stream {
  const { code } = scope;
  if (!mayBeMany(stream.type)) return stream;
  const type = optional(stream.type.item);
  const tooMany = (): string => scope.attempt(failCount, code.constant(expectation), "2");
  return computed(code, type, () => {
    if (stream.isComputed) {
      const held = stream.hold();
      if (held.shape === "many")
        code.line(`if (typeof ${held.items} === "object" && ${sizeOf(code, held)} > 1) ${tooMany()};`);
      return held;
    }
    const slot = declareSlot(code, type);
    stream.each({
      simple: true,
      item(value) {
        code.line(`if (${isPresent(asSingle(code, slot.held))}) ${tooMany()};`);
        slot.assign(heldOne(value));
      },
    });
    return slot.held;
  });
}

/** The one item, or the optional one, that the expected type's occurrence asks for. */
export function counted(scope: Scope, stream: Stream, expectation: Expectation): HeldValue {
  const { code } = scope;
  const held = holdSingle(code, atMostOne(scope, stream, expectation));
  if (held.shape === "one" || !isOne(expectation.type)) return held;
  code.line(`if (!(${isPresent(held)})) ${scope.attempt(failCount, code.constant(expectation), "0")};`);
  return heldOne(settled(code, held.value));
}

/** The atomized value of an operand that may be empty. */
export function optionalAtomic(scope: Scope, stream: Stream, role: string): HeldValue {
  return countedAtomic(scope, stream, { type: optional(ANY_ATOMIC), role });
}

/** As `counted`, of the atomized value. */
export function countedAtomic(scope: Scope, stream: Stream, expectation: Expectation): HeldValue {
  const { code } = scope;
  if (stream.type.item.kind !== "item") return counted(scope, atomized(scope, stream), expectation);
  const items = holdLoose(code, stream);
  const general = scope.attempt(atomizeToOne, items, code.constant(expectation));
  const value = itemValue(code.define(`typeof ${items} === "object" ? ${general} : ${items}`), ANY_ATOMIC);
  return counted(scope, streamOf(code, { shape: "optional", value }), expectation);
}

/** Computes one item from operands, or nothing if any of them is absent. */
export function whenAllPresent(
  scope: Scope,
  operands: readonly HeldValue[],
  item: ItemType,
  compute: (...values: Value[]) => Value,
): Held {
  const result = (): Held => heldOne(settled(scope.code, compute(...operands.map(({ value }) => value))));
  const tests = operands.filter(({ shape }) => shape === "optional").map(isPresent);
  if (tests.length === 0) return result();
  const slot = declareSlot(scope.code, optional(item));
  scope.code.when(tests.join(" && "), () => slot.assign(result()));
  return slot.held;
}

/** The function conversion rules. */
export function converted(scope: Scope, stream: Stream, expectation: Expectation): Held {
  const { code } = scope;
  const { type } = expectation;
  // Items of any kind are atomized only if they do not have the type already.
  const atomizes = type.item.kind === "atomic" && (stream.type.item.kind !== "item" || !mayBeMany(type));
  const source = atomizes ? atomized(scope, stream) : stream;
  if (!isCoerced(type.item) && isSubtype(source.type, type)) return source.hold();
  if (mayBeMany(type) || isEmpty(type)) {
    const items = scope.attempt(convertItems, holdLoose(code, source), code.constant(expectation));
    return heldLoose(code.define(items), type.item);
  }
  const single = (atomizes ? countedAtomic : counted)(scope, stream, expectation);
  if (!isCoerced(type.item) && isItemSubtype(single.value.type, type.item)) return single;
  return whenAllPresent(scope, [single], type.item, (value) => convertValue(scope, value, expectation));
}

function convertValue(scope: Scope, value: Value, expectation: Expectation): Value {
  const { code } = scope;
  const target = expectation.type.item;
  const isNumber = isOfType(value.type, "xs:numeric") || isUntyped(value.type);
  if (isOfType(target, "xs:double") && isNumber) return doubleValue(toDouble(scope, value));
  if (isUntyped(value.type) && target.kind === "atomic") {
    if (target.name === "xs:string") return itemValue(asBare(value), target);
    if (target.name === "xs:integer") return integerValue(untypedToInteger(scope, value));
  }
  const item = code.reuse(asItem(code, value));
  const general = scope.attempt(convertItem, item, code.constant(expectation));
  const test = quickTest(item, target);
  return itemValue(test === undefined ? general : `${test} ? ${item} : ${general}`, target);
}

/** A cheap test that passes for the usual items of the type, and for no item of another. */
function quickTest(item: string, type: ItemType): string | undefined {
  if (type.kind === "map" || type.kind === "array") {
    const isAny = (type.kind === "map" ? type.entry : type.member) === undefined;
    return isAny ? `(${item}).family === "${type.kind}"` : undefined;
  }
  if (type.kind !== "atomic") return undefined;
  if (type.name === "xs:boolean") return `typeof ${item} === "boolean"`;
  if (isItemSubtype(STRING_TYPE.item, type)) return `typeof ${item} === "string"`;
  return isItemSubtype(atomicType("xs:integer").item, type) ? `typeof ${item} === "number"` : undefined;
}

/** A number or an untyped value as a bare double, in an expression to be used once. */
export function toDouble(scope: Scope, value: Value): string {
  if (isOfType(value.type, "xs:double")) return asBare(value);
  const leaf = leafOf(value);
  if (leaf) return scope.attempt(leafToDouble, leaf.table, leaf.row);
  if (isUntyped(value.type)) return scope.attempt(textToDouble, asBare(value));
  if (value.form === "item" && value.literal !== undefined)
    return scope.code.constant(castToDouble(value.literal));
  const item = asItem(scope.code, value);
  return `(typeof ${item} === "number" ? ${item} : ${scope.attempt(castToDouble, item)})`;
}

export function untypedToInteger(scope: Scope, value: Value): string {
  const leaf = leafOf(value);
  if (leaf) return scope.attempt(leafToInteger, leaf.table, leaf.row);
  return scope.attempt(castText, asBare(value), scope.code.constant("xs:integer"));
}

/** The sequence as it is, which must match the type. */
export function checked(scope: Scope, stream: Stream, expectation: Expectation): Held {
  const { code } = scope;
  const held = stream.hold();
  if (isSubtype(stream.type, expectation.type)) return held;
  const items = code.reuse(asLoose(code, held));
  code.line(`${scope.attempt(requireType, items, code.constant(expectation))};`);
  const type = narrowed(stream.type, expectation.type);
  return computed(code, type, () => heldLoose(items, type.item)).hold();
}

/** The effective boolean value. */
export function truthOf(scope: Scope, stream: Stream): string {
  const { code } = scope;
  const { item } = stream.type;
  if (item.kind === "node") return hasItems(scope, stream);
  const held = stream.hold();
  const lenient = code.constant(scope.isMarkLogic);
  if (held.shape === "many") return code.define(scope.attempt(truthOfLoose, held.items, lenient));
  const value = asItem(code, held.value);
  const truth = isOfType(item, "xs:boolean") ? value : scope.attempt(itemBooleanValue, value, lenient);
  return code.reuse(ifPresent(held, truth, "false"));
}

export function countItems({ code }: Scope, items: Stream): string {
  if (items.count) return items.count();
  if (items.isComputed) return sizeOf(code, items.hold());
  const counter = code.variable("0");
  items.each({ simple: true, item: () => code.line(`${counter}++;`) });
  return counter;
}

export function hasItems(scope: Scope, stream: Stream): string {
  if (stream.exists) return stream.exists();
  if (stream.isComputed || !mayBeEmpty(stream.type)) {
    const held = stream.hold();
    return scope.code.reuse(held.shape === "many" ? `${sizeOf(scope.code, held)} > 0` : isPresent(held));
  }
  return findsItem(scope, leafValuesOf(stream), () => "true", true);
}

/** An element's copy would lack the namespaces that it inherits. */
export function leafValuesOf(stream: Stream): Stream {
  return isLeaf(stream.type.item) ? valuesOf(stream) : stream;
}

/** Whether the test passes for some item. It stops at the first. */
export function findsItem(
  scope: Scope,
  stream: Stream,
  test: (value: Value) => string,
  simple = false,
): string {
  const { code } = scope;
  const found = code.variable("false");
  code.exitable((exit) =>
    stream.each({
      simple,
      exits: true,
      item: (value) => code.line(`if (${test(value)}) { ${found} = true; ${exit} }`),
    }),
  );
  return found;
}

export function valueStream(scope: Scope, value: Value): Stream {
  return streamOf(scope.code, heldOne(value));
}
