import { derivesFrom, isAtomicType, type SchemaType } from "../atomic/types.ts";
import { specializes } from "../marklogic-values.ts";
import {
  allowsEmpty,
  allowsMany,
  ANY_SEQUENCE,
  atomicType,
  type ItemType,
  type NodeType,
  type SequenceType,
  type Signature,
} from "../sequence-type.ts";

const ANY_ENTRY = { key: "xs:anyAtomicType", value: ANY_SEQUENCE } as const;

/** Whether every value of `type` is also one of `base`. */
export function isSubtype(type: SequenceType, base: SequenceType): boolean {
  if (allowsEmpty(type.occurrence) && !allowsEmpty(base.occurrence)) return false;
  if (hasNoValues(type.item)) return true;
  return (allowsMany(base.occurrence) || !allowsMany(type.occurrence)) && isItemSubtype(type.item, base.item);
}

export function isItemSubtype(type: ItemType, base: ItemType): boolean {
  if (hasNoValues(type)) return true;
  switch (base.kind) {
    case "item":
      return true;
    case "none":
      return false;
    case "atomic":
      return type.kind === "atomic" && derivesFrom(type.name, base.name);
    case "marklogic":
      return type.kind === "marklogic" && specializes(type.name, base.name);
    case "node":
      return type.kind === "node" && isNodeSubtype(type, base);
    case "array":
      return type.kind === "array" && isSubtype(type.member ?? ANY_SEQUENCE, base.member ?? ANY_SEQUENCE);
    case "map": {
      if (type.kind !== "map") return false;
      const entry = type.entry ?? ANY_ENTRY;
      const baseEntry = base.entry ?? ANY_ENTRY;
      return derivesFrom(entry.key, baseEntry.key) && isSubtype(entry.value, baseEntry.value);
    }
    case "function": {
      const signature = signatureOf(type);
      if (base.signature === undefined) return signature !== undefined || type.kind === "function";
      return signature !== undefined && isSignatureSubtype(signature, base.signature);
    }
  }
}

function hasNoValues(type: ItemType): boolean {
  return type.kind === "none" || (type.kind === "atomic" && type.name === "xs:error");
}

function signatureOf(type: ItemType): Signature | undefined {
  if (type.kind === "array")
    return { parameters: [atomicType("xs:integer")], result: type.member ?? ANY_SEQUENCE };
  if (type.kind !== "map") return type.kind === "function" ? type.signature : undefined;
  const { item, occurrence } = (type.entry ?? ANY_ENTRY).value;
  const result: SequenceType = { item, occurrence: allowsMany(occurrence) ? "*" : "?" };
  return { parameters: [atomicType("xs:anyAtomicType")], result };
}

export function isSignatureSubtype(signature: Signature, base: Signature): boolean {
  return acceptsArguments(signature, base) && isSubtype(signature.result, base.result);
}

/** Whether a function with `signature` takes all that one with `base` may be given. */
export function acceptsArguments(signature: Signature, base: Signature): boolean {
  return (
    signature.parameters.length === base.parameters.length &&
    base.parameters.every((parameter, index) => isSubtype(parameter, signature.parameters[index]))
  );
}

function isNodeSubtype(type: NodeType, base: NodeType): boolean {
  if (base.nodeKind !== undefined && type.nodeKind !== base.nodeKind) return false;
  if (base.name && (type.name?.local !== base.name.local || type.name.namespace !== base.name.namespace))
    return false;
  if (base.namespace !== undefined && (type.namespace ?? type.name?.namespace) !== base.namespace)
    return false;
  if (base.annotation && !isSchemaSubtype(type.annotation ?? "xs:anyType", base.annotation)) return false;
  return (
    base.element === undefined || (type.element !== undefined && isNodeSubtype(type.element, base.element))
  );
}

export function isSchemaSubtype(type: SchemaType, base: SchemaType): boolean {
  if (type === base || base === "xs:anyType") return true;
  if (base === "xs:anySimpleType") return type !== "xs:anyType" && type !== "xs:untyped";
  return isAtomicType(type) && isAtomicType(base) && derivesFrom(type, base);
}
