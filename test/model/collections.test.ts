import fc from "fast-check";
import { itemAtPosition, joined, type Loose, sliceOf, toSequence } from "../../src/model/loose.ts";
import { atomicType } from "../../src/model/sequence-type.ts";
import { matchesSequence } from "../../src/model/types/match.ts";
import { expect, test } from "vitest";
import { XArray } from "../../src/model/array.ts";
import type { AtomicType } from "../../src/model/atomic/types.ts";
import { tryCast } from "../../src/model/cast.ts";
import { CODEPOINT_COLLATION } from "../../src/model/collation.ts";
import { sameValue } from "../../src/model/compare.ts";
import type { Atomic, Sequence } from "../../src/model/item.ts";
import { AtomicTable } from "../../src/model/keys.ts";
import { XMap } from "../../src/model/map.ts";

const settings = { seed: 1, numRuns: 50 };

// Each step changes any earlier version, and all versions are checked at the end.
const steps = fc.array(fc.record({ version: fc.nat(), action: fc.nat(2), value: fc.nat(1500) }), {
  minLength: 30,
});
const startingSize = fc.constantFrom(0, 4, 32, 90, 1024);

test("no version of a map is changed by those derived from it", () => {
  const property = fc.property(startingSize, steps, (size, changes) => {
    const start = new Map<Atomic, Sequence>(Array.from({ length: size }, (_, key) => [key, [key]]));
    const versions = [{ map: XMap.from(start), model: start }];
    for (const [step, { version, action, value: key }] of changes.entries()) {
      const { map, model } = versions[version % versions.length];
      const next = new Map(model).set(key, [step]);
      if (action === 0) next.delete(key);
      versions.push({ map: action === 0 ? map.remove(key) : map.put(key, [step]), model: next });
    }
    const sorted = (entries: Iterable<unknown>) => Array.from(entries, String).sort().join(" ");
    for (const { map, model } of versions) {
      expect(map.size).toBe(model.size);
      expect(sorted(map.entries())).toBe(sorted(model));
      expect(changes.map(({ value }) => map.get(value))).toEqual(
        changes.map(({ value }) => model.get(value)),
      );
    }
  });
  fc.assert(property, settings);
});

test("no sequence is changed by those that share its store", () => {
  const property = fc.property(startingSize, steps, (size, changes) => {
    const start: Sequence = Array.from({ length: size }, (_, index) => index);
    const versions: { items: Loose; model: Sequence }[] = [{ items: [...start], model: start }];
    for (const { version, action, value } of changes) {
      const { items, model } = versions[versions.length - 1 - ((version % 3) % versions.length)];
      if (value % 20 === 0 && model.length < 2000)
        versions.push({ items: joined(items, items), model: [...model, ...model] });
      else if (action === 0) versions.push({ items: joined(items, value), model: [...model, value] });
      else if (action === 1)
        versions.push({ items: joined([value, "a"], items), model: [value, "a", ...model] });
      else {
        const [from, to] = [value % 3, model.length - (value % 2)];
        versions.push({ items: sliceOf(items, from, to), model: model.slice(from, to) });
      }
    }
    for (const { items, model } of versions) {
      expect([1, model.length >> 1, model.length].map((at) => itemAtPosition(items, at))).toEqual([
        model[0],
        model[(model.length >> 1) - 1],
        model.at(-1),
      ]);
      expect(toSequence(items).join()).toBe(model.join());
      expect(matchesSequence(items, atomicType("xs:integer", "*"))).toBe(!model.includes("a"));
    }
  });
  fc.assert(property, settings);
});

test("no version of an array is changed by those derived from it", () => {
  const property = fc.property(startingSize, steps, (size, changes) => {
    const start: Sequence[] = Array.from({ length: size }, (_, index) => [index]);
    const versions = [{ array: new XArray([...start]), model: start }];
    for (const { version, action, value } of changes) {
      const { array, model } = versions[version % versions.length];
      const index = value % model.length;
      if (action === 0 || model.length === 0)
        versions.push({ array: array.append([-1]), model: [...model, [-1]] });
      else if (action === 1)
        versions.push({ array: array.put(index + 1, [-2]), model: model.with(index, [-2]) });
      else versions.push({ array: array.slice(index >> 1, index), model: model.slice(index >> 1, index) });
    }
    for (const { array, model } of versions) expect(array.members().join()).toBe(model.join());
  });
  fc.assert(property, settings);
});

test("a table of atomic values finds a key exactly when it holds an equal one", () => {
  const texts = [
    "0",
    "-0",
    "1",
    "0.1",
    "0.10000000001",
    "NaN",
    "16777217",
    "9007199254740993",
    "9007199254740992",
  ];
  texts.push("P1Y", "P12M", "PT0S", "P0M", "2020-01-01T12:00:00Z", "2020-01-01T13:00:00+01:00", "\0true");
  const types: AtomicType[] = ["xs:integer", "xs:long", "xs:decimal", "xs:float", "xs:double", "xs:boolean"];
  types.push(
    "xs:string",
    "xs:untypedAtomic",
    "xs:duration",
    "xs:yearMonthDuration",
    "xs:dateTime",
    "xs:dateTimeStamp",
  );
  const values = texts.flatMap((text) => types.flatMap((type) => tryCast(text, type) ?? []));
  const property = fc.property(fc.array(fc.constantFrom(...values), { minLength: 30 }), (keys) => {
    const table = new AtomicTable<Atomic>(CODEPOINT_COLLATION);
    const held: Atomic[] = [];
    for (const key of keys) {
      const isHeld = held.some((other) => sameValue(key, other, CODEPOINT_COLLATION));
      expect(table.get(key) !== undefined).toBe(isHeld);
      if (isHeld) continue;
      table.set(key, key);
      held.push(key);
    }
    expect(table.size).toBe(held.length);
  });
  fc.assert(property, { ...settings, numRuns: 300 });
});
