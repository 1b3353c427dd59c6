// A job as users write it, and as it is run once it has been checked.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { decodeText } from "../formats/encoding.ts";
import { parseDocument } from "../formats/parse.ts";
import { type InputValue, toPortableVariables } from "../host/values.ts";
import type { ScriptSource } from "../sandbox/script.ts";
import { CoppiceError } from "../model/errors.ts";
import type { PortableVariables } from "../model/portable.ts";
import type { Decimals, SqlQuery } from "./driver.ts";
import { jobError } from "./errors.ts";
import { exactJson } from "./exact-json.ts";
import { checkJob } from "./job-check.ts";
import type { Functions, OutputFormat } from "./protocol.ts";

/** The text itself, or the file that holds it. */
type Text = string | { readonly file: string };

interface Emit {
  (value: unknown): void;
  (key: unknown, value: unknown): void;
}

// Only a function's text is used: it runs in a sandbox, and sees none of the variables around it.
/* eslint-disable @typescript-eslint/no-explicit-any -- only the query knows what its rows hold */
type MapFunction = (row: any, emit: Emit) => void;
type ReduceFunction = (valuesOrKey: any, values: any[]) => unknown;
/* eslint-enable @typescript-eslint/no-explicit-any */

export interface Into {
  /** What the URIs start with. */
  readonly directory: string;
  readonly collections?: readonly string[];
  readonly replace?: boolean;
  readonly skipExisting?: boolean;
}

/** docs/mrsql.md explains each key. */
export interface Job {
  readonly driver?: string;
  readonly passwordEnv?: string;
  readonly query?: Text;
  readonly xquery?: Text;
  readonly params?: SqlQuery["params"];
  readonly map?: Text | MapFunction;
  readonly combine?: Text | ReduceFunction;
  readonly reduce?: Text | ReduceFunction;
  readonly decimals?: Decimals;
  readonly timezone?: string;
  readonly output?: OutputFormat;
  readonly into?: string | Into;
}

interface JobOrigin {
  /** What errors call the job. */
  readonly name: string;
  /** What its relative paths start from. */
  readonly folder: string;
}

export interface XQuerySource {
  readonly code: string;
  readonly file: string | undefined;
  readonly folder: string;
  readonly variables: PortableVariables;
}

export interface Plan {
  readonly source: SqlQuery | XQuerySource;
  readonly functions: Functions;
  readonly decimals: Decimals;
  readonly timezone: string;
  readonly format: OutputFormat;
  readonly into: Into | undefined;
}

export function parseJob(bytes: Uint8Array, name: string): Job {
  const text = decodeText(bytes, { uri: name });
  try {
    // Unlike JSON.parse, this names the line and the column, and refuses a key that comes twice.
    parseDocument(text, "json", { uri: name });
  } catch (error) {
    // The line may hold a password.
    if (error instanceof CoppiceError) error.sourceLine = undefined;
    throw error;
  }
  return exactJson.parse(text) as Job;
}

export function planOf(job: Job, origin: JobOrigin): Plan {
  checkJob(job);
  const { decimals = "exact", timezone, output = "json", into } = job;
  const [map, combine, reduce] = (["map", "combine", "reduce"] as const).map((key) =>
    functionSource(job[key], key, origin),
  );
  return {
    source: job.xquery ? xquerySource(job.xquery, job, origin) : sqlQuery(job, decimals, origin),
    functions: { map, combine, reduce },
    decimals,
    timezone: timezone === undefined ? "UTC" : canonicalTimezone(timezone),
    format: output,
    into: typeof into === "string" ? { directory: into } : into,
  };
}

function read(text: Text, folder: string): { readonly file?: string; readonly text: string } {
  if (typeof text === "string") return { text };
  const file = resolve(folder, text.file);
  // SQLite and MySQL end a comment only at a line feed, and would take the rest of the query for one.
  return { file, text: decodeText(readFileSync(file), { uri: file }).replace(/\r\n?/g, "\n") };
}

function functionSource(
  given: Job["map" | "reduce"],
  key: string,
  { name, folder }: JobOrigin,
): ScriptSource | undefined {
  if (given === undefined) return undefined;
  // A method's text lacks the keyword.
  const code =
    typeof given === "function" ? String(given).replace(new RegExp(`^${key}\\b`), "function $&") : given;
  const { file, text } = read(code, folder);
  return { uri: file ?? `${name}#${key}`, text };
}

function xquerySource(xquery: Text, { params = {} }: Job, { folder }: JobOrigin): XQuerySource {
  const { file, text: code } = read(xquery, folder);
  return { code, file, folder, variables: toPortableVariables(params as Record<string, InputValue>) };
}

function sqlQuery(job: Job, decimals: Decimals, { folder }: JobOrigin): SqlQuery {
  const { driver: url = "", query = "", params = [], passwordEnv } = job;
  const inUrl = /^(?!sqlite:)\w+:\//i.test(url) ? passwordIn(url) : undefined;
  const password = passwordEnv === undefined ? inUrl : process.env[passwordEnv];
  if (passwordEnv !== undefined && password === undefined) {
    // Its name is not shown, in case it is the password itself.
    throw jobError('The environment variable that "passwordEnv" names is not set');
  }
  const { file, text: sql } = read(query, folder);
  if (sql.trim() === "") throw jobError(`The query${file ? ` in ${file}` : ""} is empty`);
  return { url, password, sql, params, decimals, folder };
}

function passwordIn(text: string): string | undefined {
  try {
    const { password, searchParams, host, pathname, search, hash } = new URL(text);
    // A password with a bare /, ? or # in it, or one after a ; or an &, would be shown as the host or the database.
    if (!/@|[;&]\s*(password|pwd)=/i.test(host + pathname + search.replace(/=[^&]*/g, "") + hash)) {
      return decodeURIComponent(password) || (searchParams.get("password") ?? undefined);
    }
  } catch {
    // The reason would quote the URL.
  }
  throw jobError('"driver" is not a valid URL. Percent-encode a password in it, or use "passwordEnv"');
}

/** The environment's TZ takes only the exact spelling, and means UTC if it is unknown. */
function canonicalTimezone(timeZone: string): string {
  try {
    const canonical = new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone;
    if (/^[A-Z]/.test(canonical)) return canonical;
  } catch {
    // Reported below, as is a bare offset.
  }
  throw jobError(`"timezone" must be a name such as Europe/London, not ${JSON.stringify(timeZone)}`);
}
