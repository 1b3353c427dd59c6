import type { XArray } from "../array.ts";
import { derivesFrom, type SchemaType, typeOf } from "../atomic/types.ts";
import { type Atomic, type Callable, EMPTY, isAtomic, isCallable, isNode, type Item } from "../item.ts";
import { itemAt, lengthOf, type Loose, Pair, Slice } from "../loose.ts";
import type { XMap } from "../map.ts";
import { MarkLogicValue, specializes } from "../marklogic-values.ts";
import { COMMENT, ELEMENT, PROCESSING_INSTRUCTION } from "../nodes/kinds.ts";
import { localOf, namespaceOf, NO_NAME } from "../nodes/names.ts";
import type { NodeTable } from "../nodes/table.ts";
import {
  allowsEmpty,
  allowsMany,
  type ItemType,
  type MapEntryType,
  type NodeType,
  type Occurrence,
  type SequenceType,
  type Signature,
} from "../sequence-type.ts";
import {
  acceptsArguments,
  isItemSubtype,
  isSchemaSubtype,
  isSignatureSubtype,
  isSubtype,
} from "./subtype.ts";

export function matchesSequence(items: Loose, type: SequenceType): boolean {
  if (typeof items !== "object" && items !== undefined) return matchesItem(items, type.item);
  const length = lengthOf(items);
  if (!allowsCount(type.occurrence, length)) return false;
  if (type.item.kind === "item") return true;
  return itemsMatch(items, type.item);
}

function itemsMatch(items: Loose, type: ItemType): boolean {
  if (items instanceof Slice) return sliceMatches(items, type);
  if (!(items instanceof Pair)) return allMatch(items, 0, lengthOf(items), type);
  if (items.checked && isItemSubtype(items.checked, type)) return true;
  const matches = itemsMatch(items.left, type) && itemsMatch(items.right, type);
  if (matches) items.checked = type;
  return matches;
}

function allMatch(items: Loose, start: number, end: number, type: ItemType): boolean {
  for (let index = start; index < end; index++) if (!matchesItem(itemAt(items, index), type)) return false;
  return true;
}

/** Looks only at the items that no earlier check of the store has covered. */
function sliceMatches({ store, start, length }: Slice, type: ItemType): boolean {
  const { items, checked } = store;
  const end = start + length;
  const helps = checked && checked.start <= end && start <= checked.end && isItemSubtype(checked.type, type);
  const known = helps ? checked : { start, end: start };
  if (known.start <= start && end <= known.end) return true;
  if (!allMatch(items, start, known.start, type) || !allMatch(items, known.end, end, type)) return false;
  store.checked = { type, start: Math.min(start, known.start), end: Math.max(end, known.end) };
  return true;
}

export function allowsCount(occurrence: Occurrence, count: number): boolean {
  return count === 1 || (count === 0 ? allowsEmpty(occurrence) : allowsMany(occurrence));
}

export function matchesItem(item: Item, type: ItemType): boolean {
  switch (type.kind) {
    case "item":
      return true;
    case "none":
      return false;
    case "atomic":
      return isAtomic(item) && derivesFrom(typeOf(item), type.name);
    case "node":
      return isNode(item) && matchesNode(item.table, item.row, type);
    case "marklogic":
      if (type.name === "xdmp:function" && isCallable(item)) return true;
      return item instanceof MarkLogicValue && specializes(item.type, type.name);
    case "function":
      return isCallable(item) && (type.signature === undefined || matchesSignature(item, type.signature));
    case "map":
      return isCallable(item) && item.family === "map" && (!type.entry || entriesMatch(item, type.entry));
    case "array":
      return isCallable(item) && item.family === "array" && (!type.member || membersMatch(item, type.member));
  }
}

export function matchesEntry(key: Atomic, value: Loose, type: MapEntryType): boolean {
  return derivesFrom(typeOf(key), type.key) && matchesSequence(value, type.value);
}

function entriesMatch(map: XMap, type: MapEntryType): boolean {
  const { checked } = map;
  if (checked && derivesFrom(checked.key, type.key) && isSubtype(checked.value, type.value)) return true;
  const matches = map.entries().every(([key, value]) => matchesEntry(key, value, type));
  if (matches && map.size > 0) map.checked = type;
  return matches;
}

function membersMatch(array: XArray, type: SequenceType): boolean {
  if (array.checked && isSubtype(array.checked, type)) return true;
  const matches = array.looseMembers().every((member) => matchesSequence(member, type));
  if (matches) array.checked = type;
  return matches;
}

/** What a map or an array returns is judged by what it holds. */
function matchesSignature(item: Callable, signature: Signature): boolean {
  if (item.family === "function") return isSignatureSubtype(item.signature, signature);
  if (!acceptsArguments(item.signature, signature)) return false;
  const results =
    item.family === "array" ? item.members() : [EMPTY, ...item.entries().map(([, value]) => value)];
  return results.every((result) => matchesSequence(result, signature.result));
}

export function matchesNode(table: NodeTable, row: number, type: NodeType): boolean {
  const { nodeKind, name, annotation, element } = type;
  if (nodeKind === undefined && name === undefined) return true;
  if (nodeKind !== undefined && table.kind(row) !== nodeKind) return false;
  if (name !== undefined) {
    const id = table.name(row);
    if (id === NO_NAME || localOf(id) !== name.local || namespaceOf(id) !== name.namespace) return false;
  }
  if (type.namespace !== undefined && namespaceOf(table.name(row)) !== type.namespace) return false;
  if (annotation !== undefined && !isSchemaSubtype(annotationOf(table.kind(row)), annotation)) return false;
  return element === undefined || hasSoleElement(table, row, element);
}

/** No node is validated against a schema. */
function annotationOf(kind: number): SchemaType {
  return kind === ELEMENT ? "xs:untyped" : "xs:untypedAtomic";
}

function hasSoleElement(table: NodeTable, document: number, type: NodeType): boolean {
  let elements = 0;
  for (let child = document + 1; child < table.end(document); child = table.end(child)) {
    const kind = table.kind(child);
    if (kind === COMMENT || kind === PROCESSING_INSTRUCTION) continue;
    if (!matchesNode(table, child, type)) return false;
    elements++;
  }
  return elements === 1;
}
