import { numericOf } from "./atomic/numbers.ts";
import { QUERY_TYPES } from "./cts/kinds.ts";
import type { Item, Sequence } from "./item.ts";
import { lengthOf, type Loose, Shared, toSequence } from "./loose.ts";
import { CTS_NAMESPACE, JSON_NAMESPACE, MARKLOGIC_MAP_NAMESPACE, XDMP_NAMESPACE } from "./namespaces.ts";
import type { TreeBuilder } from "./nodes/builder.ts";
import { jsonText } from "./nodes/json-text.ts";
import { OBJECT } from "./nodes/kinds.ts";
import { contentKind, contentRow } from "./nodes/node.ts";

/** MarkLogic's own types, with the type that each one specializes. */
const BASE_TYPES = new Map<string, string | undefined>([
  ["cts:query", undefined],
  ...Array.from(QUERY_TYPES.values(), (type) => [type, "cts:query"] as const),
  ["cts:order", undefined],
  ["cts:reference", undefined],
  ["cts:region", undefined],
  ...["point", "box", "circle", "polygon", "complex-polygon"].map(
    (kind) => [`cts:${kind}`, "cts:region"] as const,
  ),
  ["map:map", undefined],
  ["json:object", "map:map"],
  ["json:array", undefined],
  ["xdmp:function", undefined],
]);

const PREFIXES = new Map([
  [MARKLOGIC_MAP_NAMESPACE, "map"],
  [JSON_NAMESPACE, "json"],
  [XDMP_NAMESPACE, "xdmp"],
  [CTS_NAMESPACE, "cts"],
]);

/** The name that an item type of kind "marklogic" holds, or undefined if there is no such type. */
export function markLogicTypeName(namespace: string, local: string): string | undefined {
  const name = `${PREFIXES.get(namespace) ?? ""}:${local}`;
  return BASE_TYPES.has(name) ? name : undefined;
}

export function specializes(type: string, base: string): boolean {
  const parent = BASE_TYPES.get(type);
  return type === base || (parent !== undefined && specializes(parent, base));
}

/** A value of one of MarkLogic's own types. */
export abstract class MarkLogicValue {
  readonly family = "marklogic";

  abstract get type(): string;

  /** What fn:string returns. */
  abstract toString(): string;

  /** The same for equal values. Queries, regions and references never change, so their text stands for them. */
  get identity(): string | this {
    return this.type.startsWith("cts:") ? `\0${this.type} ${this.toString()}` : this;
  }

  /** Writes what stands for the value in an element's content, where that is not its string. */
  appendXml?(builder: TreeBuilder): void;

  /** What stands for the value in JSON, where that is not its string. */
  toJson?(): Item;
}

/** map:map: mutable, with string keys. */
export class MutableMap extends MarkLogicValue {
  private readonly stored = new Map<string, Loose>();
  /** The keys whose values may not be arrays. They stay so until `entries` is read, as a loop may be appending to them. */
  private looseKeys: Set<string> | undefined = undefined;

  get type(): string {
    return "map:map";
  }

  get entries(): Map<string, Sequence> {
    const { stored, looseKeys } = this;
    if (looseKeys)
      for (const key of looseKeys) if (stored.has(key)) stored.set(key, toSequence(stored.get(key)));
    this.looseKeys = undefined;
    return stored as Map<string, Sequence>;
  }

  /** Undefined if there is no entry. */
  find(key: string): Loose {
    return this.stored.get(key);
  }

  /** Storing the empty sequence removes the key. */
  put(key: string, value: Loose): void {
    if (lengthOf(value) === 0) this.stored.delete(key);
    else this.set(key, value);
  }

  protected set(key: string, value: Loose): void {
    if (value instanceof Shared) (this.looseKeys ??= new Set()).add(key);
    this.stored.set(key, value instanceof Shared ? value : toSequence(value));
  }

  toString(): string {
    return `${this.type}()`;
  }
}

/** json:object: a map:map in which the empty sequence stands for null. */
export class JsonObject extends MutableMap {
  static of(members: Readonly<Record<string, Item>>): JsonObject {
    const object = new JsonObject();
    for (const [key, item] of Object.entries(members)) object.put(key, [item]);
    return object;
  }

  override get type(): string {
    return "json:object";
  }

  override put(key: string, value: Loose): void {
    this.set(key, value);
  }

  override toString(): string {
    return jsonOf([this]);
  }
}

/** json:array: mutable. An empty member stands for null. */
export class JsonArray extends MarkLogicValue {
  readonly members: Sequence[];

  constructor(members: Sequence[] = []) {
    super();
    this.members = members;
  }

  /** With a member for each item. */
  static of(items: Sequence): JsonArray {
    return new JsonArray(items.map((item) => [item]));
  }

  get type(): string {
    return "json:array";
  }

  toString(): string {
    return jsonOf([this]);
  }
}

/** The items in a json:array, or any other item itself. */
export function membersOf(item: Item): Item[] {
  return item instanceof JsonArray ? item.members.flat() : [item];
}

/** The string value of a json:object or a json:array. An XML node in it gives its own. */
function jsonOf(items: Sequence): string {
  if (items.length !== 1)
    return items.length === 0 ? "null" : `[${items.map((each) => jsonOf([each])).join()}]`;
  const [item] = items;
  if (typeof item !== "object") return typeof item === "string" ? JSON.stringify(item) : String(item);
  if (item instanceof JsonArray) return `[${item.members.map(jsonOf).join()}]`;
  if (item instanceof MutableMap)
    return `{${Array.from(item.entries, ([key, value]) => `${JSON.stringify(key)}:${jsonOf(value)}`).join()}}`;
  if (item.family === "marklogic" && item.toJson) return jsonOf([item.toJson()]);
  if (item.family === "node") {
    const { table, row } = item;
    return contentKind(item) >= OBJECT
      ? jsonText(table, contentRow(table, row))
      : JSON.stringify(item.stringValue());
  }
  return numericOf(item) !== undefined && /\d/.test(String(item))
    ? String(item)
    : JSON.stringify(String(item));
}
