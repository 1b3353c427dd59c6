// Properties as XML. A list is a wrapper, named in the plural, around an element for each member.
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { Outline } from "../../model/nodes/outline.ts";
import { isObject, type Properties, type Schema } from "./property.ts";

/** The members of these lists stand side by side, with no wrapper. */
const UNWRAPPED = new Set([
  "field-path",
  "list-item",
  "relation-group",
  "relation",
  "host-detail",
  "rest-api",
]);

export function pluralOf(key: string): string {
  return key.replace(/x$/, "xe").replace(/([^a])y$/, "$1ie") + "s";
}

export function outlineOf(name: string, value: unknown): Outline {
  if (!isObject(value)) return [name, String(value)];
  // A measure.
  if ("units" in value) return outlineOf(name, value.value);
  const children = Object.entries(value).flatMap(([key, member]): Outline[] => {
    if (!Array.isArray(member)) return member === undefined ? [] : [outlineOf(key, member)];
    const members = member.map((each) => outlineOf(key, each));
    return UNWRAPPED.has(key) ? members : [[pluralOf(key), members]];
  });
  return [name, children];
}

/** Elements are known by their local names. Every value is text, which the properties' readers take too. */
export function propertiesOf(element: XNode, schema: Schema | undefined): Properties {
  const known = schema?.properties ?? {};
  const properties = new Map<string, unknown>();
  for (const child of childrenOf(element)) {
    const name = localOf(child.name);
    const wrapped = Object.hasOwn(known, name) ? undefined : keyWrappedBy(child, known);
    const key = wrapped ?? name;
    const own = Object.hasOwn(known, key) ? known[key] : undefined;
    if (wrapped !== undefined || own?.type === "array") {
      const members = (wrapped === undefined ? [child] : childrenOf(child)).map((each) =>
        valueOf(each, own?.items),
      );
      properties.set(key, [properties.get(key) ?? [], members].flat());
    } else if (own || child.children().some((each) => each.stringValue().trim() !== "")) {
      properties.set(key, valueOf(child, own));
    }
  }
  return Object.fromEntries(properties);
}

function keyWrappedBy(element: XNode, known: NonNullable<Schema["properties"]>): string | undefined {
  const lists = Object.keys(known).filter((key) => known[key].type === "array");
  const inside = childrenOf(element).map((child) => localOf(child.name));
  return [...lists, ...inside].find((key) => pluralOf(key) === localOf(element.name));
}

function valueOf(element: XNode, schema: Schema | undefined): unknown {
  if (schema?.type === "object" || childrenOf(element).length > 0) return propertiesOf(element, schema);
  return schema?.writeOnly ? element.stringValue() : element.stringValue().trim();
}

function childrenOf(element: XNode): XNode[] {
  return element.children().filter((child) => child.kind === ELEMENT);
}
