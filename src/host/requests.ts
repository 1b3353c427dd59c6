import type { BuildJob, BuildResult } from "../database/build.ts";
import type { CheckReport } from "../database/check/check.ts";
import type { Claim } from "../database/commit/locks.ts";
import type { SnapshotRef } from "../database/manifest.ts";
import type { MergeJob, MergeResult } from "../database/merge.ts";
import type { PreparedUpdate } from "../database/update-builder.ts";
import type { WebInput, WebState } from "../http/exchange.ts";
import type { Framing } from "../formats/multipart.ts";
import type { PortableSequence } from "../model/portable.ts";
import type { ErrorReport } from "../pool/error-report.ts";
import type { BlobKey } from "../store/store.ts";
import type { MainModule, Modules, Runnable, RunOptions } from "../xquery/runnable.ts";
import type { BackupInput, BackupReport } from "./backup/write-backup.ts";
import type { ConfigureInput, ConfigureResult, ShownConfiguration } from "./configure.ts";
import type { KeptAnswer, KeptInput, KeptResult, KeptStep } from "./kept-transaction.ts";
import type { LoadInput, LoadResult } from "./load/batch.ts";
import type { ExportReport } from "./load/export-format.ts";
import type { OutboundCalls } from "./outbound.ts";
import type { TransactionCalls } from "./party.ts";
import type { FieldCalls } from "./server-fields.ts";
import type { TaskCalls } from "./tasks/calls.ts";
import type { BatchResult } from "./tasks/run-batch.ts";
import type { PipelineInput, PipelineResult } from "./pipeline-requests.ts";

/** Every kind of work that an evaluator does, to which mrsql/ adds its own. src/evaluator/main.ts names the handler of each. */
export interface RequestKinds {
  statement: { input: StatementInput; result: StatementResult };
  /** An answer for each statement that was begun, and nothing for one that must run alone. */
  statements: { input: readonly StatementInput[]; result: readonly (SharedAnswer | undefined)[] };
  transaction: { input: KeptInput; result: KeptResult };
  tasks: { input: string; result: BatchResult };
  explain: { input: MainModule; result: StatementPlan[] };
  pipeline: { input: PipelineInput; result: PipelineResult };
  load: { input: LoadInput; result: LoadResult };
  check: { input: undefined; result: CheckReport };
  backup: { input: BackupInput; result: BackupReport };
  export: { input: string; result: ExportReport };
  configure: { input: ConfigureInput; result: ConfigureResult };
  "show-configuration": { input: undefined; result: ShownConfiguration };
  build: { input: BuildJob; result: BuildResult };
  merge: { input: MergeJob; result: MergeResult };
}

export type Kind = keyof RequestKinds;
export type InputOf<K extends Kind> = RequestKinds[K]["input"];
export type ResultOf<K extends Kind> = RequestKinds[K]["result"];

/** What the host sends to an evaluator. */
export interface EvaluatorRequest<K extends Kind = Kind> {
  readonly kind: K;
  readonly input: InputOf<K>;
  readonly folder: string;
  readonly database: string;
  readonly user?: string;
  /** Absent where the folder holds no database yet. */
  readonly snapshot: SnapshotRef | undefined;
  readonly spawnRoom?: number;
}

/** What comes back. The result reaches the caller only if the update is committed. */
export interface Outcome<K extends Kind = Kind> {
  readonly result: ResultOf<K>;
  readonly update?: PreparedUpdate;
}

/** Comes back in place of an outcome if the request must start again. */
export interface Rerun {
  /** With a lock on the claim; or, with none, because it needs the data folder to exist. */
  readonly rerun: { readonly claim?: Claim };
}

