import { serializeNode } from "../../formats/serialize/node.ts";
import type { ResultValue } from "../../host/values.ts";
import { type DateTime, implicitTimezone } from "../../model/atomic/date-time.ts";
import { toNumber } from "../../model/atomic/numbers.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Atomic, Item, Sequence } from "../../model/item.ts";
import { JsonArray, MutableMap } from "../../model/marklogic-values.ts";
import { jsonText } from "../../model/nodes/json-text.ts";
import { ATTRIBUTE, BINARY, NAMESPACE } from "../../model/nodes/kinds.ts";
import { contentRow, type XNode } from "../../model/nodes/node.ts";

/** An item as the library returns it. `ResultValue` has the table. */
export function toResultValue(item: Item): ResultValue {
  if (typeof item !== "object") return item;
  switch (item.family) {
    case "node":
      return nodeValue(item);
    case "double":
    case "float":
    case "decimal":
      return toNumber(item);
    case "integer":
      return item.value;
    case "binary":
      return new Uint8Array(item.bytes);
    case "dateTime":
      return item.type.startsWith("xs:dateTime") ? dateOf(item) : String(item);
    case "map":
      return objectOf(item.entries());
    case "array":
      return item.members().map(memberValue);
    case "marklogic":
      if (item instanceof MutableMap) return objectOf(item.entries);
      return item instanceof JsonArray ? item.members.map(memberValue) : String(item);
    case "function":
      throw new CoppiceError("FOTY0013", "A function cannot be returned to JavaScript");
    default:
      return String(item);
  }
}

function nodeValue(node: XNode): ResultValue {
  const { table } = node;
  const content = contentRow(table, node.row);
  const kind = table.kind(content);
  if (kind === BINARY) return new Uint8Array(table.valueBytes(content));
  if (kind > BINARY) return JSON.parse(jsonText(table, content)) as ResultValue;
  return kind === ATTRIBUTE || kind === NAMESPACE ? node.stringValue() : serializeNode(node);
}

function dateOf({ seconds, nanoseconds, timezone = implicitTimezone() }: DateTime): Date {
  return new Date((seconds - timezone * 60) * 1000 + Math.floor(nanoseconds / 1e6));
}

function objectOf(entries: Iterable<readonly [Atomic, Sequence]>): ResultValue {
  return Object.fromEntries(Array.from(entries, ([key, value]) => [String(key), memberValue(value)]));
}

function memberValue(items: Sequence): ResultValue {
  if (items.length === 0) return null;
  return items.length === 1 ? toResultValue(items[0]) : items.map(toResultValue);
}
