// Properties as XML. A list is a wrapper, named in the plural, around an element for each member.
import { childElements } from "../../model/nodes/children.ts";
import { localOf } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { Outline } from "../../model/nodes/outline.ts";
import { isObject, type Properties, type Schema, schemaOf } from "./property.ts";
import type { ResourceKind } from "./resource.ts";

type Known = NonNullable<Schema["properties"]>;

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
  if (key === "stand-counts") return "stands-counts";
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

/**
 * Elements are known by their local names. The values of a table are left as text, which its readers take.
 * An empty element that is not in the table says nothing, unless it wraps a list that is `kept`.
 */
export function propertiesOf(
  element: XNode,
  { table, kept }: Pick<ResourceKind, "table" | "kept">,
): Properties {
  const { properties: known = {} } = schemaOf(table);
  const emptyLists = childElements(element).flatMap((child) => {
    const name = localOf(child.name);
    const key = name.slice(0, -1);
    return kept?.test(key) && !kept.test(name) && pluralOf(key) === name ? [[key, []] as const] : [];
  });
  const entries = Object.entries({ ...Object.fromEntries(emptyLists), ...membersOf(element, known) });
  return Object.fromEntries(entries.map(([key, value]) => [key, key in known ? value : typed(value)]));
}

function membersOf(element: XNode, known: Known = {}): Properties {
  const members = new Map<string, unknown>();
  for (const child of childElements(element)) {
    const name = localOf(child.name);
    const wrapped = Object.hasOwn(known, name) ? undefined : keyWrappedBy(child, known);
    const key = wrapped ?? name;
    const own = Object.hasOwn(known, key) ? known[key] : undefined;
    if (wrapped !== undefined || own?.type === "array") {
      const values = (wrapped === undefined ? [child] : childElements(child)).map((each) =>
        valueOf(each, own?.items),
      );
      members.set(key, [members.get(key) ?? [], values].flat());
    } else if (own || child.stringValue().trim() !== "") {
      members.set(key, valueOf(child, own));
    }
  }
  return Object.fromEntries(members);
}

function typed(value: unknown): unknown {
  return typeof value === "string" && /^(true|false|0|[1-9]\d{0,14})$/.test(value)
    ? JSON.parse(value)
    : value;
}

function keyWrappedBy(element: XNode, known: Known): string | undefined {
  const lists = Object.keys(known).filter((key) => known[key].type === "array");
  const inside = childElements(element).map((child) => localOf(child.name));
  return [...lists, ...inside].find((key) => pluralOf(key) === localOf(element.name));
}

function valueOf(element: XNode, schema: Schema | undefined): unknown {
  if (schema?.type === "object" || childElements(element).length > 0)
    return membersOf(element, schema?.properties);
  return schema?.writeOnly ? element.stringValue() : element.stringValue().trim();
}
