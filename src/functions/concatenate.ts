import type { Item } from "../model/item.ts";
import { type Loose, pushAll } from "../model/loose.ts";

/** Like flatMap, which V8 runs several times slower. */
export function concatenate<T>(values: readonly T[], partOf: (value: T, index: number) => Loose): Item[] {
  const result: Item[] = [];
  for (let index = 0; index < values.length; index++) pushAll(result, partOf(values[index], index));
  return result;
}
