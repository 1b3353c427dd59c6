import { add, divide, multiply, subtract } from "../../model/arithmetic.ts";
import { DateTime, implicitTimezone } from "../../model/atomic/date-time.ts";
import { numericOf } from "../../model/atomic/numbers.ts";
import { atomizeOptional } from "../../model/atomize.ts";
import { CODEPOINT_COLLATION } from "../../model/collation.ts";
import { type Comparison, valueCompare } from "../../model/compare.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type Atomic, isAtomic, type Item } from "../../model/item.ts";
import { MarkLogicValue } from "../../model/marklogic-values.ts";
import { toItems } from "../from-script.ts";
import type { Member, Realm, ScriptClass } from "../realm.ts";
import type { Crossing } from "../../sandbox/sandbox.ts";
import { toScript } from "../to-script.ts";

/** An atomic value that JavaScript has no type for. */
type Wrapped = Extract<Atomic, object>;

function operand(realm: Realm, value: Crossing): Atomic {
  const atomic = atomizeOptional(toItems(realm, value));
  if (atomic === undefined)
    throw new CoppiceError("XPTY0004", "Expected a value as the operand, but got none");
  return atomic;
}

function arithmetic(operate: (a: Atomic, b: Atomic) => Atomic): Member<Wrapped> {
  return (self, realm, other) => toScript(realm, operate(self, operand(realm, other)));
}

function comparison(name: Comparison): Member<Wrapped> {
  return (self, realm, other) => valueCompare(name, self, operand(realm, other), CODEPOINT_COLLATION);
}

function toJSON(self: Wrapped, realm: Realm): Crossing {
  if (self instanceof MarkLogicValue && self.toJson) return toScript(realm, self.toJson());
  return valueOf(self, realm);
}

function valueOf(self: Wrapped, realm: Realm): Crossing {
  return numericOf(self) === undefined ? String(self) : toScript(realm, self);
}

function toObject(self: Wrapped, realm: Realm): Crossing {
  const isMoment = self instanceof DateTime && self.type.startsWith("xs:date");
  if (!isMoment) return toJSON(self, realm);
  const { seconds, nanoseconds, timezone = implicitTimezone() } = self;
  return realm.use("date", (seconds - timezone * 60) * 1000 + Math.floor(nanoseconds / 1e6));
}

/** The base of nodes and of atomic values. */
export const VALUE: ScriptClass<Item> = { name: "Value", holds: () => false };

const ATOMIC: ScriptClass<Wrapped> = {
  name: "AtomicValue",
  parent: VALUE,
  holds: (held) => typeof held === "object" && held !== null && "family" in held && isAtomic(held as Item),
  methods: {
    toString: (self: Wrapped) => String(self),
    valueOf,
    toJSON,
    toObject,
    add: arithmetic(add),
    subtract: arithmetic(subtract),
    multiply: arithmetic(multiply),
    divide: arithmetic(divide),
    ...Object.fromEntries(
      (["eq", "ne", "lt", "le", "gt", "ge"] as const).map((name) => [name, comparison(name)]),
    ),
  },
};

const typeClasses = new Map<string, ScriptClass<Wrapped>>();

/** A class for each type, so that `instanceof xs.date` and `instanceof cts.query` can tell. */
export function classOfType(type: string): ScriptClass<Wrapped> {
  const parent = /^cts:.+-query$/.test(type) ? classOfType("cts:query") : ATOMIC;
  const found = typeClasses.get(type) ?? { name: type.replace(":", "."), parent, holds: ATOMIC.holds };
  typeClasses.set(type, found);
  return found;
}

export function wrapValue(realm: Realm, value: Wrapped): Crossing {
  return realm.instance(typeClasses.get(value.type) ?? classOfType(value.type), value);
}