/** What an evaluator can ask of its host, or tell it, during a request. */
export interface HostCalls extends TransactionCalls, TaskCalls, FieldCalls, OutboundCalls {
  /** Stores the source of a function that is written out. */
  keepSource(source: { readonly hash: string; readonly listing: string }): Promise<void>;
  /** See backup/identity.ts. */
  identity(): Promise<string>;
  /** Answers whether more output is wanted. */
  output(chunk: OutputChunk): Promise<boolean>;
  /** Answers the last statement of a kept transaction, and waits for the next. */
  nextStep(answer: KeptAnswer | undefined): Promise<KeptStep>;
  log(entry: LogEntry): void;
  /** Waits its turn after failed ones. Nothing if too many are waiting. */
  tryLogin(attempt: { address?: string; user: string; isRight: boolean }): Promise<boolean | undefined>;
  stage(parts: Uint8Array[]): Promise<void>;
  /** For a blob that is not on this machine. */
  fetchBlob(key: BlobKey): Promise<Buffer | undefined>;
}

export interface ResponseHead {
  readonly status?: number;
  readonly reason?: string;
  readonly headers: readonly (readonly [name: string, value: string])[];
}

export interface ResponsePiece {
  /** What has been set of an HTTP response since the last piece. */
  readonly head?: ResponseHead;
  readonly data: string | Uint8Array;
}

export interface OutputChunk extends ResponsePiece {
  /** From 0, in each run of the request. */
  readonly index: number;
}

export interface LogEntry {
  readonly level: string;
  readonly message: string;
}

/** One of src/evaluator/operations/, in place of a module. */
export interface OperationCall {
  readonly operation: string;
  readonly input: unknown;
  readonly modules: Modules;
}

export interface StatementInput extends Omit<Runnable, "module"> {
  readonly module: MainModule | OperationCall;
  /** Which of the module's statements to start at, from 0. The rest of its transaction runs too. */
  readonly statement: number;
  /** Text and JSON stream, an item on each line, as do multipart parts. Values are JavaScript's and items are portable: both come all at once. */
  readonly output:
    "text" | "jsonl" | "typed" | "values" | "items" | "none" | "page" | { readonly parts: Framing };
  /** Run the module once for each document. */
  readonly forEach?: boolean;
  /** The caller can keep a multi-statement transaction open, so a statement that would begin one answers `opens`. */
  readonly mayOpen?: boolean;
  /** Which of each statement's items become parts. */
  readonly slice?: Slice;
  /** The HTTP request that it answers. */
  readonly web?: WebInput;
}

/** From 0, and without its end. */
export interface Slice {
  readonly start: number;
  readonly end: number;
}

export interface StatementResult {
  /** The statement to go on with, unless the module has ended. */
  readonly next?: number;
  /** The options to go on with: a statement can set the mode of later transactions. */
  readonly options?: RunOptions;
  /** That of the options, with this statement's times added. */
  readonly profile?: RunOptions["profile"];
  /** The statement has not run. It is to be the first of a kept transaction of this kind. */
  readonly opens?: Pick<KeptInput, "update">;
  /** It was the last of a kept transaction. */
  readonly hasEnded?: boolean;
  /** How long it ran. */
  readonly milliseconds?: number;
  /** It ran as an update. */
  readonly updates?: boolean;
  /** An update streams nothing, because it may yet be run again. */
  readonly chunksStreamed?: number;
  /** What follows the chunks. */
  readonly rest?: ResponsePiece;
  /** An operation's. */
  readonly value?: unknown;
  readonly values?: unknown[];
  readonly web?: WebState;
  readonly items?: PortableSequence;
}

export type SharedAnswer =
  { readonly result: StatementResult; readonly error?: undefined } | { readonly error: ErrorReport };

export interface StatementPlan {
  readonly isUpdate: boolean;
  readonly scans: readonly string[];
  readonly rewrites: readonly string[];
}

export interface InsertInput {
  readonly uri: string;
  readonly content: string | Uint8Array;
  /** By default, the URI's extension decides. */
  readonly format?: "xml" | "json" | "text" | "binary";
  readonly collections: readonly string[];
}
