// Inputs of awkward shapes. All hold records, each a number `n` beside a text `t`, so one query fits them all.
import type { Random } from "../generate/random.ts";

export interface Fields {
  readonly n: number;
  readonly t: string;
}

/** Gives the next record's fields, with so many words. */
export type Next = (words: number) => Fields;

export interface Shape {
  /** The larger of its two sizes, in what `document` and `documents` count. */
  readonly size: number;
  readonly documents: (size: number) => number;
  /** The text of one document, in pieces. */
  readonly document: (size: number, next: Next, random: Random) => Iterable<string>;
  readonly format?: "json";
  /** The first and last code point of each alphabet that its words are in. */
  readonly alphabets?: readonly (readonly [number, number])[];
  /** The documents are the lines of one file, to be split. */
  readonly isSplit?: boolean;
  /** It gets more time. */
  readonly isGiant?: boolean;
}

const xml = ({ n, t }: Fields) => `<n>${n}</n><t>${t}</t>`;
const code = (random: Random) => random.int(0, 2 ** 31).toString(36);

function* repeat(count: number, piece: (index: number) => string): Iterable<string> {
  for (let index = 0; index < count; index++) yield piece(index);
}

/** Its size is in bytes. */
const oneDocument: Omit<Shape, "size"> = {
  documents: () => 1,
  *document(size, next, random) {
    yield "<archive>";
    for (let bytes = 0; bytes < size;) {
      const entries = repeat(
        random.int(1, 9),
        () => `<r id="${code(random)}">${xml(next(random.int(4, 40)))}</r>`,
      );
      const box = `<box shelf="${random.int(1, 99)}">${[...entries].join("\n")}<!-- checked --></box>\n`;
      bytes += box.length;
      yield box;
    }
    yield "</archive>";
  },
};

const tinyDocuments: Omit<Shape, "size"> = {
  isSplit: true,
  documents: (size) => size,
  document: (_, next) => [`<r>${xml(next(2))}</r>`],
};

export const SHAPES: Record<string, Shape> = {
  large: { ...oneDocument, size: 20e6 },
  tiny: { ...tinyDocuments, size: 30_000 },
  deep: {
    size: 9000,
    documents: () => 10,
    *document(depth, next) {
      yield* repeat(depth, () => `<r>${xml(next(3))}`);
      yield "</r>".repeat(depth);
    },
  },
  wide: {
    size: 100_000,
    documents: () => 1,
    *document(width, next, random) {
      yield "<row";
      yield* repeat(width / 5, (index) => ` a${index}="${code(random)}"`);
      yield ">";
      yield* repeat(width, () => `<r>${xml(next(3))}</r>`);
      yield "</row>";
    },
  },
  names: {
    size: 1000,
    documents: (size) => size,
    *document(_, next, random) {
      yield `<form xmlns:f="urn:form:${code(random)}">`;
      yield* repeat(100, () => {
        const name = `${random.pick(["f:", ""])}e${code(random)}`;
        return `<${name} a${code(random)}="1">${xml(next(3))}</${name}>`;
      });
      yield "</form>";
    },
  },
  json: {
    size: 20_000,
    format: "json",
    documents: () => 4,
    *document(size, next, random) {
      const record = () =>
        JSON.stringify({
          ...next(4),
          at: [random.between(-90, 90), [random.chance(0.5), null]],
          say: '"\\\n',
        });
      yield `{"list":[${[...repeat(size / 2, record)].join()}],`;
      yield `"byKey":{${[...repeat(size / 2, (index) => `"k${index}":${record()}`)].join()}}}`;
    },
  },
  "non-latin": {
    size: 500,
    // Cyrillic, Greek, Arabic, Devanagari, Han, Hangul, and Han beyond 16 bits.
    alphabets: [
      [0x410, 0x44f],
      [0x3ac, 0x3ce],
      [0x627, 0x63a],
      [0x915, 0x939],
      [0x4e00, 0x5dff],
      [0xac00, 0xb3ff],
      [0x20000, 0x200ff],
    ],
    documents: (size) => size,
    document: (_, next) => ["<книга>", ...repeat(50, () => `<段落>${xml(next(20))}</段落>`), "</книга>"],
  },
  huge: { ...oneDocument, size: 500e6, isGiant: true },
  million: { ...tinyDocuments, size: 1_000_000, isGiant: true },
};
