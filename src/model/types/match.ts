import { derivesFrom, type SchemaType, typeOf } from "../atomic/types.ts";
import { type Callable, EMPTY, isAtomic, isCallable, isNode, type Item, type Sequence } from "../item.ts";
import { MarkLogicValue, specializes } from "../marklogic-values.ts";
import { COMMENT, ELEMENT, PROCESSING_INSTRUCTION } from "../nodes/kinds.ts";
import { localOf, namespaceOf, NO_NAME } from "../nodes/names.ts";
import type { NodeTable } from "../nodes/table.ts";
import {
  allowsEmpty,
  allowsMany,
  type ItemType,
  type NodeType,
  type Occurrence,
  type SequenceType,
  type Signature,
} from "../sequence-type.ts";
import { acceptsArguments, isSchemaSubtype, isSignatureSubtype } from "./subtype.ts";

export function matchesSequence(items: Sequence, type: SequenceType): boolean {
  if (!allowsCount(type.occurrence, items.length)) return false;
  if (type.item.kind === "item") return true;
  for (const item of items) if (!matchesItem(item, type.item)) return false;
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
      if (type.name === "xdmp:function") return isCallable(item);
      return item instanceof MarkLogicValue && specializes(item.type, type.name);
    case "function":
      return isCallable(item) && (type.signature === undefined || matchesSignature(item, type.signature));
    case "map": {
      if (!isCallable(item) || item.family !== "map") return false;
      const { entry } = type;
      if (entry === undefined) return true;
      return item
        .entries()
        .every(([key, value]) => derivesFrom(typeOf(key), entry.key) && matchesSequence(value, entry.value));
    }
    case "array": {
      if (!isCallable(item) || item.family !== "array") return false;
      const { member } = type;
      return member === undefined || item.members().every((value) => matchesSequence(value, member));
    }
  }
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
