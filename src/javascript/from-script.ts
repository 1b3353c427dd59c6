// From a script's values to items.
import { appendJson, toJsonDocument } from "../formats/json/from-items.ts";
import { Binary } from "../model/atomic/binary.ts";
import { dateTimeAt } from "../model/atomic/date-time.ts";
import { Double, integerOf } from "../model/atomic/numbers.ts";
import { type AtomicType, derivesFrom, typeOf } from "../model/atomic/types.ts";
import { cast } from "../model/cast.ts";
import { CoppiceError } from "../model/errors.ts";
import { FunctionItem } from "../model/function-item.ts";
import { type Atomic, EMPTY, isAtomic, type Item, type Sequence } from "../model/item.ts";
import { toSequence } from "../model/loose.ts";
import { JsonArray, JsonObject, MarkLogicValue } from "../model/marklogic-values.ts";
import { buildNode } from "../model/nodes/build.ts";
import { DOCUMENT } from "../model/nodes/kinds.ts";
import { NO_NAME } from "../model/nodes/names.ts";
import type { XNode } from "../model/nodes/node.ts";
import { allowsMany, ANY_SEQUENCE, type ItemType, type SequenceType } from "../model/sequence-type.ts";
import type { Crossing, Opaque, Primitive } from "../sandbox/sandbox.ts";
import { ScriptSequence } from "./classes/sequence.ts";
import { heldBy, isObject, type Realm } from "./realm.ts";
import { sequenceToScript } from "./to-script.ts";

const MAX_DEPTH = 1000;

const scriptFunctions = new WeakMap<FunctionItem, { realm: Realm; target: Opaque }>();

export function toItems(realm: Realm, value: Crossing, depth: number = 0): Sequence {
  if (!isObject(value)) return primitiveItems(value);
  const held = heldBy(value);
  if (held instanceof ScriptSequence) return held.items(realm);
  if (isItem(held)) return [held];
  if (depth > MAX_DEPTH) {
    throw new CoppiceError("XDMP-ARG", `A value contains itself, or is nested over ${MAX_DEPTH} deep`);
  }
  const plain = realm.use("plain", value);
  return plain === value ? [objectItem(realm, value, depth + 1)] : toItems(realm, plain, depth + 1);
}

/** Like `toItems`, but fitted to a parameter as far as JavaScript's looser types ask for. */
export function toArgument(
  realm: Realm,
  value: Crossing,
  { item: type, occurrence }: SequenceType,
  spreads: boolean = type.kind !== "item",
): Sequence {
  if (typeof value === "function" && type.kind === "function" && heldBy(value) === undefined) {
    return [functionItem(realm, value, type.signature?.parameters.length ?? 0)];
  }
  const given = toItems(realm, value);
  if (type.kind === "marklogic" && type.name === "map:map") keepFunctions(realm, value, given);
  const takesArrays = type.kind === "marklogic" && type.name === "json:array";
  const items = spreads && allowsMany(occurrence) && !takesArrays ? spread(given) : given;
  return type.kind === "atomic" || type.kind === "node" ? items.map((item) => fit(item, type)) : items;
}

/** An object that is given as a map, such as the bindings of cts.parse, is not JSON. */
function keepFunctions(realm: Realm, value: Crossing, [map]: Sequence): void {
  if (!(map instanceof JsonObject) || !isObject(value) || heldBy(value) !== undefined) return;
  for (const [key, member] of realm.entriesOf(value))
    if (typeof member === "function") map.put(key, toItems(realm, member));
}

/** The script's own function, if the item stands for one. */
export function scriptFunctionOf(realm: Realm, item: FunctionItem): Crossing {
  const found = scriptFunctions.get(item);
  return found?.realm === realm ? found.target : undefined;
}

function isItem(held: unknown): held is Item {
  return typeof held === "object" && held !== null && "family" in held;
}

function primitiveItems(value: Primitive): Sequence {
  if (typeof value === "number") return [Number.isSafeInteger(value) ? value + 0 : new Double(value)];
  if (typeof value === "bigint") return [integerOf(value)];
  // A symbol, too, stands for nothing.
  return typeof value === "string" || typeof value === "boolean" ? [value] : EMPTY;
}

function objectItem(realm: Realm, value: Opaque, depth: number): Item {
  switch (realm.use("shapeOf", value)) {
    case "array":
      return new JsonArray(realm.membersOf(value).map((member) => toItems(realm, member, depth)));
    case "function":
      return functionItem(realm, value, realm.number(realm.use("get", value, "length")));
    case "bytes":
      return new Binary("xs:base64Binary", realm.sandbox.readBytes(value));
    case "date": {
      const time = realm.number(realm.use("timeOf", value));
      if (Number.isFinite(time)) return dateTimeAt(time);
      throw new CoppiceError("FORG0001", "An invalid Date is no xs:dateTime");
    }
    default: {
      const object = new JsonObject();
      for (const [key, member] of realm.entriesOf(value)) {
        // As in JSON, these are no members.
        if (member !== undefined && typeof member !== "function")
          object.put(key, toItems(realm, member, depth));
      }
      return object;
    }
  }
}

function functionItem(realm: Realm, target: Opaque, arity: number): FunctionItem {
  const signature = { parameters: Array.from({ length: arity }, () => ANY_SEQUENCE), result: ANY_SEQUENCE };
  const item = new FunctionItem(undefined, signature, (...args) =>
    toItems(
      realm,
      realm.sandbox.call(target, ...args.map((items) => sequenceToScript(realm, toSequence(items)))),
    ),
  );
  scriptFunctions.set(item, { realm, target });
  return item;
}

function spread(items: Sequence): Sequence {
  return items.length === 1 && items[0] instanceof JsonArray ? items[0].members.flatMap(spread) : items;
}

function fit(item: Item, type: Extract<ItemType, { kind: "atomic" | "node" }>): Item {
  if (!isAtomic(item)) return item;
  if (type.kind === "atomic") return fitAtomic(item, type.name);
  return type.nodeKind === DOCUMENT ? toJsonDocument([item]) : jsonNode(item);
}

/** A string can stand for any atomic value, such as a 64-bit id or a name; and any of those for a string. */
function fitAtomic(value: Atomic, type: AtomicType): Atomic {
  const isText = type === "xs:string" && !(value instanceof MarkLogicValue);
  const fits = isText || typeof value === "string" || (value instanceof Double && type === "xs:decimal");
  return fits && !derivesFrom(typeOf(value), type) ? cast(value, type) : value;
}

export function jsonNode(item: Item): XNode {
  return buildNode((builder) => appendJson(builder, [item], NO_NAME));
}
