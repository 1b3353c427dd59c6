import { COMMA } from "../../formats/ascii.ts";
import { DateTime, implicitTimezone } from "../../model/atomic/date-time.ts";
import { CoppiceError } from "../../model/errors.ts";
import { grown } from "../../model/nodes/bytes.ts";
import { DOCUMENT, ELEMENT, isJsonContainer, TEXT } from "../../model/nodes/kinds.ts";
import { stringValue } from "../../model/nodes/node.ts";
import type { NodeTable } from "../../model/nodes/table.ts";
import { quote } from "../../model/types/describe.ts";
import type { Chunk, ChunkArrays, ChunkSummary } from "./chunk.ts";
import { describeIndex, type IndexDefinition } from "./definition.ts";
import { Dictionary } from "./dictionary.ts";
import type { Extractor } from "./extract.ts";
import { valueTypeOf } from "./values.ts";

/** A chunk ends with the document that brings it to either of these. */
const CHUNK_ENTRIES = 2 ** 15;
const CHUNK_TEXT_BYTES = 2 ** 20;

const LEFT_OUT = -1;

/** The extremes are spellings. */
type ChunkListener = (summary: ChunkSummary<string>, arrays: ChunkArrays) => void;

/** The last dictionary of each index, while no builder is using it. A load's values recur from commit to commit. */
const spareDictionaries = new WeakMap<IndexDefinition, Dictionary>();

/** Turns the entries of documents, given in order, into the chunks of one column. */
export class ChunkBuilder {
  private readonly index: IndexDefinition;
  private readonly onChunk: ChunkListener;
  private dictionary: Dictionary;
  private documents: Int32Array = new Int32Array(16);
  private rows: Int32Array = new Int32Array(16);
  private ids: Int32Array = new Int32Array(16);
  private count = 0;
  private textBytesBefore: number;

  constructor(index: IndexDefinition, onChunk: ChunkListener) {
    this.index = index;
    this.onChunk = onChunk;
    this.dictionary = spareDictionaries.get(index) ?? new Dictionary(valueTypeOf(index));
    this.textBytesBefore = this.textBytes;
    spareDictionaries.delete(index);
  }

  /** Adds a document's entries. Given its `uri`, it refuses an invalid value if the index says to. */
  add(document: number, table: NodeTable, root: number, extract: Extractor, uri?: string): void {
    this.makeRoom();
    const start = this.count;
    const { dictionary } = this;
    extract(table, root, (node, first, second) => {
      appendText(dictionary, table, first, second);
      this.push(document, node - root, dictionary.intern());
    });
    if (uri !== undefined && this.index.rejectsInvalid && dictionary.parse()) this.refuseInvalid(start, uri);
  }

  /** Forgets the entries of a document that was refused. */
  discard(document: number): void {
    while (this.count > 0 && this.documents[this.count - 1] === document) this.count--;
  }

  /** Adds a chunk's entries under new document numbers. Those whose number is -1 are dropped. */
  copy(chunk: Chunk, numberOf: (document: number) => number): void {
    this.makeRoom();
    const { dictionary } = this;
    const { codes, documents, rows, offsets, texts, valueCount } = chunk;
    const ids = new Int32Array(valueCount + 1).fill(LEFT_OUT);
    for (let entry = 0; entry < codes.length; entry++) {
      const document = numberOf(documents[entry]);
      if (document < 0) continue;
      const code = codes[entry];
      if (ids[code] === LEFT_OUT && code < valueCount) {
        dictionary.append(texts, offsets[code], offsets[code + 1]);
        ids[code] = dictionary.intern();
      }
      this.push(document, rows[entry], ids[code]);
    }
  }

  /** Ends the chunk under way, if there is one. */
  flush(): void {
    if (this.count === 0) return;
    const { dictionary, count } = this;
    const { codes, used } = encode(dictionary, this.ids.subarray(0, count));
    const first = this.documents[0];
    const summary: ChunkSummary<string> = {
      first,
      end: this.documents[count - 1] + 1,
      ...(used.length > 0 && { min: dictionary.text(used[0]), max: dictionary.text(used[used.length - 1]) }),
      leftOut: codes.includes(used.length),
      full: this.fill >= 0.5,
      timezone: mixesTimezones(dictionary, used) ? implicitTimezone() : undefined,
    };
    const texts = Buffer.allocUnsafe(this.textBytes);
    const offsets = spell(dictionary, used, texts);
    this.onChunk(summary, {
      documents: lessened(this.documents.slice(0, count), first),
      rows: this.rows.slice(0, count),
      codes,
      offsets,
      texts: texts.subarray(0, offsets[used.length]),
    });

    // A dictionary is worth keeping while its values recur.
    if (2 * used.length <= dictionary.size) this.dictionary = new Dictionary(valueTypeOf(this.index));
    this.textBytesBefore = this.textBytes;
    this.count = 0;
  }

