// The globals xdmp, fn, cts and the others, and xs.
import type { AtomicType } from "../../model/atomic/types.ts";
import { DerivedInteger } from "../../model/atomic/numbers.ts";
import { atomizeOptional } from "../../model/atomize.ts";
import { cast } from "../../model/cast.ts";
import { prefixResolver } from "../../xquery/runtime/function-items.ts";
import { classOfType, wrapValue } from "../classes/value.ts";
import { toItems } from "../from-script.ts";
import type { Realm } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { scriptFunction } from "./call.ts";
import { CONSTRUCTOR_NAMES } from "./names.ts";
import { refuseMember, unsupportedMembers } from "./unsupported.ts";

/** The function of a namespace that is also the class of what it returns. */
const TYPE_NAMES = new Map([
  ["cts", "query"],
  ["xdmp", "function"],
]);

const CONSTRUCTORS = new Set(CONSTRUCTOR_NAMES);

const memberNames = new Map<string, ReadonlySet<string>>();

export function createNamespace(realm: Realm, prefix: string, supported: readonly string[]): Crossing {
  const names = memberNames.get(prefix) ?? new Set([...supported, ...unsupportedMembers(prefix)]);
  memberNames.set(prefix, names);
  return realm.lazyObject(names, (name) => {
    if (!supported.includes(name)) return realm.function(name, () => refuseMember(prefix, name));
    const builtin = scriptFunction(`${prefix}.${name}`);
    const member = realm.function(name, (...args) => builtin.call(realm, args));
    return name === TYPE_NAMES.get(prefix) ? actAsClass(realm, member, `${prefix}:${name}`) : member;
  });
}

export function createConstructors(realm: Realm): Crossing {
  return realm.lazyObject(CONSTRUCTORS, (name) => {
    const type = `xs:${name}` as AtomicType;
    return actAsClass(
      realm,
      realm.function(type, (value) => construct(realm, type, value)),
      type,
    );
  });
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
