import { Double, isNaNValue, numericOf } from "../../model/atomic/numbers.ts";
import type { PrefixResolver } from "../../model/atomic/qname.ts";
import { UntypedAtomic } from "../../model/atomic/strings.ts";
import type { AtomicType } from "../../model/atomic/types.ts";
import { tryCast } from "../../model/cast.ts";
import type { Collation } from "../../model/collation.ts";
import { type Comparison, generalComparePair } from "../../model/compare.ts";
import type { Atomic, Item } from "../../model/item.ts";
import { itemAt, lengthOf, type Loose, toSequence } from "../../model/loose.ts";
import { sameNode, XNode } from "../../model/nodes/node.ts";
import { HashedKeys, type KeyLookup, SortedKeys } from "./key-lookups.ts";

export interface JoinSettings {
  /** As in `key comparison probe`. */
  readonly comparison: Comparison;
  /** False for `eq` and its kin, which read an untyped value as a string. */
  readonly isGeneral: boolean;
  readonly collation: Collation;
  readonly resolve: PrefixResolver;
}

/** A type whose values all compare with one another, or "mixed" for any other. */
type Domain = AtomicType | "mixed";

/** So few keys are quicker to go through than to arrange. */
export const FEW_KEYS = 8;
/** Sorting costs about as much as this many scans. */
const SCANS_BEFORE_SORTING = 4;

/** Finds the items with a key that passes a comparison with a probe. Each key is computed only once. */
export class JoinIndex {
  private readonly settings: JoinSettings;
  private readonly items: Item[] = [];
  private readonly keys: Atomic[] = [];
  /** For each key, the index of its item. */
  private readonly owners: number[] = [];
  private hasSeveralKeys = false;
  private domain: Domain | undefined = undefined;
  /** By the type that keys and probe are compared as. Null where some key cannot be cast to that. */
  private readonly lookups = new Map<Domain, KeyLookup | null>();
  private scans = 0;

  constructor(settings: JoinSettings) {
    this.settings = settings;
  }

  get size(): number {
    return this.items.length;
  }

  addItem(item: Item): void {
    this.items.push(item);
  }

  /** Gives the last item a key. */
  addKey(given: Atomic): void {
    const { owners } = this;
    const key = this.operand(given);
    const domain = domainOf(key);
    this.domain = (this.domain ?? domain) === domain ? domain : "mixed";
    this.hasSeveralKeys ||= owners.length > 0 && owners[owners.length - 1] === this.size - 1;
    this.keys.push(key);
    owners.push(this.size - 1);
  }

  /** In the order in which they were added. */
  find(probes: Loose): Item[] {
    const found: Item[] = [];
    let last = -1;
    for (const key of this.passingKeys(probes)) {
      if (this.owners[key] !== last) found.push(this.items[(last = this.owners[key])]);
    }
    return found;
  }

  count(probes: Loose): number {
    if (lengthOf(probes) !== 1 || this.hasSeveralKeys) return this.find(probes).length;
    const probe = this.operand(itemAt(probes, 0) as Atomic);
    return this.ask(probe, (lookup, value) => lookup.count(value)) ?? this.scan(probe, Infinity).length;
  }

  has(probes: Loose): boolean {
    for (let at = 0; at < lengthOf(probes); at++) {
      const probe = this.operand(itemAt(probes, at) as Atomic);
      if (this.ask(probe, (lookup, value) => lookup.count(value)) ?? this.scan(probe, 1).length) return true;
    }
    return false;
  }

  /** Their indexes, in order. */
  private passingKeys(probes: Loose): readonly number[] {
    const passing = (at: number): readonly number[] => {
      const probe = this.operand(itemAt(probes, at) as Atomic);
      return this.ask(probe, (lookup, value) => lookup.find(value)) ?? this.scan(probe, Infinity);
    };
    if (lengthOf(probes) === 1) return passing(0);
    const all = new Set<number>();
    for (let at = 0; at < lengthOf(probes); at++) for (const key of passing(at)) all.add(key);
    return [...all].sort((a, b) => a - b);
  }

  private scan(probe: Atomic, limit: number): number[] {
    const { keys } = this;
    const { comparison, collation, resolve } = this.settings;
    const passing: number[] = [];
    this.scans++;
    for (let key = 0; key < keys.length && passing.length < limit; key++) {
      if (generalComparePair(comparison, keys[key], probe, collation, resolve)) passing.push(key);
    }
    return passing;
  }

