// The function conversion rules: how a value is made to fit a parameter or a result type.
import { restrictInteger } from "../atomic/facets.ts";
import { Double, Float, isFloating, isInteger, numericOf, toNumber } from "../atomic/numbers.ts";
import { AnyUri } from "../atomic/strings.ts";
import { type AtomicType, derivesFrom, typeOf } from "../atomic/types.ts";
import { atomize } from "../atomize.ts";
import { castText, tryCast } from "../cast.ts";
import { CODEPOINT_COLLATION } from "../collation.ts";
import { valueCompare } from "../compare.ts";
import { asQuery } from "../cts/query.ts";
import { CoppiceError } from "../errors.ts";
import { type FunctionBody, FunctionItem } from "../function-item.ts";
import { type Atomic, isCallable, type Item, type Sequence } from "../item.ts";
import { type Loose, toSequence } from "../loose.ts";
import { type ItemType, type SequenceType, type Signature } from "../sequence-type.ts";
import { describeSequence, describeType } from "./describe.ts";
import { allowsCount, matchesItem, matchesSequence } from "./match.ts";
import { isSignatureSubtype } from "./subtype.ts";

/** `role` names the value in an error. With `lenient`, as in 1.0-ml, a whole number fits any integer type whose range it is in. */
export function convert(items: Sequence, type: SequenceType, role: string, lenient = false): Sequence {
  const { item: itemType } = type;
  if (itemType.kind === "function" && itemType.signature !== undefined) {
    const { signature } = itemType;
    return convertEach(items, type, role, (item) => coerce(item, signature, role, lenient));
  }
  if (matchesSequence(items, type)) return items;
  if (itemType.kind === "atomic") {
    return convertEach(atomize(items), type, role, (value) => convertAtomic(value, itemType.name, lenient));
  }
  if (itemType.kind !== "marklogic") throw typeMismatch(items, type, role);
  if (itemType.name === "cts:query") return convertEach(atomize(items), type, role, asQuery);
  // A JSON node atomizes to a json:object or json:array.
  return convertEach(atomize(items), type, role, (value) =>
    matchesItem(value, itemType) ? value : undefined,
  );
}

/** As `convert`, but a value that has the type keeps its form. */
export function convertLoose(items: Loose, type: SequenceType, role: string, lenient: boolean): Loose {
  const fits = !isCoerced(type.item) && matchesSequence(items, type);
  return fits ? items : convert(toSequence(items), type, role, lenient);
}

/** Whether even a function that has the type is wrapped in another. */
export function isCoerced(type: ItemType): boolean {
  return type.kind === "function" && type.signature !== undefined;
}

function convertEach<From extends Item>(
  items: readonly From[],
  type: SequenceType,
  role: string,
  convertItem: (item: From) => Item | undefined,
): Sequence {
  if (!allowsCount(type.occurrence, items.length)) throw typeMismatch(items, type, role);
  return items.map((item) => {
    const converted = convertItem(item);
    if (converted === undefined) throw typeMismatch([item], type, role);
    return converted;
  });
}

/** Undefined if the value does not fit. */
export function convertAtomic(value: Atomic, type: AtomicType, lenient = false): Atomic | undefined {
  if (derivesFrom(typeOf(value), type)) return value;
  if (typeof value === "object" && value.family === "untypedAtomic") {
    if (type !== "xs:QName" && type !== "xs:NOTATION") return castText(value.value, type);
    throw new CoppiceError("XPTY0117", `An untyped value cannot stand for an ${type}`);
  }
  const number = numericOf(value);
  if (number === undefined) return type === "xs:string" && value instanceof AnyUri ? value.value : undefined;
  if (type === "xs:double") return new Double(toNumber(number));
  if (type === "xs:float" && !isFloating(number)) return new Float(toNumber(number));
  if (!lenient || !derivesFrom(type, "xs:integer")) return undefined;
  const whole = isInteger(number) ? number : tryCast(number, "xs:integer");
  const isExact =
    whole !== undefined && isInteger(whole) && valueCompare("eq", whole, number, CODEPOINT_COLLATION);
  if (!isExact) return undefined;
  return type === "xs:integer" ? whole : restrictInteger(whole, type);
}

function coerce(item: Item, signature: Signature, role: string, lenient: boolean): Item | undefined {
  if (!isCallable(item) || item.arity !== signature.parameters.length) return undefined;
  // A function handed down a recursion would otherwise gain a wrapper at each level.
  const isSame =
    isSignatureSubtype(item.signature, signature) && isSignatureSubtype(signature, item.signature);
  if (isSame) return item;
  const argumentRole = `an argument of the function given as ${role}`;
  const resultRole = `the result of the function given as ${role}`;
  const { parameters, result } = signature;
  const argument = (value: Loose, index: number): Loose =>
    convertLoose(value, parameters[index], argumentRole, lenient);
  const returned = (value: Loose): Loose => convertLoose(value, result, resultRole, lenient);
  // The usual arities need no list of arguments.
  const invoke: FunctionBody =
    item.arity === 1
      ? (only) => returned(item.invoke(argument(only, 0)))
      : item.arity === 2
        ? (first, second) => returned(item.invoke(argument(first, 0), argument(second, 1)))
        : (...args) => returned(item.invoke(...args.map(argument)));
  return new FunctionItem(item.name, signature, invoke, item.family === "function" ? item.origin : undefined);
}

export function typeMismatch(
  items: Sequence,
  type: SequenceType,
  role: string,
  code = "XPTY0004",
): CoppiceError {
  return new CoppiceError(
    code,
    `Expected ${describeType(type)} as ${role}, but got ${describeSequence(items)}`,
  );
}
