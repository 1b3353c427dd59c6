import type { Source } from "../cursor.ts";
import { createTranscoder, type ParseOptions, type Transcoder } from "../encoding.ts";
import { checkDocumentSize } from "../limits.ts";
import { HEAD_BYTES } from "../xml/declaration.ts";

/** One document cut from a longer input, in UTF-8. */
export interface InputRecord {
  readonly bytes: Uint8Array;
  /** Its line in the input, if it is one. */
  readonly line?: number;
}

/** Cuts an input that arrives in chunks into records, holding little more than one of them at a time. */
export abstract class Splitter {
  protected readonly options: ParseOptions;
  private decoding: { readonly transcode: Transcoder; readonly source: Source } | undefined;
  private waiting: Uint8Array[] = [];
  private waitingBytes = 0;
  private wantedBytes = HEAD_BYTES;
  /** The UTF-8 of a record that was not complete at the last try. */
  private rest: Uint8Array = new Uint8Array(0);

  constructor(options: ParseOptions) {
    this.options = options;
  }

  /** Gives the records that the chunk completes. The chunk must not change afterwards. */
  *push(chunk: Uint8Array, isLast: boolean): Generator<InputRecord> {
    this.waiting.push(chunk);
    this.waitingBytes += chunk.length;
    if (!isLast && this.waitingBytes < this.wantedBytes) return;
    const raw = Buffer.concat(this.waiting);
    const { transcode, source } = (this.decoding ??= this.startDecoding(raw));
    const bytes = Buffer.concat([this.rest, transcode(raw, isLast)]);
    this.rest = bytes.subarray(yield* this.cut(bytes, isLast, source));
    checkDocumentSize(this.rest.length);
    this.waiting = [];
    this.waitingBytes = 0;
    // A long record is tried again only when its input has doubled, which keeps the work linear.
    this.wantedBytes = this.rest.length;
  }

  protected abstract encodingOf(head: Uint8Array): string;

  /** Gives the complete records at the start of the bytes, and returns how many bytes that used. */
  protected abstract cut(bytes: Buffer, isLast: boolean, source: Source): Generator<InputRecord, number>;

  private startDecoding(head: Uint8Array): { transcode: Transcoder; source: Source } {
    const encoding = this.encodingOf(head);
    const start = { uri: this.options.uri, line: 1, column: 1 };
    return { transcode: createTranscoder(encoding), source: { start, encoding } };
  }
}
