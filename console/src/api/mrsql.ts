import { getJson, linesOf, request } from "./client.ts";
import type { Item } from "./query.ts";

export interface SqlQuery {
  readonly connection: string;
  readonly query: string;
  readonly params?: unknown;
}

export interface Job extends SqlQuery {
  readonly map?: string;
  readonly reduce?: string;
}

const PATH = "/coppice/v1/mrsql";

export async function getConnections(signal: AbortSignal) {
  return (
    await getJson<{ connections: { name: string; system: string }[] }>(`${PATH}/connections`, {}, signal)
  ).connections;
}

/** Both of these give lines as `runQuery` does. */
export async function previewRows(
  json: SqlQuery & { limit: number },
  onLines: (lines: string) => void,
  signal: AbortSignal,
) {
  const text = await (await request("POST", `${PATH}/preview`, { json, signal })).text();
  const { rows }: { rows: unknown[] } = parseExactly(text);
  onLines(rows.map((row) => itemLine("row", JSON.stringify(row))).join(""));
}

export async function runJob(job: Job, onLines: (lines: string) => void, signal: AbortSignal) {
  const response = await request("POST", `${PATH}/run`, { json: { ...job, output: "jsonl" }, signal });
  try {
    for await (const lines of linesOf(response))
      onLines(lines.replace(/[^\n]+\n/g, (line) => itemLine("", line.trimEnd())));
  } catch (error) {
    throw new Error("The job broke off, so its output is incomplete", { cause: error });
  }
}

function itemLine(type: string, value: string): string {
  return `${JSON.stringify({ type, format: "json", value } satisfies Item)}\n`;
}

/** A double would round an integer past 2^53, so the numbers are kept as text, for `JSON.stringify`. */
export const parseExactly = (text: string) => JSON.parse(text, keepDigits);

function keepDigits(_: string, value: unknown, context?: { source: string }): unknown {
  return typeof value === "number" && context
    ? (JSON as JSON & { rawJSON(text: string): unknown }).rawJSON(context.source)
    : value;
}
