import { isXmlSpace } from "../../model/characters.ts";
import { CARRIAGE_RETURN, LINE_FEED } from "../ascii.ts";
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
      const end = lineEnd(bytes, start);
      // A carriage return at the very end may yet be followed by a line feed.
      if (end >= bytes.length - 1 && !isLast) break;
      const text = bytes.subarray(start, end);
      this.line++;
      if (!text.every(isXmlSpace)) yield { bytes: text, line: this.line };
      start = end + (bytes[end] === CARRIAGE_RETURN && bytes[end + 1] === LINE_FEED ? 2 : 1);
    }
    return start;
  }
}

function lineEnd(bytes: Buffer, start: number): number {
  let end = start;
  while (end < bytes.length && bytes[end] !== LINE_FEED && bytes[end] !== CARRIAGE_RETURN) end++;
  return end;
}
