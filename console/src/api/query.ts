import { getJson, linesOf, request, requestJson } from "./client.ts";

export type QueryLanguage = "xquery" | "javascript";

export interface Query {
  readonly code: string;
  readonly language: QueryLanguage;
  readonly database: string;
}

export interface Item {
  /** Such as `xs:integer` or `element()`. */
  readonly type: string;
  readonly format: "xml" | "json" | "text" | "binary";
  readonly value: string;
  /** That of the stored document which holds the node. */
  readonly uri?: string;
}

export interface QueryError {
  readonly code?: string;
  readonly message: string;
  readonly location?: { readonly uri?: string; readonly line: number; readonly column: number };
  readonly sourceLine?: string;
}

export interface Ending {
  readonly milliseconds: number;
  readonly error?: QueryError;
}

export interface StatementPlan {
  readonly isUpdate: boolean;
  readonly scans: readonly string[];
  readonly rewrites: readonly string[];
}

export interface LineTime {
  readonly uri?: string;
  readonly line: number;
  readonly milliseconds: number;
  readonly text?: string;
}

export interface FunctionEntry {
  readonly name?: string;
  readonly javascriptName?: string;
  readonly signature: string;
  readonly doc: string;
}

const ENDING = '{"end":';

/** Hands on the items as they come, as whole lines of JSON that are not yet parsed. */
export async function runQuery(
  { database, ...json }: Query,
  onLines: (lines: string) => void,
  signal?: AbortSignal,
): Promise<Ending> {
  const response = await request("POST", "/coppice/v1/query", { json, parameters: { database }, signal });
  for await (const lines of linesOf(response)) {
    const last = lines.lastIndexOf("\n", lines.length - 2) + 1;
    const hasEnded = lines.startsWith(ENDING, last);
    onLines(hasEnded ? lines.slice(0, last) : lines);
    if (hasEnded) return JSON.parse(lines.slice(last)).end;
  }
  throw new Error("The connection ended before the query did");
}

export async function getPlan({ database, ...json }: Query, signal: AbortSignal) {
  const options = { json, parameters: { database }, signal };
  return (await requestJson<{ statements: StatementPlan[] }>("POST", "/coppice/v1/plan", options)).statements;
}

export async function getProfile({ database, ...json }: Query, signal: AbortSignal) {
  const options = { json, parameters: { database }, signal };
  return (await requestJson<{ lines: LineTime[] }>("POST", "/coppice/v1/profile", options)).lines;
}

export async function getFunctions() {
  return (await getJson<{ functions: FunctionEntry[] }>("/coppice/v1/functions")).functions;
}
