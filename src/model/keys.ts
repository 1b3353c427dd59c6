import type { DateTime } from "./atomic/date-time.ts";
import { Decimal } from "./atomic/decimal.ts";
import {
  Float,
  isFloating,
  isNaNValue,
  type Numeric,
  numericOf,
  toDecimal,
  toNumber,
} from "./atomic/numbers.ts";
import { textOf } from "./atomic/strings.ts";
import { primitiveOf } from "./atomic/types.ts";
import type { Collation } from "./collation.ts";
import { compareNumbers } from "./compare.ts";
import type { Atomic } from "./item.ts";
import type { MarkLogicValue } from "./marklogic-values.ts";
import { Numbering } from "./numbering.ts";

/** Ready for a native Map. */
export type MapKey = string | number | boolean | MarkLogicValue;

/** Equal exactly for values that are the same key of a map. The keys that stand for other types start with NUL. */
export function mapKey(value: Atomic): MapKey {
  if (typeof value === "string") return value.length > 0 && value.charCodeAt(0) === 0 ? `\0${value}` : value;
  if (typeof value !== "object") return typeof value === "bigint" ? decimalKey(toDecimal(value)) : value;
  switch (value.family) {
    case "untypedAtomic":
    case "anyURI":
    case "string":
    case "integer":
      return mapKey(value.value);
    case "double":
    case "float":
      return value.value;
    case "decimal":
      return decimalKey(value);
    case "dateTime":
      return `${instantKey(value)}${value.timezone === undefined ? "" : "Z"}`;
    case "duration":
      return `\0duration ${value.months} ${value.nanoseconds}`;
    case "QName":
      return `\0${value.expanded}`;
    case "binary":
      return `\0${value.type} ${value.toString()}`;
    case "marklogic":
      return value.identity;
  }
}

function decimalKey(value: Decimal): MapKey {
  const nearest = value.toNumber();
  const isExact = Number.isFinite(nearest) && Decimal.exactly(nearest).compare(value) === 0;
  return isExact ? nearest : `\0${value.toString()}`;
}

function instantKey(value: DateTime): string {
  return `\0${primitiveOf(value.type)} ${value.instant} ${value.nanoseconds}`;
}

/** A hash table whose keys are equal as in fn:distinct-values and `group by`. */
export class AtomicTable<Value> {
  private readonly keyOfText: (text: string) => string;
  private readonly texts = new Map<string, Value>();
  private readonly numbers = new NumberTable<Value>();
  private readonly others = new Map<MapKey, Value>();

  constructor(collation: Collation) {
    this.keyOfText = collation.newKeyMaker();
  }

  get size(): number {
    return this.texts.size + this.numbers.size + this.others.size;
  }

  get(key: Atomic): Value | undefined {
    const text = textOf(key);
    if (text !== undefined) return this.texts.get(this.keyOfText(text));
    const number = numericOf(key);
    return number === undefined ? this.others.get(otherKey(key)) : this.numbers.find(number)?.value;
  }

  set(key: Atomic, value: Value): void {
    const text = textOf(key);
    const number = numericOf(key);
    if (text !== undefined) this.texts.set(this.keyOfText(text), value);
    else if (number !== undefined) this.numbers.set(number, value);
    else this.others.set(otherKey(key), value);
  }
}

/** Numbers the values from 0 in order of first appearance. While they are all plain integers, it needs no `AtomicTable`. */
export class DistinctValues {
  private integers: Numbering<number> | undefined = new Numbering();
  private table: AtomicTable<number> | undefined = undefined;
  private readonly collation: Collation;

  constructor(collation: Collation) {
    this.collation = collation;
  }

  get size(): number {
    return (this.integers ?? this.general()).size;
  }

  /** A new value gets the next number. */
  numberOf(value: Atomic): number {
    if (this.integers && typeof value === "number") return this.integers.numberOf(value);
    const table = this.general();
    let number = table.get(value);
    if (number === undefined) table.set(value, (number = table.size));
    return number;
  }

  find(value: Atomic): number | undefined {
    return this.integers && typeof value === "number" ? this.integers.find(value) : this.general().get(value);
  }

  private general(): AtomicTable<number> {
    if (this.table) return this.table;
    const table = (this.table = new AtomicTable<number>(this.collation));
    this.integers?.forEach((number, integer) => table.set(integer, number));
    this.integers = undefined;
    return table;
  }
}

function otherKey(key: Atomic): MapKey {
  return typeof key === "object" && key.family === "dateTime" ? instantKey(key) : mapKey(key);
}

interface NumberEntry<Value> {
  readonly key: Numeric;
  value: Value;
  /** Another entry with the same nearest double. */
  readonly next: NumberEntry<Value> | undefined;
}

/** Numbers are equal after promotion, which loses digits, so no one hash serves them all. */
class NumberTable<Value> {
  size = 0;
  private readonly byDouble = new Map<number, NumberEntry<Value>>();
  /** The entries that are promoted to float beside a float. Kept only once a float has been seen. */
  private byFloat: Map<number, NumberEntry<Value>> | undefined;

  find(key: Numeric): NumberEntry<Value> | undefined {
    const double = toNumber(key);
    for (let entry = this.byDouble.get(double); entry !== undefined; entry = entry.next) {
      if (compareNumbers(entry.key, key) === 0 || isNaNValue(key)) return entry;
    }
    if (key instanceof Float && this.byFloat === undefined) {
      this.byFloat = new Map();
      for (const entry of this.byDouble.values()) this.addByFloat(entry);
    }
    const candidate = this.byFloat?.get(Math.fround(double));
    return candidate && compareNumbers(candidate.key, key) === 0 ? candidate : undefined;
  }

  set(key: Numeric, value: Value): void {
    const existing = this.find(key);
    if (existing !== undefined) {
      existing.value = value;
      return;
    }
    const double = toNumber(key);
    const entry = { key, value, next: this.byDouble.get(double) };
    this.byDouble.set(double, entry);
    this.addByFloat(entry);
    this.size++;
  }

  private addByFloat(entry: NumberEntry<Value>): void {
    if (isFloating(entry.key) && entry.key.family === "double") return;
    this.byFloat?.set(Math.fround(toNumber(entry.key)), entry);
  }
}
