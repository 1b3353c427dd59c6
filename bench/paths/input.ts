// Writes a shape's files, and counts meanwhile what the right answers are.
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createRandom, type Random } from "../generate/random.ts";
import type { Next, Shape } from "./shapes.ts";

/** Ends each record's text, and occurs nowhere else. */
export const MARK = "~";
/** A record is low if its `n` is below this, as a tenth are. */
export const LOW = 100;

export interface Facts {
  documents: number;
  records: number;
  lowRecords: number;
  readonly numbers: Set<number>;
  readonly documentsWithLow: Set<number>;
  readonly documentsWithPhrase: Set<number>;
}

export interface Input extends Readonly<Facts> {
  readonly shape: Shape;
  readonly folder: string;
  readonly files: readonly string[];
  readonly megabytes: number;
  /** Two words, in one record of a hundred. They are longer than any other, and occur only together. */
  readonly phrase: string;
}

const VOCABULARY = 50_000;
const LATIN = [[0x61, 0x7a]] as const;

function wordOf(random: Random, { alphabets = LATIN }: Shape, length: number): string {
  const [first, last] = random.pick(alphabets);
  return String.fromCodePoint(...Array.from({ length }, () => random.int(first, last)));
}

function recordSource(shape: Shape, random: Random, phrase: string, facts: Facts): Next {
  const vocabulary = Array.from({ length: VOCABULARY }, () => wordOf(random, shape, random.int(2, 11)));
  // As in a language, a few words are common and most are rare.
  const word = () => vocabulary[Math.floor(VOCABULARY ** random.between(0, 1))];
  return (words) => {
    const n = random.int(0, 10 * LOW - 1);
    let t = word();
    for (let count = 1; count < words; count++) t += ` ${word()}`;
    if (random.chance(0.01)) {
      t += ` ${phrase}`;
      facts.documentsWithPhrase.add(facts.documents);
    }
    if (n < LOW) {
      facts.lowRecords++;
      facts.documentsWithLow.add(facts.documents);
    }
    facts.records++;
    facts.numbers.add(n);
    return { n, t: t + MARK };
  };
}

function writePieces(file: string, pieces: Iterable<string>): void {
  const descriptor = openSync(file, "w");
  let pending = "";
  for (const piece of pieces) {
    pending += piece;
    if (pending.length < 2 ** 16) continue;
    writeFileSync(descriptor, pending);
    pending = "";
  }
  writeFileSync(descriptor, pending);
  closeSync(descriptor);
}

export function generateInput(shape: Shape, size: number, folder: string): Input {
  const random = createRandom(size);
  const phrase = [12, 13]
    .map((length) =>
      wordOf(createRandom(length), { ...shape, alphabets: shape.alphabets?.slice(0, 1) }, length),
    )
    .join(" ");
  const facts: Facts = {
    documents: 0,
    records: 0,
    lowRecords: 0,
    numbers: new Set(),
    documentsWithLow: new Set(),
    documentsWithPhrase: new Set(),
  };
  const next = recordSource(shape, random, phrase, facts);
  function* documents() {
    for (; facts.documents < shape.documents(size); facts.documents++)
      yield shape.document(size, next, random);
  }
  function* lines() {
    yield "<all>\n";
    for (const pieces of documents()) yield* [...pieces, "\n"];
    yield "</all>";
  }
  mkdirSync(folder, { recursive: true });
  for (const pieces of shape.isSplit ? [lines()] : documents())
    writePieces(path.join(folder, `${facts.documents}.${shape.format ?? "xml"}`), pieces);
  const files = readdirSync(folder).map((name) => path.join(folder, name));
  const megabytes = files.reduce((bytes, file) => bytes + statSync(file).size, 0) / 1e6;
  return { ...facts, shape, folder, files, megabytes, phrase };
}

export function textsOf({ shape, files }: Input): string[] {
  const texts = files.map((file) => readFileSync(file, "utf8"));
  return shape.isSplit ? texts[0].split("\n").slice(1, -1) : texts;
}
