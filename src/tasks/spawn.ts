// A spawn travels and is stored as one line of text, so the host never has to parse its variables.
import { uriTerm } from "../index/terms.ts";
import type { PortableVariables } from "../model/portable.ts";
import type { Runnable } from "../xquery/runnable.ts";
import type { SpawnOptions } from "../xquery/task-services.ts";

export const PRIORITIES = ["higher", "normal"] as const;
export type Priority = SpawnOptions["priority"];

/** What a call of xdmp:spawn decides, apart from the variables. Many spawns have the same. */
export interface Spec extends Omit<Runnable, "variables">, SpawnOptions {
  readonly database: string;
  /** Who it runs as. Absent for the folder's owner. */
  readonly user?: string;
}

/** The JSON of a spec, a tab, and the JSON of the variables. */
export type SpawnLine = string;

/** Lines are handed on and stored in chunks of about this length. */
export const CHUNK_LENGTH = 128 * 1024;

/** The spec may be given as its JSON. */
export function spawnLine(spec: Spec | string, variables: PortableVariables): SpawnLine {
  return `${typeof spec === "string" ? spec : JSON.stringify(spec)}\t${JSON.stringify(variables)}`;
}

let latest: { readonly text: string; readonly spec: Spec; readonly hash: number } | undefined;

function headOf(line: SpawnLine): NonNullable<typeof latest> {
  const text = line.slice(0, line.indexOf("\t"));
  if (latest?.text !== text) latest = { text, spec: JSON.parse(text) as Spec, hash: uriTerm(text) };
  return latest;
}

/** A run of lines with the same spec gets the same object. */
export function specOf(line: SpawnLine): Spec {
  return headOf(line).spec;
}

export function spawnHash(line: SpawnLine): number {
  const { text, hash } = headOf(line);
  return hash + uriTerm(line.slice(text.length));
}

export function variablesOf(line: SpawnLine): PortableVariables {
  return JSON.parse(line.slice(line.indexOf("\t") + 1)) as PortableVariables;
}
