import { isZeroOrNaN, numericOf } from "./atomic/numbers.ts";
import { textOf } from "./atomic/strings.ts";
import { CoppiceError } from "./errors.ts";
import { isNode, type Item, type Sequence } from "./item.ts";
import { describeSequence } from "./types/describe.ts";

/** With `lenient`, as in 1.0-ml, whatever the standard rejects is true. */
export function effectiveBooleanValue(items: Sequence, lenient: boolean): boolean {
  if (items.length === 0) return false;
  if (items.length === 1) return itemBooleanValue(items[0], lenient);
  return lenient || isNode(items[0]) || fail(items);
}

export function itemBooleanValue(item: Item, lenient: boolean): boolean {
  if (typeof item !== "object") return Boolean(item);
  if (item.family === "node") return true;
  const text = textOf(item);
  if (text !== undefined) return text !== "";
  const number = numericOf(item);
  return number === undefined ? lenient || fail([item]) : !isZeroOrNaN(number);
}

function fail(items: Sequence): never {
  throw new CoppiceError("FORG0006", `There is no effective boolean value of ${describeSequence(items)}`);
}