  finish(): void {
    this.flush();
    this.dictionary.forgetSource();
    if (this.textBytes < CHUNK_TEXT_BYTES) spareDictionaries.set(this.index, this.dictionary);
  }

  private get textBytes(): number {
    return this.dictionary.offsets[this.dictionary.size];
  }

  private get fill(): number {
    return Math.max(this.count / CHUNK_ENTRIES, (this.textBytes - this.textBytesBefore) / CHUNK_TEXT_BYTES);
  }

  private makeRoom(): void {
    if (this.fill >= 1) this.flush();
  }

  private push(document: number, row: number, id: number): void {
    const { count } = this;
    if (count === this.ids.length) {
      this.documents = grown(this.documents, 4 * count);
      this.rows = grown(this.rows, 4 * count);
      this.ids = grown(this.ids, 4 * count);
    }
    this.documents[count] = document;
    this.rows[count] = row;
    this.ids[count] = id;
    this.count = count + 1;
  }

  private refuseInvalid(firstEntry: number, uri: string): void {
    const { dictionary } = this;
    const invalid = this.ids
      .subarray(firstEntry, this.count)
      .find((id) => dictionary.values[id] === undefined);
    if (invalid !== undefined) throw invalidValue(this.index, dictionary.text(invalid), uri);
  }
}

/** Appends the string value of a row, or of two, without making a string of it where it is in one piece. */
function appendText(dictionary: Dictionary, table: NodeTable, first: number, second: number): void {
  for (let row = first; ; row = second, second = -1) {
    const piece = pieceOf(table, row);
    if (piece >= 0) dictionary.append(table.bytes, table.offsets[piece], table.offsets[piece + 1]);
    else appendString(dictionary, stringValue(table, row));
    if (second < 0) return;
    dictionary.appendByte(COMMA);
  }
}

/** The row whose own text is all of this one's string value, or -1. */
function pieceOf(table: NodeTable, row: number): number {
  const kind = table.kind(row);
  if (kind !== ELEMENT) return kind === DOCUMENT || isJsonContainer(kind) ? -1 : row;
  const child = table.firstChild(row);
  return child === table.end(row) - 1 && table.kind(child) === TEXT ? child : -1;
}

function appendString(dictionary: Dictionary, text: string): void {
  const bytes = Buffer.from(text);
  dictionary.append(bytes, 0, bytes.length);
}

// Each loop over a chunk is a function of its own. V8 compiles those in a fraction of the time, which counts in a load.

/** `used` has the id of each code. */
function encode(dictionary: Dictionary, ids: Int32Array): { codes: Int32Array; used: Int32Array } {
  // Tables by id are shifted by one, which gives LEFT_OUT a place.
  const isUsed = marked(ids, new Uint8Array(dictionary.size + 1));
  const used = new Int32Array(dictionary.inOrder().filter((id) => isUsed[id + 1] === 1));
  const codeOf = numbered(used, new Int32Array(isUsed.length).fill(used.length));
  return { codes: translated(ids, codeOf, new Int32Array(ids.length)), used };
}

function marked(ids: Int32Array, marks: Uint8Array): Uint8Array {
  for (let at = 0; at < ids.length; at++) marks[ids[at] + 1] = 1;
  return marks;
}

function numbered(ids: Int32Array, numbers: Int32Array): Int32Array {
  for (let at = 0; at < ids.length; at++) numbers[ids[at] + 1] = at;
  return numbers;
}

function translated(ids: Int32Array, codeOf: Int32Array, codes: Int32Array): Int32Array {
  for (let at = 0; at < ids.length; at++) codes[at] = codeOf[ids[at] + 1];
  return codes;
}

function lessened(numbers: Int32Array, by: number): Int32Array {
  for (let at = 0; at < numbers.length; at++) numbers[at] -= by;
  return numbers;
}

/** Copies the spellings into `texts`, and returns where each starts. */
function spell({ bytes, offsets }: Dictionary, ids: Int32Array, texts: Buffer): Int32Array {
  const starts = new Int32Array(ids.length + 1);
  for (let code = 0, end = 0; code < ids.length; code++) {
    for (let at = offsets[ids[code]], stop = offsets[ids[code] + 1]; at < stop; at++)
      texts[end++] = bytes[at];
    starts[code + 1] = end;
  }
  return starts;
}

function mixesTimezones({ values }: Dictionary, ids: Int32Array): boolean {
  if (!(values[ids[0]] instanceof DateTime)) return false;
  const hasTimezone = (id: number): boolean => (values[id] as DateTime).timezone !== undefined;
  return ids.some(hasTimezone) && !ids.every(hasTimezone);
}

function invalidValue(index: IndexDefinition, text: string, uri: string): CoppiceError {
  return new CoppiceError(
    "XDMP-RANGEINDEX",
    `${JSON.stringify(uri)} has the value ${quote(text)}, which the ${describeIndex(index)} cannot take. ` +
      `Correct it, or set the index's invalid-values to "ignore"`,
  );
}
