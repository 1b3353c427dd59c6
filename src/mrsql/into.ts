// Stores a job's results as documents. They wait in a file, so that a job that fails stores nothing.
import { randomUUID } from "node:crypto";
import { type FileHandle, open, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { BATCH_BYTES, BATCH_DOCUMENTS, type Entry } from "../host/load/batch.ts";
import { commit } from "../host/load/load.ts";
import { settingsOf } from "../host/load/options.ts";
import { emptyReport, type LoadReport, REFUSED } from "../host/load/report.ts";
import { CoppiceError } from "../model/errors.ts";
import type { Into, Plan } from "./job.ts";
import type { Shape } from "./protocol.ts";
import { type RunContext, runPlan } from "./run.ts";

type StoredCounts = Pick<LoadReport, "created" | "unchanged" | "replaced" | "skipped">;

export async function runInto(plan: Plan, into: Into, context: RunContext): Promise<StoredCounts> {
  const { session, signal } = context;
  const settings = await settingsOf({ ...into, uriPrefix: into.directory });
  const report = emptyReport();
  const spool = await namelessFile();
  try {
    const shape = await runPlan({ ...plan, format: "jsonl" }, context, (bytes) => spool.appendFile(bytes));
    await session.open({ create: true });
    for await (const batch of batchesIn(spool, shape, settings.uriFolder)) {
      signal?.throwIfAborted();
      await commit(batch, { session, database: undefined, settings, report });
    }
  } finally {
    await spool.close();
  }
  return countsOf(report);
}

/** Nothing is left of it, however the process ends. */
async function namelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `coppice-${randomUUID()}`);
  const file = await open(path, "wx+", 0o600);
  await rm(path);
  return file;
}

async function* batchesIn(spool: FileHandle, shape: Shape, uriFolder: string): AsyncGenerator<Entry[]> {
  let batch: Entry[] = [];
  let batchBytes = 0;
  let number = 0;
  for await (const line of linesIn(spool)) {
    const [name, json] = shape === "keyed" ? splitKeyedLine(line) : [String(++number), line];
    const uri = `${uriFolder}${name.replace(/[%/\p{Cc}]/gu, encodeURIComponent)}.json`;
    batch.push({ kind: "entry", file: uri, uri, bytes: Buffer.from(json) });
    batchBytes += json.length;
    if (batch.length < BATCH_DOCUMENTS && batchBytes < BATCH_BYTES) continue;
    yield batch;
    batch = [];
    batchBytes = 0;
  }
  yield batch;
}

function splitKeyedLine(line: string): [key: string, json: string] {
  // Within the key, every quote follows a backslash.
  const end = line.indexOf(',"value":');
  return [JSON.parse(line.slice('{"key":'.length, end)) as string, line.slice(end + ',"value":'.length, -1)];
}

async function* linesIn(spool: FileHandle): AsyncGenerator<string> {
  let partial = "";
  for await (const text of spool.createReadStream({ start: 0, encoding: "utf8" })) {
    const lines = (text as string).split("\n");
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? "";
    yield* lines;
  }
}

function countsOf({ created, unchanged, replaced, skipped, failed, failures }: LoadReport): StoredCounts {
  if (failed === 0) return { created, unchanged, replaced, skipped };
  const [{ code, message, uri }] = failures;
  const reason =
    code === REFUSED ? `${message}. Set "replace" or "skipExisting" in "into"` : `${uri}: ${message}`;
  const total = created + unchanged + replaced + skipped + failed;
  throw new CoppiceError(code, `${failed} of ${total} results were not stored. ${reason}`);
}
