import { isSpace, LINE_FEED } from "../ascii.ts";
import { textEncoding } from "../encoding.ts";
import { type InputRecord, Splitter } from "./splitter.ts";

/** Cuts JSON Lines: each line that is not blank is a record. */
export class LineSplitter extends Splitter {
  private line = 0;

  protected encodingOf(head: Uint8Array): string {
    return textEncoding(head, this.options);
  }

  protected *cut(bytes: Buffer, isLast: boolean): Generator<InputRecord, number> {
    let start = 0;
    while (start < bytes.length) {
      const lineFeed = bytes.indexOf(LINE_FEED, start);
      if (lineFeed < 0 && !isLast) break;
      const end = lineFeed < 0 ? bytes.length : lineFeed;
      const text = bytes.subarray(start, end);
      this.line++;
      if (!text.every(isSpace)) yield { bytes: text, line: this.line };
      start = end + 1;
    }
    return start;
  }
}
