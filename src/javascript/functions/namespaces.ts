// The globals xdmp, fn, cts and the others, and xs.
import type { Script } from "node:vm";
import type { AtomicType } from "../../model/atomic/types.ts";
import { DerivedInteger } from "../../model/atomic/numbers.ts";
import { atomizeOptional } from "../../model/atomize.ts";
import { cast } from "../../model/cast.ts";
import { prefixResolver } from "../../xquery/runtime/function-items.ts";
import { classOfType, wrapValue } from "../classes/value.ts";
import { toItems } from "../from-script.ts";
import type { Realm } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { ownScript } from "../../sandbox/script.ts";
import { type ScriptFunction, scriptFunction } from "./call.ts";
import { CONSTRUCTOR_NAMES } from "./names.ts";
import { addUnsupportedMembers } from "./unsupported.ts";

/** The function of a namespace that is also the class of what it returns. */
const TYPE_NAMES = new Map([
  ["cts", "query"],
  ["xdmp", "function"],
]);

const literals = new Map<string, Script>();

/** An object of hundreds of functions is made several times quicker from a literal than one by one. */
function literalOf(prefix: string, names: readonly string[]): Script {
  const member = (name: string, index: number): string =>
    `${name}: function (...args) { return call(${index}, ...args) }`;
  const literal = literals.get(prefix) ?? ownScript(`(call) => ({ ${names.map(member).join()} })`);
  literals.set(prefix, literal);
  return literal;
}

export function createNamespace(realm: Realm, prefix: string, names: readonly string[]): Crossing {
  const { sandbox } = realm;
  const functions: ScriptFunction[] = [];
  const call = sandbox.expose((place, ...args) => {
    const index = realm.number(place);
    return (functions[index] ??= scriptFunction(`${prefix}.${names[index]}`)).call(realm, args);
  });
  const namespace = sandbox.call(sandbox.run(literalOf(prefix, names)), call);
  addUnsupportedMembers(realm, prefix, namespace);
  const name = TYPE_NAMES.get(prefix);
  if (name === undefined) return namespace;
  const plain = realm.use("get", namespace, name);
  realm.use(
    "defineLazily",
    namespace,
    name,
    sandbox.expose(() => actAsClass(realm, plain, `${prefix}:${name}`)),
  );
  return namespace;
}

export function createConstructors(realm: Realm): Crossing {
  const namespace = realm.use("create");
  const create = realm.sandbox.expose((index) => {
    const type = `xs:${CONSTRUCTOR_NAMES[realm.number(index)]}` as AtomicType;
    const constructor = realm.use(
      "defineClass",
      type,
      null,
      realm.sandbox.expose((value) => construct(realm, type, value)),
    );
    return actAsClass(realm, constructor, type);
  });
  realm.use("defineLazily", namespace, CONSTRUCTOR_NAMES.join(" "), create);
  return namespace;
}

/** The value keeps its type, in a wrapper unless JavaScript's own value stands for just that type. */
function construct(realm: Realm, type: AtomicType, given: Crossing): Crossing {
  const atomic = atomizeOptional(toItems(realm, given));
  if (atomic === undefined) return null;
  const value = cast(atomic, type, prefixResolver(realm.context));
  if (typeof value === "bigint") return wrapValue(realm, new DerivedInteger(type, value));
  return typeof value === "object" ? wrapValue(realm, value) : value;
}

/** Makes `instanceof` that function true of the values of a type. */
function actAsClass(realm: Realm, constructor: Crossing, type: string): Crossing {
  realm.use("set", constructor, "prototype", realm.prototypeOf(classOfType(type)));
  return constructor;
}
