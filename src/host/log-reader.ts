// Reads ErrorLog.txt a window at a time, so that its size does not matter.
import { type FileHandle, open } from "node:fs/promises";
import { LOG_LEVELS } from "../database/config/server-properties.ts";
import { CoppiceError } from "../model/errors.ts";
import { logFile } from "./log-rotation.ts";

const WINDOW_BYTES = 256 * 1024;
/** One call looks no further than this for entries that match. */
const MAX_WINDOWS = 128;
const NEWLINE = 10;
const LINE = /^(\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d{3}) (\w+):([ +])(.*)/s;

interface LogQuery {
  /** The `next` of an earlier page. Without it, the page is the end of the log. */
  readonly after?: string;
  readonly limit: number;
  /** The least severe that is wanted. */
  readonly level?: string;
  readonly text?: string;
}

interface LoggedEntry {
  readonly time: string;
  readonly level: string;
  readonly message: string;
}

interface LogPage {
  readonly entries: readonly LoggedEntry[];
  readonly next: string;
}

interface Placed extends LoggedEntry {
  /** The offset after its last line. */
  readonly end: number;
}

/** Some entries, and the offset from which to go on. */
type Found = readonly [entries: readonly Placed[], end: number];

/** A cursor is a file's inode and an offset, so it follows that file when the log is rotated. */
export async function readLog(folder: string, query: LogQuery): Promise<LogPage> {
  const cursor = /^(\d+)-(\d{1,15})$/.exec(query.after ?? "0-0");
  if (!cursor)
    throw new CoppiceError(
      "REST-INVALIDPARAM",
      "The parameter after must be the `next` of a page of the log",
    );
  for (const age of query.after === undefined ? [0] : [1, 0]) {
    const page = await withFile(logFile(folder, age), async (file) => {
      const stats = await file.stat({ bigint: true });
      const size = Number(stats.size);
      const isSame = String(stats.ino) === cursor[1] && Number(cursor[2]) <= size;
      const start = isSame ? Number(cursor[2]) : 0;
      if (age > 0 && (!isSame || start === size)) return undefined;
      const [entries, end] = await (query.after === undefined
        ? readTail(file, size, query)
        : readOn(file, start, size, query));
      return {
        entries: entries.map(({ time, level, message }) => ({ time, level, message })),
        next: `${stats.ino}-${end}`,
      };
    });
    if (page) return page;
  }
  return { entries: [], next: "0-0" };
}

async function withFile<Result>(
  path: string,
  use: (file: FileHandle) => Promise<Result>,
): Promise<Result | undefined> {
  const file = await open(path).catch((error: NodeJS.ErrnoException) =>
    error.code === "ENOENT" ? undefined : Promise.reject(error),
  );
  return file && use(file).finally(() => file.close());
}

async function readOn(file: FileHandle, start: number, size: number, query: LogQuery): Promise<Found> {
  let found: Placed[] = [];
  for (let windows = 0; windows < MAX_WINDOWS && start < size; windows++) {
    const end = await entryStartFrom(file, start + WINDOW_BYTES, size);
    found = found.concat(await matchesBetween(file, start, end, query));
    if (found.length >= query.limit) return [found.slice(0, query.limit), found[query.limit - 1].end];
    start = end;
  }
  return [found, start];
}

async function readTail(file: FileHandle, size: number, query: LogQuery): Promise<Found> {
  let found: Placed[] = [];
  for (
    let windows = 1, end = size;
    windows <= MAX_WINDOWS && end > 0 && found.length < query.limit;
    windows++
  ) {
    const start = await entryStartFrom(file, size - windows * WINDOW_BYTES, end);
    found = (await matchesBetween(file, start, end, query)).concat(found);
    end = start;
  }
  return [found.slice(-query.limit), size];
}

/** Where the first entry after that offset starts, or else `end`. */
async function entryStartFrom(file: FileHandle, offset: number, end: number): Promise<number> {
  if (offset <= 0) return 0;
  // The windows overlap, since one may end within the head of a line.
  for (; offset < end; offset += WINDOW_BYTES / 2) {
    const text = (await bytesBetween(file, offset, Math.min(end, offset + WINDOW_BYTES))).toString("latin1");
    const index = text.search(/\n[\d-]+ [\d:.]+ \w+: /);
    if (index >= 0) return offset + index + 1;
  }
  return end;
}

async function matchesBetween(
  file: FileHandle,
  start: number,
  end: number,
  query: LogQuery,
): Promise<Placed[]> {
  const levels = LOG_LEVELS.slice(0, LOG_LEVELS.indexOf(query.level ?? "finest") + 1);
  const wanted = query.text?.toLowerCase() ?? "";
  return entriesIn(await bytesBetween(file, start, end), start).filter(
    ({ level, message }) => levels.includes(level) && message.toLowerCase().includes(wanted),
  );
}

function entriesIn(bytes: Buffer, offset: number): Placed[] {
  const entries: Placed[] = [];
  for (let from = 0, to; (to = bytes.indexOf(NEWLINE, from) + 1) > 0; from = to) {
    const [, time, level, mark, text] = LINE.exec(bytes.toString("utf8", from, to - 1)) ?? [];
    if (time === undefined) continue;
    const begun = mark === "+" ? entries.pop() : undefined;
    entries.push({
      time,
      level: level.toLowerCase(),
      message: begun ? `${begun.message}\n${text}` : text,
      end: offset + to,
    });
  }
  return entries;
}

async function bytesBetween(file: FileHandle, start: number, end: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(end - start), 0, end - start, start);
  return buffer.subarray(0, bytesRead);
}
