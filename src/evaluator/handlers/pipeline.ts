import { pathToFileURL } from "node:url";
import type {
  PipelineInput,
  PipelineInputs,
  PipelinePorts,
  RunResult,
} from "../../host/pipeline-requests.ts";
import type { Outcome, Rerun } from "../../host/requests.ts";
import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { RecentlyUsed } from "../../model/recently-used.ts";
import { type CompiledPipeline, compilePipeline } from "../../pipeline/compile/compile.ts";
import { EndsEarly, readInput } from "../../pipeline/inputs.ts";
import { type Pipeline, type Ports, primaryOf, ServerFault, type Values } from "../../pipeline/model.ts";
import { parameterDocument } from "../../pipeline/parameters.ts";
import { isFileUri, readFileResource, type Resource } from "../../pipeline/resources.ts";
import { serializeToBytes } from "../../pipeline/serialization.ts";
import { toReport } from "../../pool/error-report.ts";
import type { RequestContext } from "../context.ts";
import { Evaluation } from "../evaluation.ts";
import { PipelineEnvironment } from "./pipeline-environment.ts";
import { FolderNeeded } from "../transactions/interruptions.ts";

const MAX_CACHED_PIPELINES = 64;

const cache = new RecentlyUsed<CompiledPipeline>(MAX_CACHED_PIPELINES);

export async function handle(
  input: PipelineInput,
  context: RequestContext,
): Promise<Outcome<"pipeline"> | Rerun> {
  try {
    return await runAll(input, new PipelineEnvironment(input, new Evaluation(context)));
  } catch (error) {
    if (error instanceof FolderNeeded) return { rerun: {} };
    throw error;
  }
}

async function runAll(input: PipelineInput, environment: PipelineEnvironment): Promise<Outcome<"pipeline">> {
  const pipeline = await pipelineIn(input.file, environment);
  const place = { baseUri: input.baseUri, namespaces: pipeline.namespaces };
  const options = new Map(Object.entries(input.options).map(([name, text]) => [name, { text, ...place }]));
  pipeline.checkOptions(options);
  environment.commitsEach = pipeline.hasOwnTransactions || environment.hasTriggers;
  const started = performance.now();
  const runs: RunResult[] = [];
  for (const documents of input.runs) runs.push(await run(pipeline, documents, options, input, environment));
  const update = environment.prepare();
  const milliseconds = performance.now() - started;
  return { result: { ports: portsOf(pipeline), runs, milliseconds }, update };
}

async function pipelineIn(file: string, environment: PipelineEnvironment): Promise<CompiledPipeline> {
  const cached = cache.peek(file);
  if (cached?.sources.every(isUnchanged)) return cached;
  const pipeline = await compilePipeline(readFileResource(pathToFileURL(file).href, "XD0011"), environment);
  cache.delete(file);
  return cache.get(file, () => pipeline);
}

function isUnchanged({ uri, bytes }: Resource): boolean {
  try {
    return !isFileUri(uri) || Buffer.compare(readFileResource(uri, "XD0011").bytes, bytes) === 0;
  } catch {
    return false;
  }
}

async function run(
  pipeline: Pipeline,
  documents: PipelineInputs,
  options: Values,
  input: PipelineInput,
  environment: PipelineEnvironment,
): Promise<RunResult> {
  try {
    const results = await pipeline.run(readPorts(pipeline, documents, input), options, environment);
    const outputs = input.wantsOutputs ? serializeOutputs(pipeline, results) : {};
    return { counts: environment.endRun(true), outputs };
  } catch (error) {
    if (error instanceof FolderNeeded || (error as Error).cause instanceof ServerFault) throw error;
    return {
      counts: environment.endRun(false),
      outputs: {},
      error: toReport(error),
      endsEarly: error instanceof EndsEarly,
    };
  }
}

function readPorts(
  { inputs }: Pipeline,
  documents: PipelineInputs,
  { parameters, baseUri }: PipelineInput,
): Ports {
  const ports = new Map<string, XNode[]>();
  const add = (name: string | undefined, document: XNode, what: string): void => {
    if (name === undefined) throw new CoppiceError("XS0010", `The pipeline has no primary ${what} port`);
    if (!ports.has(name)) ports.set(name, []);
    ports.get(name)?.push(document);
  };
  for (const [port, document] of documents)
    add(port || primaryOf(inputs)?.name, readInput(document, baseUri), "input");
  for (const [name, value] of Object.entries(parameters)) {
    add(
      primaryOf(inputs, true)?.name,
      parameterDocument({ name: QName.fromClarkName(name), value }),
      "parameter",
    );
  }
  return ports;
}

function serializeOutputs(pipeline: Pipeline, results: Ports): RunResult["outputs"] {
  return Object.fromEntries(
    Array.from(results, ([port, documents]) => [
      port,
      documents.map((document) => serializeToBytes([document], pipeline.serializationOf(port))),
    ]),
  );
}

function portsOf({ inputs, outputs }: Pipeline): PipelinePorts {
  return {
    primaryInput: primaryOf(inputs)?.name,
    hasDefaultInput: primaryOf(inputs)?.hasDefault ?? false,
    primaryOutput: primaryOf(outputs)?.name,
    outputs: outputs.map(({ name }) => name),
  };
}
