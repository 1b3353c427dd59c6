import { EMPTY, type Sequence } from "../../model/item.ts";
import type { Loose } from "../../model/loose.ts";
import { readMarkup } from "../../model/marklogic-markup.ts";
import { MutableMap } from "../../model/marklogic-values.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { builtin } from "../../xquery/builtin.ts";

export const mapFunctions = [
  builtin({
    signature: "map:map($markup as element(map:map)) as map:map",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Creates a mutable map: an empty one, or the one that an element describes.",
    run: (_, markup?: XNode) => (markup === undefined ? new MutableMap() : readMarkup(markup)),
  }),
  builtin({
    signature: "map:new($maps as map:map*) as map:map",
    optional: 1,
    effects: ["non-deterministic", "reads-mutable"],
    doc: "Creates a map with the entries of all $maps. For a repeated key, the last value wins.",
    run: (_, maps: readonly MutableMap[] = EMPTY) => {
      const merged = new MutableMap();
      for (const map of maps) for (const [key, value] of map.entries) merged.put(key, value);
      return merged;
    },
  }),
  builtin({
    signature: "map:entry($key as xs:string, $value as item()*) as map:map",
    effects: ["non-deterministic"],
    doc: "Creates a map with one entry, or with none if $value is empty.",
    run: (_, key: string, value: Sequence) => withEntry(new MutableMap(), key, value),
  }),
  builtin({
    signature: "map:put($map as map:map, $key as xs:string, $value as item()*) as empty-sequence()",
    loose: true,
    effects: ["side-effect"],
    doc: "Stores $value under $key. An empty value removes the key, but in a json:object it stores null.",
    run: (_, map: MutableMap, key: string, value: Loose) => map.put(key, value),
  }),
  builtin({
    signature: "map:with($map as map:map, $key as xs:string, $value as item()*) as map:map",
    effects: ["side-effect"],
    doc: "Does what map:put does, and returns the same map, so that calls can be chained.",
    run: (_, map: MutableMap, key: string, value: Sequence) => withEntry(map, key, value),
  }),
  builtin({
    signature: "map:get($map as map:map, $key as xs:string) as item()*",
    loose: true,
    effects: ["reads-mutable"],
    doc: "Returns the value stored under $key, or nothing.",
    run: (_, map: MutableMap, key: string) => map.find(key),
  }),
  builtin({
    signature: "map:contains($map as map:map, $key as xs:string) as xs:boolean",
    effects: ["reads-mutable"],
    doc: "Tells whether the map has an entry for $key.",
    run: (_, map: MutableMap, key: string) => map.find(key) !== undefined,
  }),
  builtin({
    signature: "map:keys($map as map:map) as xs:string*",
    effects: ["reads-mutable"],
    doc: "Returns the keys, in the order in which they were added.",
    run: (_, map: MutableMap) => [...map.entries.keys()],
  }),
  builtin({
    signature: "map:count($map as map:map) as xs:unsignedInt",
    effects: ["reads-mutable"],
    doc: "Returns the number of keys.",
    run: (_, map: MutableMap) => map.entries.size,
  }),
  builtin({
    signature: "map:delete($map as map:map, $key as xs:string) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Removes the entry for $key, if there is one.",
    run: (_, map: MutableMap, key: string) => map.entries.delete(key),
  }),
  builtin({
    signature: "map:clear($map as map:map) as empty-sequence()",
    effects: ["side-effect"],
    doc: "Removes every entry.",
    run: (_, map: MutableMap) => map.entries.clear(),
  }),
];

function withEntry(map: MutableMap, key: string, value: Sequence): MutableMap {
  map.put(key, value);
  return map;
}
