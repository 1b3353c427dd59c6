// The globals xdmp, fn, cts and the others, and xs.
import type { AtomicType } from "../../model/atomic/types.ts";
import { DerivedInteger } from "../../model/atomic/numbers.ts";
import { atomizeOptional } from "../../model/atomize.ts";
import { cast } from "../../model/cast.ts";
import { prefixResolver } from "../../xquery/runtime/function-items.ts";
import { classOfType, wrapValue } from "../classes/value.ts";
import { toItems } from "../from-script.ts";
import type { Realm } from "../realm.ts";
import type { Crossing } from "../sandbox/sandbox.ts";
import { callBuiltin } from "./call.ts";
import { CONSTRUCTOR_NAMES } from "./names.ts";

export function createNamespace(realm: Realm, prefix: string, names: readonly string[]): Crossing {
  const namespace = realm.addFunctions(realm.use("create"), names, (name, args) =>
    callBuiltin(realm, `${prefix}.${name}`, args),
  );
  if (prefix === "cts" && names.includes("query"))
    actAsClass(realm, realm.use("get", namespace, "query"), "cts:query");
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
