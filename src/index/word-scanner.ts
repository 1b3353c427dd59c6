import { ASCII_FOLDS, foldedAt, IGNORED, SEPARATOR, sequenceLength } from "./folding.ts";

const NOTHING = Buffer.alloc(0);

/** Finds the words of UTF-8 text, for the index and for searches alike. */
export class WordScanner {
  /** The current word is written at `start..end`, and folds to the UTF-8 in `letters[0..length]`. */
  start = 0;
  end = 0;
  letters = Buffer.allocUnsafe(64);
  length = 0;
  private readonly folds: Int32Array;
  private bytes: Uint8Array = NOTHING;
  private at = 0;
  private limit = 0;
  /** What the last character past ASCII folds to, which may be several words. */
  private folded: Buffer = NOTHING;
  private foldedAt = 0;
  private foldedFrom = 0;

  /** `extraLetters` are ASCII characters that do not end a word. */
  constructor(extraLetters = "") {
    this.folds = ASCII_FOLDS.map((fold, code) =>
      extraLetters.includes(String.fromCharCode(code)) ? code : fold,
    );
  }

  reset(bytes: Uint8Array, start: number, end: number): this {
    this.bytes = bytes;
    this.at = start;
    this.limit = end;
    this.foldedAt = this.folded.length;
    return this;
  }

  /** Makes the next word the one after the other scanner's. */
  continuing(other: WordScanner): this {
    this.folded = other.folded;
    this.reset(other.bytes, other.at, other.limit);
    this.foldedAt = other.foldedAt;
    this.foldedFrom = other.foldedFrom;
    return this;
  }

  /** Moves to the next word, or returns false. */
  next(): boolean {
    const { bytes, folds } = this;
    this.length = 0;
    for (;;) {
      let from = this.at;
      let letter: number;
      if (this.foldedAt < this.folded.length) {
        from = this.foldedFrom;
        letter = this.folded[this.foldedAt++];
        if (letter < 0x80) letter = folds[letter];
      } else if (from === this.limit) {
        return this.length > 0;
      } else if (bytes[from] < 0x80) {
        letter = folds[bytes[this.at++]];
      } else {
        this.unfold();
        continue;
      }
      if (letter > IGNORED) {
        this.append(letter, from);
        this.appendRun();
      } else if (letter === SEPARATOR && this.length > 0) return true;
    }
  }

  /** The current word, folded. */
  text(): string {
    return this.letters.toString("utf8", 0, this.length);
  }

  is(letters: Uint8Array): boolean {
    if (this.length !== letters.length) return false;
    for (let index = 0; index < letters.length; index++)
      if (this.letters[index] !== letters[index]) return false;
    return true;
  }

  private append(letter: number, from: number): void {
    if (this.length === 0) this.start = from;
    else if (this.length === this.letters.length)
      this.letters = Buffer.concat([this.letters], 2 * this.length);
    this.letters[this.length++] = letter;
    this.end = this.at;
  }

  /** Takes the plain letters that follow, while there is room. It only saves `next` its turns. */
  private appendRun(): void {
    const { bytes, folds, letters, folded } = this;
    let { at, length, foldedAt: inFolded } = this;
    while (inFolded < folded.length && folded[inFolded] >= 0x80 && length < letters.length)
      letters[length++] = folded[inFolded++];
    const limit = inFolded < folded.length ? at : Math.min(this.limit, at + letters.length - length);
    while (at < limit && bytes[at] < 0x80 && folds[bytes[at]] > IGNORED)
      letters[length++] = folds[bytes[at++]];
    this.foldedAt = inFolded;
    this.at = this.end = at;
    this.length = length;
  }

  private unfold(): void {
    this.foldedFrom = this.at;
    this.folded = foldedAt(this.bytes, this.at).bytes;
    this.foldedAt = 0;
    this.at += sequenceLength(this.bytes[this.at]);
    // An accent belongs to the letter before it.
    if (this.folded.length === 0 && this.length > 0) this.end = this.at;
  }
}
