// What the host and the evaluators say to each other about pipelines.
import type { ErrorReport } from "../pool/error-report.ts";

/** An XML document in a file, whose path is absolute, or given whole. */
export type InputDocument = { readonly file: string } | { readonly content: string | Uint8Array };

/** The documents of one run. The port "" stands for the primary input. */
export type PipelineInputs = readonly (readonly [port: string, document: InputDocument])[];

/** The runs are one commit. With none, the pipeline and its options are only checked. */
export interface PipelineInput {
  /** Absolute. */
  readonly file: string;
  /** By Clark name. */
  readonly options: Readonly<Record<string, string>>;
  readonly parameters: Readonly<Record<string, string>>;
  readonly replace: boolean;
  /** The caller's current folder, which relative URIs in the options start from. */
  readonly baseUri: string;
  /** Where ml:invoke-module finds modules. */
  readonly root: string;
  readonly runs: readonly PipelineInputs[];
  readonly wantsOutputs: boolean;
}

/** What a pipeline did with the documents that it inserted. */
export interface InsertCounts {
  created: number;
  /** Already stored with the same content. */
  unchanged: number;
  replaced: number;
}

export interface RunResult {
  readonly counts: InsertCounts;
  /** Serialized, by port. */
  readonly outputs: Readonly<Record<string, readonly Uint8Array[]>>;
  readonly error?: ErrorReport;
  /** The error is that an input file stops in the middle, so it may still be being written. */
  readonly endsEarly?: boolean;
}

export interface PipelinePorts {
  readonly primaryInput: string | undefined;
  /** Whether the pipeline says what its primary input reads when it is given nothing. */
  readonly hasDefaultInput: boolean;
  readonly primaryOutput: string | undefined;
  readonly outputs: readonly string[];
}

export interface PipelineResult {
  readonly ports: PipelinePorts;
  readonly runs: readonly RunResult[];
  /** How long they took. */
  readonly milliseconds: number;
}

export function noInserts(): InsertCounts {
  return { created: 0, unchanged: 0, replaced: 0 };
}
