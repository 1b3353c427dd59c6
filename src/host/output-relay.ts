import { crc32 } from "node:zlib";
import { CoppiceError } from "../model/errors.ts";
import type { HostCalls, OutputChunk, ResponsePiece, StatementResult } from "./requests.ts";

/** Resolves when it can take more, to false if no more is wanted. */
export type TextSink = (text: string) => Promise<boolean>;
type PieceSink = (piece: ResponsePiece) => Promise<boolean> | boolean;

/** Passes on a query's output once, even if the query is run again because the folder's owner died. */
export class OutputRelay {
  private readonly sink: PieceSink;
  private readonly checksums: number[] = [];
  private diverged = false;

  constructor(sink: PieceSink) {
    this.sink = sink;
  }

  readonly write: HostCalls["output"] = async (chunk: OutputChunk) => {
    const { index, data } = chunk;
    const checksum = crc32(data);
    if (index < this.checksums.length) return !(this.diverged ||= this.checksums[index] !== checksum);
    this.checksums.push(checksum);
    return this.sink(chunk);
  };

  /** Passes on what follows the chunks. */
  async finish({ chunksStreamed = 0, rest }: StatementResult): Promise<void> {
    this.verify(chunksStreamed);
    if (rest) await this.sink(rest);
  }

  /** Throws unless what was passed on is just what the last run streamed. */
  private verify(chunksStreamed: number): void {
    if (!this.diverged && chunksStreamed === this.checksums.length) return;
    throw new CoppiceError(
      "COPPICE-INTERRUPTED",
      "The process that ran this query ended midway, and a second run gave other results. The output is incomplete",
    );
  }
}