  /** Undefined where only a scan will do. That also raises the errors. */
  private ask<Answer>(
    probe: Atomic,
    question: (lookup: KeyLookup, probe: Atomic) => Answer,
  ): Answer | undefined {
    const { comparison } = this.settings;
    if (this.keys.length <= FEW_KEYS || comparison === "ne") return undefined;
    if (comparison !== "eq" && this.scans < SCANS_BEFORE_SORTING) return undefined;
    const domain = commonDomain(this.domain ?? "mixed", domainOf(probe));
    const value = inDomain(probe, domain);
    if (value === undefined || isNaNValue(value)) return undefined;
    let lookup = this.lookups.get(domain);
    if (lookup === undefined) this.lookups.set(domain, (lookup = this.arrange(domain)));
    return lookup === null ? undefined : question(lookup, value);
  }

  private arrange(domain: Domain): KeyLookup | null {
    const { comparison, collation } = this.settings;
    const keys = this.keys.map((key) => inDomain(key, domain));
    if (!keys.every((key) => key !== undefined)) return null;
    return comparison === "eq"
      ? new HashedKeys(keys, collation)
      : new SortedKeys(keys, comparison, collation);
  }

  private operand(value: Atomic): Atomic {
    return !this.settings.isGeneral && value instanceof UntypedAtomic ? value.value : value;
  }
}

/** An index in which each value is its own key. */
export function indexOfValues(settings: JoinSettings, values: Loose): JoinIndex {
  const index = new JoinIndex(settings);
  for (const value of toSequence(values)) {
    index.addItem(value);
    index.addKey(value as Atomic);
  }
  return index;
}

function domainOf(value: Atomic): Domain {
  if (typeof value !== "object") {
    return typeof value === "string" ? "xs:string" : typeof value === "boolean" ? "xs:boolean" : "xs:decimal";
  }
  if (value.family === "untypedAtomic") return "xs:untypedAtomic";
  if (value.family === "string") return "xs:string";
  if (value.family === "double") return "xs:double";
  if (value.family === "decimal" || value.family === "integer") return "xs:decimal";
  const isOrdered = value.type === "xs:date" || value.type === "xs:dateTime" || value.type === "xs:time";
  return isOrdered ? (value.type as Domain) : "mixed";
}

function commonDomain(a: Domain, b: Domain): Domain {
  if (a === b) return a === "xs:untypedAtomic" ? "xs:string" : a;
  if (b === "xs:untypedAtomic") return commonDomain(b, a);
  if (a === "xs:untypedAtomic") return b === "xs:decimal" ? "xs:double" : b;
  return [a, b].every((domain) => domain === "xs:decimal" || domain === "xs:double") ? "xs:double" : "mixed";
}

function inDomain(value: Atomic, domain: Domain): Atomic | undefined {
  if (domain === "mixed") return undefined;
  if (domain === "xs:string") return typeof value === "string" ? value : value.toString();
  if (typeof value === "number") return value;
  if (domain === "xs:decimal") return numericOf(value);
  const cast = tryCast(value, domain);
  // A whole double is quicker to hash as a bare integer.
  return cast instanceof Double && Number.isSafeInteger(cast.value) ? cast.value + 0 : cast;
}

/** Keeps the index of the one sequence that a function is given again and again. */
export class LastIndex {
  /** Undefined until it is built, and again once the sequence changes. */
  index: JoinIndex | undefined = undefined;
  private source: Loose = undefined;
  private repeats = 0;

  /** Whether the sequence has come often enough to be worth an index. */
  recurs(value: Loose): boolean {
    if (this.is(value)) return ++this.repeats >= SCANS_BEFORE_SORTING;
    this.source = value;
    this.index = undefined;
    this.repeats = 0;
    return false;
  }

  /** Building the index may have called the function again, with another sequence. */
  keep(value: Loose, index: JoinIndex): void {
    if (this.is(value)) this.index = index;
  }

  private is(value: Loose): boolean {
    const { source } = this;
    return source === value || (source instanceof XNode && value instanceof XNode && sameNode(source, value));
  }
}
