import type { Metadata } from "../../database/metadata.ts";
import { defaultMetadata } from "../../database/security/defaults.ts";
import type { Transaction } from "../../database/transaction.ts";
import type { Integer } from "../../model/atomic/numbers.ts";
import { stringOf } from "../../model/atomize.ts";
import { castText } from "../../model/cast.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { readMarkup } from "../../model/marklogic-markup.ts";
import { membersOf, MutableMap } from "../../model/marklogic-values.ts";
import { childElements } from "../../model/nodes/children.ts";
import { localOf, nameId } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { suggestion } from "../../model/suggestion.ts";
import { describeItem } from "../../model/types/describe.ts";
import { distinct, valuesOfMap } from "./document-metadata.ts";
import { readPermissions } from "./permissions.ts";

export const METADATA_OPTIONS = ["permissions", "collections", "quality", "metadata", "forests"];

const NAMESPACE = "xdmp:document-insert";

/** The metadata that the last arguments of xdmp:document-insert ask for, in either of its forms. */
export function insertMetadata(
  transaction: Transaction,
  third: Sequence = [],
  collections?: readonly string[],
  quality?: Integer,
): Metadata {
  const defaults = defaultMetadata(transaction);
  if (third.length === 0 && collections === undefined) return defaults;
  const options = (third.length === 1 && optionsIn(third[0])) || [["permissions", third]];
  let metadata: Metadata = {
    ...defaults,
    collections: collections ? distinct(collections) : defaults.collections,
    quality: Number(quality ?? 0),
  };
  for (const [name, value] of options) metadata = { ...metadata, ...readOption(name, value) };
  return metadata;
}

/** Where the options of a function say more than that. */
export function metadataAmong(transaction: Transaction, options: Item | undefined): Metadata {
  const own =
    options === undefined ? [] : optionsOf(options).filter(([name]) => METADATA_OPTIONS.includes(name));
  return own.reduce(
    (metadata, [name, value]) => ({ ...metadata, ...readOption(name, value) }),
    defaultMetadata(transaction),
  );
}

/** Undefined if the item is a permission. */
function optionsIn(item: Item): [name: string, value: Sequence][] | undefined {
  if (item instanceof MutableMap) return item.entries.has("capability") ? undefined : optionsOf(item);
  if (!isNode(item) || localOf(item.name) !== "options") return undefined;
  if (item.name !== nameId(NAMESPACE, "options")) {
    throw new CoppiceError(
      "XDMP-OPTION",
      `The options element of ${NAMESPACE} must be in the namespace "${NAMESPACE}"`,
    );
  }
  return optionsOf(item);
}

function optionsOf(item: Item): [name: string, value: Sequence][] {
  if (item instanceof MutableMap)
    return Array.from(item.entries, ([name, value]) => [name, value.flatMap(membersOf)]);
  return childElements(item as XNode).map((option) => {
    const parts = childElements(option);
    return [localOf(option.name), parts.length > 0 || option.stringValue().trim() === "" ? parts : [option]];
  });
}

function readOption(name: string, value: Sequence): Partial<Metadata> {
  switch (name) {
    case "permissions":
      return { permissions: readPermissions(value) };
    case "collections":
      return { collections: distinct(value.map(stringOf)) };
    case "quality":
      return { quality: value.length === 0 ? 0 : Number(String(castText(stringOf(value[0]), "xs:int"))) };
    case "metadata":
      return { values: value.flatMap((item) => valuesOfMap(asMap(item))) };
    // They say where to put the document, and a database has only one place.
    case "forests":
      return {};
    default:
      throw new CoppiceError(
        "XDMP-OPTION",
        `${NAMESPACE} has no option ${JSON.stringify(name)}.${suggestion(name, METADATA_OPTIONS)}`,
      );
  }
}

function asMap(item: Item): MutableMap {
  const map = isNode(item) ? readMarkup(item) : item;
  if (map instanceof MutableMap) return map;
  throw new CoppiceError("XDMP-OPTION", `The option "metadata" takes a map, not ${describeItem(item)}`);
}
