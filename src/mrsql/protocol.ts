// What a job's host and its evaluators say to each other.
import type { ScriptSource } from "../sandbox/script.ts";
import type { Column, Decimals, SqlQuery } from "./driver.ts";

declare module "../host/requests.ts" {
  interface RequestKinds {
    mapReduce: { input: MapReduceInput; result: Shape };
    sqlite: { input: SqlQuery; result: undefined };
  }
}

export interface Functions {
  readonly map?: ScriptSource;
  readonly combine?: ScriptSource;
  readonly reduce?: ScriptSource;
}

export type OutputFormat = "json" | "jsonl";

export interface MapReduceInput {
  readonly functions: Functions;
  readonly decimals: Decimals;
  readonly timezone: string;
  readonly format: OutputFormat;
  /** The evaluator fetches these rows itself. It takes any others from the host. */
  readonly postgres?: { readonly query: SqlQuery; readonly environment: NodeJS.ProcessEnv };
}

export interface Progress {
  readonly rows: number;
  /** Whether those are all. */
  readonly isMapped: boolean;
}

/** What the output is: the values emitted, a value for each key, or what `reduce` returned. */
export type Shape = "list" | "keyed" | "single";

/** A JSON array of rows. */
export interface Chunk {
  readonly count: number;
  readonly data: string;
}

/** PostgreSQL's DataRow messages, in its text format, as they came from the server. */
export interface WireChunk {
  readonly count: number;
  readonly data: Uint8Array;
  readonly columns: readonly WireColumn[];
}

export interface WireColumn extends Column {
  /** The cells, or the elements of an array, are bytes written in hexadecimal. */
  readonly isHex: boolean;
  readonly isArray: boolean;
}

/** Takes the chunk at once, and resolves when there is room for another. */
type ChunkSink = (chunk: Chunk) => Promise<void>;

/** Sends all of a job's rows, and stops when the signal aborts. */
export type Source = (send: ChunkSink, signal: AbortSignal) => Promise<void>;

export interface JobCalls {
  /** The rows that are waiting. None means the end. */
  take(): Promise<Chunk[]>;
  send: ChunkSink;
  /** UTF-8. A piece of JSON Lines ends where a line does. */
  output(bytes: Buffer): Promise<void>;
  progress(progress: Progress): void;
  log(text: string): void;
}
