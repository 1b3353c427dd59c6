// MarkLogic's operators see a map:map as a set of (key, item) pairs, and return a new map.
import type { Operator } from "./arithmetic.ts";
import { stringOf } from "./atomize.ts";
import { addToGroup } from "./grouping.ts";
import { isAtomic, type Item, type Sequence } from "./item.ts";
import { mapKey } from "./keys.ts";
import { MutableMap } from "./marklogic-values.ts";

type Pair = readonly [key: string, item: Item];

/** Undefined where the operator does not apply. */
export function combineMaps(operator: Operator, a: MutableMap, b: MutableMap): MutableMap | undefined {
  switch (operator) {
    case "+":
      return fromPairs([...pairsOf(a), ...selectPairs(b, a, false)]);
    case "*":
      return fromPairs(selectPairs(a, b, true));
    case "-":
      return fromPairs(selectPairs(a, b, false));
    case "div":
      return join(a, b);
    case "mod":
      return invertMap(join(a, b));
    case "idiv":
      return undefined;
  }
}

export function invertMap(map: MutableMap): MutableMap {
  return fromPairs(pairsOf(map).map(([key, item]) => [stringOf(item), key]));
}

function join(a: MutableMap, b: MutableMap): MutableMap {
  return fromPairs(pairsOf(a).flatMap(([key, item]) => pair(key, b.entries.get(stringOf(item)) ?? [])));
}

/** The pairs of `map` that `other` has too, or those that it lacks. */
function selectPairs(map: MutableMap, other: MutableMap, shared: boolean): Pair[] {
  return [...map.entries].flatMap(([key, items]) => {
    const others = new Set(other.entries.get(key)?.map(identityOf));
    return pair(key, items).filter(([, item]) => others.has(identityOf(item)) === shared);
  });
}

function identityOf(item: Item): unknown {
  if (isAtomic(item)) return mapKey(item);
  return item.family === "node" ? `\0node ${item.table.order} ${item.row}` : item;
}

function pair(key: string, items: Sequence): Pair[] {
  return items.map((item) => [key, item]);
}

function pairsOf(map: MutableMap): Pair[] {
  return [...map.entries].flatMap(([key, items]) => pair(key, items));
}

function fromPairs(pairs: readonly Pair[]): MutableMap {
  const groups = new Map<string, Item[]>();
  for (const [key, item] of pairs) addToGroup(groups, key, item);
  const map = new MutableMap();
  for (const [key, items] of groups) map.put(key, items);
  return map;
}
