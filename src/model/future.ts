import type { Item, Sequence } from "./item.ts";

/** A sequence whose items are fetched when it is first looked into. */
export function future(fetch: () => Sequence): Sequence {
  let isFetched = false;
  const filled = (items: Item[]): Item[] => {
    if (!isFetched) for (const item of fetch()) items.push(item);
    isFetched = true;
    return items;
  };
  return new Proxy<Item[]>([], {
    get: (items, key): unknown => Reflect.get(filled(items), key),
    has: (items, key) => Reflect.has(filled(items), key),
    ownKeys: (items) => Reflect.ownKeys(filled(items)),
  });
}
