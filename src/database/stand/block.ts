import { asBuffer } from "../../formats/encoding.ts";
import { KIND_BITS, KIND_MASK, tagOf } from "../../model/nodes/kinds.ts";
import { localOf, nameId, namespaceOf, NO_NAME, prefixId, prefixText } from "../../model/nodes/names.ts";
import type { Columns } from "../../model/nodes/table.ts";
import { grown } from "../../model/nodes/bytes.ts";
import { fromGaps, narrowed, readSections, sealSections, toGaps, type Section } from "../sections.ts";

/** The nodes of a run of documents. */
export interface Block extends Columns {
  /** The row of each document node. */
  readonly roots: Int32Array;
}

/** Pool ids mean nothing in another process, so a block stores indexes into these lists. */
interface Dictionary {
  readonly tags: readonly (readonly [kind: number, namespace?: string, local?: string])[];
  readonly prefixes: readonly string[];
}

type BlockSections = [Section, Section, Section, Section, Section, Uint8Array];

const MAX_COPIED_BYTES = 4 * 2 ** 20;

/** Encodes the whole documents in rows `start` to `end`. */
export function sealBlock(table: Columns, start: number, end: number): Buffer {
  const tags = toIndexes(table.tags.subarray(start, end));
  const prefixes = toIndexes(table.prefixes.subarray(start, end));
  const dictionary: Dictionary = {
    tags: tags.distinct.map((tag) => {
      const name = tag >> KIND_BITS;
      return name === NO_NAME ? [tag] : [tag & KIND_MASK, namespaceOf(name), localOf(name)];
    }),
    prefixes: prefixes.distinct.map(prefixText),
  };
  const sections: BlockSections = [
    tags.indexes,
    narrowed(table.parents.subarray(start, end)),
    narrowed(table.sizes.subarray(start, end)),
    toGaps(table.offsets.subarray(start, end + 1), table.offsets[start]),
    prefixes.indexes,
    table.bytes.subarray(table.offsets[start], table.offsets[end]),
  ];
  return sealSections(dictionary, sections);
}

export function readBlock(part: Buffer): Block {
  const [dictionary, tags, parents, storedSizes, gaps, prefixes, bytes] = readSections<
    Dictionary,
    BlockSections
  >(part);
  const poolTags = dictionary.tags.map(([kind, namespace, local]) =>
    namespace === undefined || local === undefined ? kind : tagOf(kind, nameId(namespace, local)),
  );
  // Copies let the part be freed, but a large one has no room for them.
  const isInPlace = part.length > MAX_COPIED_BYTES;
  const widened = (section: Section): Int32Array =>
    isInPlace && section instanceof Int32Array ? section : new Int32Array(section);
  const sizes = widened(storedSizes);
  const roots: number[] = [];
  for (let row = 0; row < sizes.length; row += sizes[row]) roots.push(row);
  return {
    tags: fromIndexes(tags, new Int32Array(poolTags)),
    parents: widened(parents),
    sizes,
    offsets: fromGaps(gaps),
    prefixes: fromIndexes(prefixes, Int32Array.from(dictionary.prefixes, prefixId)),
    bytes: asBuffer(isInPlace ? bytes : new Uint8Array(bytes)),
    roots: new Int32Array(roots),
  };
}

/** For each id met in the current call, its index plus one. */
let indexOfId: Int32Array = new Int32Array(0);

function toIndexes(ids: Int32Array): { indexes: Section; distinct: number[] } {
  const distinct: number[] = [];
  const indexes = new Int32Array(ids.length);
  let seen = indexOfId;
  for (let row = 0; row < ids.length; row++) {
    const id = ids[row];
    if (id >= seen.length) seen = indexOfId = grown(seen, 2 * id + 1);
    if (seen[id] === 0) seen[id] = distinct.push(id);
    indexes[row] = seen[id] - 1;
  }
  for (const id of distinct) seen[id] = 0;
  return { indexes: narrowed(indexes), distinct };
}

function fromIndexes(indexes: Section, ids: Int32Array): Int32Array {
  const column = new Int32Array(indexes);
  for (let row = 0; row < column.length; row++) column[row] = ids[column[row]];
  return column;
}
