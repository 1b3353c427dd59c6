// Files that hold many documents are read by the host, as streams, because they may need many commits.
import { isUtf8 } from "node:buffer";
import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { basename } from "node:path";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { checkDocumentSize } from "../../formats/limits.ts";
import { ElementSplitter } from "../../formats/split/elements.ts";
import { LineSplitter } from "../../formats/split/lines.ts";
import type { InputRecord } from "../../formats/split/splitter.ts";
import { CoppiceError } from "../../model/errors.ts";
import { EXPORT_LIST, isGzipped, type Piece, type Records, unpackedName } from "./batch.ts";
import { containerKind, type SizedPiece, type UnpackOptions } from "./pieces.ts";
import { readExport } from "./read-export.ts";
import { failureOf, unpackError } from "./report.ts";
import { isHidden, sameUriError } from "./walk.ts";

const CHUNK_BYTES = 256 * 1024;
const MAX_RECORDS_PER_PIECE = 5000;
const NAME_IS_UTF8 = 0x800;

/** A file on disk or in an archive. */
interface Input {
  readonly file: string;
  readonly uri: string;
}

/** The documents of an archive, of JSON Lines or of XML to be split. Those before a fault are still given. */
export async function* unpack(file: string, uri: string, options: UnpackOptions): AsyncGenerator<SizedPiece> {
  let fraction = 0;
  let reported = 0;
  const onProgress = (read: number): void => void (fraction = read);
  const read =
    basename(file) === EXPORT_LIST
      ? readList
      : containerKind(file, options) === "zip"
        ? readArchive
        : readRecordFile;
  try {
    for await (const piece of read({ file, uri }, options, onProgress)) {
      const documents = piece.kind === "records" ? piece.lengths.length : 1;
      yield {
        piece,
        bytes: piece.kind === "described" ? piece.size : piece.bytes.length,
        documents,
        files: fraction - reported,
      };
      reported = fraction;
    }
  } catch (error) {
    options.onFailure(failureOf(error, file));
  }
}

type Unpacked = AsyncGenerator<Exclude<Piece, { kind: "files" }>>;

async function* readRecordFile(
  input: Input,
  options: UnpackOptions,
  onProgress: (read: number) => void,
): Unpacked {
  const { size } = await stat(input.file);
  const stream = createReadStream(input.file, { highWaterMark: CHUNK_BYTES });
  for await (const piece of readRecords(input, stream, options)) {
    onProgress(stream.bytesRead / size);
    yield piece;
  }
}

async function* readList(
  { file }: Input,
  options: UnpackOptions,
  onProgress: (read: number) => void,
): Unpacked {
  const { size } = await stat(file);
  yield* readExport(file, options, (bytes) => onProgress(bytes / size));
}

async function* readArchive(
  archive: Input,
  options: UnpackOptions,
  onProgress: (read: number) => void,
): Unpacked {
  const { isMlcpArchive, readMlcpArchive } = await import("./mlcp-archive.ts");
  if (await isMlcpArchive(archive.file).catch(rethrowAsUnreadable))
    return yield* readable(readMlcpArchive(archive.file, options, onProgress));
  const { getFileNameLowLevel, openPromise } = await import("yauzl");
  const zip = await openPromise(archive.file).catch(rethrowAsUnreadable);
  const owners = new Map<string, string>();
  for await (const entry of readable(zip.eachEntry())) {
    onProgress(zip.entriesRead / zip.entryCount);
    const { fileNameRaw, extraFields } = entry;
    // macOS writes names in UTF-8 without setting the flag that says so.
    const flags = isUtf8(fileNameRaw) ? NAME_IS_UTF8 : entry.generalPurposeBitFlag;
    const name = getFileNameLowLevel(flags, fileNameRaw, extraFields, false).replace(/^(\.\/)+/, "");
    if (name === "" || name.endsWith("/") || name.split("/").some(isHidden)) continue;
    const input = { file: `${archive.file}/${name}`, uri: `${archive.uri}/${unpackedName(name)}` };
    try {
      const owner = owners.get(input.uri);
      if (owner !== undefined) throw sameUriError(input.uri, owner);
      owners.set(input.uri, input.file);
      const isWhole = (containerKind(name, options) ?? "zip") === "zip";
      if (isWhole) checkDocumentSize(entry.uncompressedSize);
      const stream = await zip.openReadStreamPromise(entry).catch(rethrowAsUnreadable);
      if (!isWhole) yield* readRecords(input, stream, options);
      else yield { kind: "entry", ...input, bytes: await readAll(stream) };
    } catch (error) {
      options.onFailure(failureOf(error, input.file));
    }
  }
}

async function* readRecords(input: Input, stream: Readable, options: UnpackOptions): AsyncGenerator<Records> {
  const { split, encoding } = options;
  const format = containerKind(input.file, options) === "xml" ? "xml" : "json";
  const splitter =
    split && format === "xml"
      ? new ElementSplitter(split.test, { encoding })
      : new LineSplitter({ encoding });
  let firstNumber = 1;
  let records: InputRecord[] = [];

  function* flush(): Generator<Records> {
    if (records.length === 0) return;
    const piece = {
      file: input.file,
      uriFolder: `${input.uri}/`,
      format,
      firstNumber,
      ...packed(records),
    } as const;
    firstNumber += records.length;
    records = [];
    yield { kind: "records", ...piece };
  }

  function* cut(chunk: Uint8Array, isLast: boolean): Generator<Records> {
    try {
      for (const record of splitter.push(chunk, isLast)) {
        if (records.push(record) === MAX_RECORDS_PER_PIECE) yield* flush();
      }
    } finally {
      yield* flush();
    }
  }

  const source = isGzipped(input.file)
    ? pipeline(stream, createGunzip({ chunkSize: CHUNK_BYTES }), () => {})
    : stream;
  for await (const chunk of readable<Buffer>(source)) yield* cut(chunk, false);
  yield* cut(new Uint8Array(0), true);
  if (firstNumber > 1) return;
  const message =
    format === "xml" ? `There is no element named ${split?.name} to split at` : "The file is empty";
  throw new CoppiceError("COPPICE-NORECORDS", message);
}

function packed(records: readonly InputRecord[]): Pick<Records, "bytes" | "lengths" | "lines"> {
  return {
    bytes: Buffer.concat(records.map(({ bytes }) => bytes)),
    lengths: new Int32Array(records.map(({ bytes }) => bytes.length)),
    lines: new Float64Array(records.map(({ line }) => line ?? 1)),
  };
}

async function readAll(stream: Readable): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of readable<Buffer>(stream)) chunks.push(chunk);
  return Buffer.concat(chunks);
}

async function* readable<Value>(values: AsyncIterable<Value>): AsyncGenerator<Value> {
  try {
    yield* values;
  } catch (error) {
    rethrowAsUnreadable(error);
  }
}

function rethrowAsUnreadable(error: unknown): never {
  throw unpackError(error);
}
