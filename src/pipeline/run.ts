// Running a pipeline once, from the caller's side.
import { dirname, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type {
  InsertCounts,
  PipelineInput,
  PipelineInputs,
  PipelinePorts,
  RunResult,
} from "../host/pipeline-requests.ts";
import type { Session } from "../host/session.ts";
import { CoppiceError } from "../model/errors.ts";
import { fromReport } from "../pool/error-report.ts";
import { limitsOf } from "../pool/limits.ts";

export interface PipelineOptions {
  /** Instead of the one given to `open`. */
  readonly database?: string;
  /** Values for the pipeline's options. A name in a namespace is written `{namespace}local`. */
  readonly options?: Readonly<Record<string, string>>;
  /** For its primary parameter port. */
  readonly parameters?: Readonly<Record<string, string>>;
  /** Lets ml:insert-document replace a stored document whose content differs. Without this, that is an error. */
  readonly replace?: boolean;
  /** The folder of the modules that the ml: steps run and import. By default the pipeline's. */
  readonly root?: string;
}

/** An XML file, or a document's text or bytes. */
export type PipelineDocument = { readonly file: string } | { readonly content: string | Uint8Array };

export interface RunPipelineOptions extends PipelineOptions {
  /** By port. */
  readonly inputs?: Readonly<Record<string, PipelineDocument | readonly PipelineDocument[]>>;
  /** In megabytes. 2048 by default. */
  readonly memoryLimit?: number;
}

export interface PipelineReport extends InsertCounts {
  /** The documents on each output port, serialized as the pipeline says. */
  readonly outputs: Record<string, Buffer[]>;
}

/** A request that runs nothing, and so only checks the pipeline and its options. */
export function requestFor(file: string, given: PipelineOptions): PipelineInput {
  if (typeof file !== "string" || file === "")
    throw new CoppiceError("XDMP-ARG", "The pipeline must be the path of a file");
  const { options = {}, parameters = {}, replace = false, root = dirname(file) } = given;
  if (
    ![...Object.values(options), ...Object.values(parameters)].every((value) => typeof value === "string")
  ) {
    throw new CoppiceError("XDMP-ARG", "The values of a pipeline's options and parameters must be strings");
  }
  return {
    file: resolve(file),
    options,
    parameters,
    replace,
    baseUri: pathToFileURL("./").href,
    root: resolve(root),
    runs: [],
    wantsOutputs: true,
  };
}

export async function checkPipeline(
  session: Session,
  file: string,
  options: PipelineOptions,
): Promise<PipelinePorts> {
  return (await session.submit("pipeline", requestFor(file, options), { database: options.database })).ports;
}

export async function runOnce(
  session: Session,
  file: string,
  options: RunPipelineOptions,
): Promise<PipelineReport> {
  const request = { ...requestFor(file, options), runs: [inputsOf(options)] };
  const { runs } = await session.submit("pipeline", request, {
    database: options.database,
    limits: limitsOf(options),
  });
  const [{ counts, outputs, error }] = runs;
  if (error) throw fromReport(error);
  return { ...counts, outputs: asBuffers(outputs) };
}

function inputsOf({ inputs = {} }: RunPipelineOptions): PipelineInputs {
  return Object.entries(inputs).flatMap(([port, documents]) =>
    [documents].flat().map((document): PipelineInputs[number] => {
      const { file, content } = (document ?? {}) as { file?: unknown; content?: unknown };
      if (typeof file === "string") return [port, { file: resolve(file) }];
      if (typeof content === "string" || content instanceof Uint8Array) return [port, { content }];
      throw new CoppiceError("XDMP-ARG", `An input of the port "${port}" must be { file } or { content }`);
    }),
  );
}

function asBuffers(outputs: RunResult["outputs"]): Record<string, Buffer[]> {
  return Object.fromEntries(
    Object.entries(outputs).map(([port, documents]) => [port, documents.map((bytes) => Buffer.from(bytes))]),
  );
}
