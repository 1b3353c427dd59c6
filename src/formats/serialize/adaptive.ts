import { Double, numericOf } from "../../model/atomic/numbers.ts";
import type { QName } from "../../model/atomic/qname.ts";
import { textOf } from "../../model/atomic/strings.ts";
import { isAtomicType, primitiveOf } from "../../model/atomic/types.ts";
import type { Item, Sequence } from "../../model/item.ts";
import { XQUERY_3_PREFIXES } from "../../model/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";

/** An item as the adaptive output method writes it: mostly as the XQuery that would make it. */
export function adaptiveText(item: Item, markupOf: (node: XNode) => string): string {
  const text = textOf(item);
  if (text !== undefined) return `"${text.replaceAll('"', '""')}"`;
  if (typeof item !== "object") return typeof item === "boolean" ? `${item}()` : String(item);
  const sequence = (items: Sequence): string => {
    const texts = items.map((inner) => adaptiveText(inner, markupOf));
    return texts.length === 1 ? texts[0] : `(${texts.join(",")})`;
  };
  switch (item.family) {
    case "node":
      return markupOf(item);
    case "map":
      return `map{${item
        .entries()
        .map(([key, value]) => `${sequence([key])}:${sequence(value)}`)
        .join(",")}}`;
    case "array":
      return `[${item.members().map(sequence).join(",")}]`;
    case "function":
      return `${functionName(item.name)}#${item.arity}`;
    case "QName":
      return item.expanded;
  }
  if (item instanceof Double && Number.isFinite(item.value)) return exponential(item.value);
  const { type } = item;
  if (!isAtomicType(type) || (numericOf(item) !== undefined && type !== "xs:float")) return item.toString();
  return `${primitiveOf(type)}("${item.toString()}")`;
}

function functionName(name: QName | undefined): string {
  if (name === undefined) return "(anonymous-function)";
  const prefix = ["fn", "math", "map", "array", "xs"].find(
    (known) => XQUERY_3_PREFIXES.get(known) === name.namespace,
  );
  return prefix === undefined ? name.expanded : `${prefix}:${name.local}`;
}

function exponential(value: number): string {
  const text = value
    .toExponential()
    .replace("e+", "e")
    .replace(/^(-?\d)e/, "$1.0e");
  return Object.is(value, -0) ? `-${text}` : text;
}
