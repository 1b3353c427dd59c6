import { crc32 } from "node:zlib";
import { CoppiceError } from "../model/errors.ts";
import type { HostCalls, OutputChunk } from "./requests.ts";

/** Resolves when it can take more, to false if no more is wanted. */
export type TextSink = (text: string) => Promise<boolean>;

/** Passes on a query's output once, even if the query is run again because the folder's owner died. */
export class OutputRelay {
  private readonly sink: TextSink;
  private readonly checksums: number[] = [];
  private diverged = false;

  constructor(sink: TextSink) {
    this.sink = sink;
  }

  readonly write: HostCalls["output"] = async ({ index, text }: OutputChunk) => {
    const checksum = crc32(text);
    if (index < this.checksums.length) return !(this.diverged ||= this.checksums[index] !== checksum);
    this.checksums.push(checksum);
    return this.sink(text);
  };

  /** Throws unless what was passed on is just what the last run streamed. */
  verify(chunksStreamed: number): void {
    if (!this.diverged && chunksStreamed === this.checksums.length) return;
    throw new CoppiceError(
      "COPPICE-INTERRUPTED",
      "The process that ran this query ended midway, and a second run gave other results. The output is incomplete",
    );
  }
}
