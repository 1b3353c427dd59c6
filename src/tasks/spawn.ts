// A spawn travels and is stored as one line of text, so the host never has to parse its variables.
import type { PortableVariables } from "../model/portable.ts";
import type { Runnable } from "../xquery/runnable.ts";
import type { SpawnOptions } from "../xquery/task-services.ts";

export const PRIORITIES = ["higher", "normal"] as const;
export type Priority = SpawnOptions["priority"];

/** What a call of xdmp:spawn decides, apart from the variables. Many spawns have the same. */
export interface Spec extends Omit<Runnable, "variables">, SpawnOptions {
  readonly database: string;
}

/** The JSON of a spec, a tab, and the JSON of the variables. */
export type SpawnLine = string;

/** Lines are handed on and stored in chunks of about this length. */
export const CHUNK_LENGTH = 128 * 1024;

export function spawnLine(spec: Spec, variables: PortableVariables): SpawnLine {
  return `${JSON.stringify(spec)}\t${JSON.stringify(variables)}`;
}

let latest: { text: string; spec: Spec } | undefined;

/** A run of lines with the same spec gets the same object. */
export function specOf(line: SpawnLine): Spec {
  const text = line.slice(0, line.indexOf("\t"));
  if (latest?.text !== text) latest = { text, spec: JSON.parse(text) as Spec };
  return latest.spec;
}

export function variablesOf(line: SpawnLine): PortableVariables {
  return JSON.parse(line.slice(line.indexOf("\t") + 1)) as PortableVariables;
}
