import { typeOf } from "../atomic/types.ts";
import { noteOnInvisible } from "../characters.ts";
import { isAtomic, type Item, type Sequence } from "../item.ts";
import { ARRAY, BOOLEAN, DOCUMENT, KIND_NAMES, NAMESPACE, NULL, NUMBER, OBJECT } from "../nodes/kinds.ts";
import { localOf, namespaceOf, NO_NAME } from "../nodes/names.ts";
import type { ItemType, NodeType, SequenceType, Signature } from "../sequence-type.ts";

const KINDS_WITH_SUFFIX = [DOCUMENT, NAMESPACE, OBJECT, ARRAY, NUMBER, BOOLEAN, NULL];
const MAX_QUOTED_LENGTH = 60;
const MAX_LISTED_ITEMS = 3;

/** A user's text in a message: short, with control characters escaped and an invisible one named. */
export function quote(text: string): string {
  const shown = text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
  return JSON.stringify(shown) + noteOnInvisible(shown);
}

export function describeType({ item, occurrence }: SequenceType): string {
  if (item.kind === "none") return describeItemType(item);
  const needsParentheses = occurrence !== "" && item.kind === "function" && item.signature !== undefined;
  return needsParentheses ? `(${describeItemType(item)})${occurrence}` : describeItemType(item) + occurrence;
}

export function describeItemType(type: ItemType): string {
  switch (type.kind) {
    case "item":
      return "item()";
    case "none":
      return "empty-sequence()";
    case "atomic":
    case "marklogic":
      return type.name;
    case "node":
      return describeNodeType(type);
    case "function":
      return type.signature ? describeSignature(type.signature) : "function(*)";
    case "map":
      return type.entry ? `map(${type.entry.key}, ${describeType(type.entry.value)})` : "map(*)";
    case "array":
      return `array(${type.member ? describeType(type.member) : "*"})`;
  }
}

function describeSignature({ parameters, result }: Signature): string {
  return `function(${parameters.map(describeType).join(", ")}) as ${describeType(result)}`;
}

function describeNodeType({ nodeKind, name, annotation, element }: NodeType): string {
  if (nodeKind === undefined) return name ? `node(${JSON.stringify(name.local)})` : "node()";
  const test = KIND_NAMES[nodeKind] + (KINDS_WITH_SUFFIX.includes(nodeKind) ? "-node" : "");
  if (element !== undefined) return `${test}(${describeNodeType(element)})`;
  const nameText = name && (name.namespace === "" ? name.local : `Q{${name.namespace}}${name.local}`);
  return annotation ? `${test}(${nameText ?? "*"}, ${annotation})` : `${test}(${nameText ?? ""})`;
}

export function describeItem(item: Item): string {
  if (isAtomic(item)) return typeOf(item);
  if (item.family === "function") return describeSignature(item.signature);
  if (item.family !== "node") return `${item.family}(*)`;
  const name =
    item.name === NO_NAME ? undefined : { namespace: namespaceOf(item.name), local: localOf(item.name) };
  return describeNodeType({ kind: "node", nodeKind: item.kind, name });
}

export function describeSequence(items: Sequence): string {
  if (items.length <= 1) return items.length === 0 ? "an empty sequence" : describeItem(items[0]);
  const listed = items.slice(0, MAX_LISTED_ITEMS).map(describeItem).join(", ");
  return `${items.length} items (${listed}${items.length > MAX_LISTED_ITEMS ? ", …" : ""})`;
}
