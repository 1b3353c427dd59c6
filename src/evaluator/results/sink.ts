import type { Item } from "../../model/item.ts";

/** Takes a statement's items as they come. */
export interface Sink<Value = Item> {
  readonly add: (value: Value) => void;
  /** Returns a function that takes back what is added from now on. */
  readonly savepoint: () => () => void;
}

export function arraySink<Value>(values: Value[]): Sink<Value> {
  return {
    add: (value) => void values.push(value),
    savepoint() {
      const { length } = values;
      return () => void (values.length = length);
    },
  };
}
