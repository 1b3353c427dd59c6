import { XArray } from "../../model/array.ts";
import { CoppiceError } from "../../model/errors.ts";
import { type Atomic, type Callable, type Item, type Sequence } from "../../model/item.ts";
import { joined, type Loose, pushAll } from "../../model/loose.ts";
import { ListedMap, XMap } from "../../model/map.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import { choiceOption } from "../options.ts";

const DUPLICATE_POLICIES = ["use-first", "use-last", "use-any", "combine", "reject"] as const;

export const w3cMapFunctions = [
  builtin({
    signature: "w3c-map:merge($maps as map(*)*, $options as map(*)) as map(*)",
    optional: 1,
    effects: [],
    doc: 'Joins maps. The option "duplicates" is use-first (the default), use-last, use-any, combine or reject.',
    run: (_, maps: readonly XMap[], options?: XMap) =>
      merge(maps, choiceOption(options, "duplicates", DUPLICATE_POLICIES, "FOJS0005")),
  }),
  builtin({
    signature: "w3c-map:new($maps as map(*)*) as map(*)",
    optional: 1,
    dialect: "3.0",
    effects: [],
    doc: "Joins maps, and takes the last of duplicates. It is from the draft of maps that programs of that version used.",
    run: (_, maps: readonly XMap[] = []) => merge(maps, "use-last"),
  }),
  builtin({
    signature: "w3c-map:size($map as map(*)) as xs:integer",
    effects: [],
    doc: "Returns the number of entries.",
    run: (_, map: XMap) => map.size,
  }),
  builtin({
    signature: "w3c-map:keys($map as map(*)) as xs:anyAtomicType*",
    effects: [],
    doc: "Returns the keys, in the order in which they were added.",
    run: (_, map: XMap) => map.keys(),
  }),
  builtin({
    signature: "w3c-map:contains($map as map(*), $key as xs:anyAtomicType) as xs:boolean",
    effects: [],
    doc: "Tells whether the map has an entry for $key, even an empty one.",
    run: (_, map: XMap, key: Atomic) => map.has(key),
  }),
  builtin({
    signature: "w3c-map:get($map as map(*), $key as xs:anyAtomicType) as item()*",
    loose: true,
    effects: [],
    doc: "Returns the value for $key, or nothing if there is no entry.",
    run: (_, map: XMap, key: Atomic) => map.find(key),
  }),
  builtin({
    signature: "w3c-map:find($items as item()*, $key as xs:anyAtomicType) as array(*)",
    effects: [],
    doc: "Gathers the values for $key from maps at any depth of nested maps and arrays.",
    run: (_, items: Sequence, key: Atomic) => new XArray(find(items, key, [])),
  }),
  builtin({
    signature: "w3c-map:put($map as map(*), $key as xs:anyAtomicType, $value as item()*) as map(*)",
    loose: true,
    effects: [],
    doc: "Returns a map like $map in which $key has $value. The original does not change.",
    run: (_, map: XMap, key: Atomic, value: Loose) => map.put(key, value),
  }),
  builtin({
    signature: "w3c-map:entry($key as xs:anyAtomicType, $value as item()*) as map(*)",
    loose: true,
    effects: [],
    doc: "Returns a map with that one entry.",
    run: (_, key: Atomic, value: Loose) => new ListedMap([key], [value]),
  }),
  builtin({
    signature: "w3c-map:remove($map as map(*), $keys as xs:anyAtomicType*) as map(*)",
    effects: [],
    doc: "Returns a map like $map without the entries for $keys.",
    run: (_, map: XMap, keys: readonly Atomic[]) => keys.reduce((rest: XMap, key) => rest.remove(key), map),
  }),
  builtin({
    signature:
      "w3c-map:for-each($map as map(*), $action as function(xs:anyAtomicType, item()*) as item()*) as item()*",
    effects: [],
    doc: "Calls $action with each key and its value, and concatenates the results.",
    run(_, map: XMap, action: Callable) {
      const results: Item[] = [];
      map.forEach((key, value) => pushAll(results, action.invoke(key, value)));
      return results;
    },
  }),
];

function merge(maps: readonly XMap[], duplicates: (typeof DUPLICATE_POLICIES)[number]): XMap {
  let merged = maps.at(0) ?? XMap.EMPTY;
  const add = (key: Atomic, value: Loose): void => {
    if (duplicates === "use-last" || !merged.has(key)) merged = merged.put(key, value);
    else if (duplicates === "combine") merged = merged.put(key, joined(merged.find(key), value));
    else if (duplicates === "reject") {
      throw new CoppiceError("FOJS0003", `Several maps have the key ${quote(String(key))}`);
    }
  };
  for (let index = 1; index < maps.length; index++) maps[index].forEach(add);
  return merged;
}

function find(items: Sequence, key: Atomic, found: Sequence[]): Sequence[] {
  for (const item of items) {
    if (item instanceof XArray) {
      for (const member of item.members()) find(member, key, found);
    } else if (item instanceof XMap) {
      const value = item.get(key);
      if (value !== undefined) found.push(value);
      for (const [, inner] of item.entries()) find(inner, key, found);
    }
  }
  return found;
}
