import { existsSync, writeFileSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { InsertCounts, PipelinePorts } from "../host/pipeline-requests.ts";
import { checkPipeline, type PipelineDocument, type PipelineOptions, runOnce } from "../pipeline/run.ts";
import { print, say, UsageError } from "./report.ts";
import { workOffTasks } from "./tasks.ts";
import { type DataOptions, withSession } from "./with-session.ts";

export interface PipelineFlags extends DataOptions {
  readonly withParam?: readonly string[];
  readonly replace?: boolean;
  readonly root?: string;
}

interface Flags extends PipelineFlags {
  readonly input?: readonly string[];
  readonly output?: readonly string[];
  readonly memoryLimit?: number;
}

// The namespace of a name in braces may itself hold an equals sign.
const ASSIGNMENT = /^((?:\{[^}]*\})?[^=/\\]+)=(.*)$/s;
const STANDARD_STREAM = "-";

/** As with Calabash, options may come before the pipeline's file too. */
export async function pipeline(args: readonly string[], flags: Flags): Promise<void> {
  const file = args.find((argument) => !ASSIGNMENT.test(argument) || existsSync(argument));
  if (file === undefined) throw new UsageError("name the pipeline's file");
  const options = pipelineOptions(args.toSpliced(args.indexOf(file), 1), flags);
  await withSession(flags, "own", async (session) => {
    const ports = await checkPipeline(session, file, options);
    const destinations = destinationsOf(flags, ports);
    const { outputs, ...counts } = await runOnce(session, file, {
      ...options,
      memoryLimit: flags.memoryLimit,
      inputs: await inputsOf(flags, ports),
    });
    for (const [port, destination] of destinations) await write(outputs[port], destination);
    if (counts.created + counts.unchanged + counts.replaced > 0) say(describeCounts(counts));
    if (session.hasJoined) await workOffTasks(session);
  });
}

export function pipelineOptions(
  assignments: readonly string[],
  { withParam = [], replace, root }: PipelineFlags,
): PipelineOptions {
  return { options: valuesIn(assignments), parameters: valuesIn(withParam), replace, root };
}

export function describeCounts({ created, unchanged, replaced }: InsertCounts): string {
  return `${created} created, ${unchanged} unchanged, ${replaced} replaced`;
}

function valuesIn(assignments: readonly string[]): Record<string, string> {
  return Object.fromEntries(
    assignments.map((assignment) => {
      const match = ASSIGNMENT.exec(assignment);
      if (!match) throw new UsageError(`write "${assignment}" as NAME=VALUE`);
      return [match[1], match[2]];
    }),
  );
}

function binding(text: string, primary: string | undefined): [port: string, path: string] {
  const [, port = primary, place = text] = ASSIGNMENT.exec(text) ?? [];
  if (port === undefined)
    throw new UsageError(`the pipeline has no primary port for ${text}: write PORT=FILE`);
  return [port, place.startsWith("file:") ? fileURLToPath(place) : place];
}

async function inputsOf(
  { input = [] }: Flags,
  { primaryInput, hasDefaultInput }: PipelinePorts,
): Promise<Record<string, PipelineDocument[]>> {
  const bindings = input.map((text) => binding(text, primaryInput));
  if (primaryInput !== undefined && !hasDefaultInput && !bindings.some(([port]) => port === primaryInput)) {
    if (process.stdin.isTTY)
      say(`Reading the port "${primaryInput}" from standard input. To name a file, add -i FILE.`);
    bindings.push([primaryInput, STANDARD_STREAM]);
  }
  const inputs = new Map<string, PipelineDocument[]>();
  for (const [port, file] of bindings) {
    inputs.set(port, [
      ...(inputs.get(port) ?? []),
      file === STANDARD_STREAM ? { content: await buffer(process.stdin) } : { file },
    ]);
  }
  return Object.fromEntries(inputs);
}

function destinationsOf(
  { output = [] }: Flags,
  { primaryOutput, outputs }: PipelinePorts,
): Map<string, string> {
  const bindings = output.map((text) => binding(text, primaryOutput));
  const unknown = bindings.find(([port]) => !outputs.includes(port));
  if (unknown) throw new UsageError(`the pipeline has no output port "${unknown[0]}"`);
  return new Map([
    ...(primaryOutput === undefined ? [] : [[primaryOutput, STANDARD_STREAM] as const]),
    ...bindings,
  ]);
}

/** A line feed follows each document, except in UTF-16, where one byte would spoil it. */
async function write(documents: readonly Buffer[], destination: string): Promise<void> {
  const bytes = Buffer.concat(
    documents.flatMap((document) =>
      document.subarray(0, 4).includes(0) ? [document] : [document, Buffer.from("\n")],
    ),
  );
  if (destination === STANDARD_STREAM) await print(bytes);
  else writeFileSync(destination, bytes);
}
