import { closeSync, constants, fstatSync, openSync, readSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { Import } from "../../database/import.ts";
import { distinctPermissions, type Metadata } from "../../database/metadata.ts";
import { checkRoot } from "../../database/updates/shape-rules.ts";
import { decodeText, UTF8 } from "../../formats/encoding.ts";
import { checkDocumentSize, documentTooLarge, MAX_DOCUMENT_BYTES } from "../../formats/limits.ts";
import { formatOfUri, type Mimetype } from "../../formats/mimetypes.ts";
import { parseInto, type ParseOptions, parseXmlFragment } from "../../formats/parse.ts";
import { readSource } from "../../formats/read-source.ts";
import {
  BATCH_BYTES,
  type Described,
  type Files,
  isGzipped,
  type LoadInput,
  type Piece,
  type Records,
  unpackedName,
} from "../../host/load/batch.ts";
import type { ExportedFormat } from "../../host/load/export-format.ts";
import { addFailure, emptyReport, failureOf, REFUSED, unpackError } from "../../host/load/report.ts";
import { sameUriError } from "../../host/load/walk.ts";
import type { Outcome, Rerun } from "../../host/requests.ts";
import type { TreeBuilder } from "../../model/nodes/builder.ts";
import type { RequestContext } from "../context.ts";
import { firingTriggers } from "../transactions/import-triggers.ts";

const MAX_BATCH_BYTES = 2 * BATCH_BYTES;
const IN_UTF8: ParseOptions = { encoding: UTF8 };

const readBuffer = Buffer.allocUnsafe(2 ** 20);
/** Recording access times would write to the disk for every file. Only Linux can skip it, and only for the owner. */
let openFlags = constants.O_RDONLY | (constants.O_NOATIME ?? 0);

export function handle(input: LoadInput, context: RequestContext): Outcome<"load"> | Rerun {
  const snapshot = context.snapshot();
  const { mimetype = [] } = snapshot.configuration.server;
  const loader = new BatchLoader(input, new Import(snapshot, input.policy), mimetype);
  const rest = input.pieces.flatMap((piece) => loader.add(piece));
  return firingTriggers({ result: { report: loader.report, rest }, update: loader.batch.prepare() }, context);
}

class BatchLoader {
  readonly report = emptyReport();
  readonly batch: Import;
  private readonly input: LoadInput;
  private readonly parseOptions: ParseOptions;
  private readonly mimetypes: readonly Mimetype[];
  private bytes = 0;

  constructor(input: LoadInput, batch: Import, mimetypes: readonly Mimetype[]) {
    this.mimetypes = mimetypes;
    this.input = input;
    this.batch = batch;
    this.parseOptions = { encoding: input.encoding };
  }

  /** Returns what it had no room for. */
  add(piece: Piece): Piece[] {
    if (this.bytes > MAX_BATCH_BYTES) return [piece];
    if (piece.kind === "files") return this.addFiles(piece);
    if (piece.kind === "entry") this.addFile(piece.file, piece.uri, piece.bytes);
    else if (piece.kind === "described") this.addDescribed(piece);
    else this.addRecords(piece);
    return [];
  }

  private addFiles(files: Files): Piece[] {
    const { folder, uriFolder, names } = files;
    for (let index = 0; index < names.length; index++) {
      if (this.bytes > MAX_BATCH_BYTES) return [{ ...files, names: names.slice(index) }];
      this.addFile(folder + names[index], uriFolder + unpackedName(names[index]), undefined);
    }
    return [];
  }

  private addFile(file: string, uri: string, content: Uint8Array | undefined): void {
    try {
      const bytes = (): Uint8Array => content ?? readFile(file);
      this.store(
        file,
        uri,
        () => (isGzipped(file) ? gunzip(bytes()) : bytes()),
        formatOfUri(uri, this.mimetypes),
        this.parseOptions,
      );
    } catch (error) {
      addFailure(this.report, failureOf(error, file, uri));
    }
  }

  private addDescribed({ file, uri, format, metadata: own, bytes }: Described): void {
    const { collections, permissions } = this.input.metadata;
    const metadata = {
      ...own,
      collections: [...new Set([...own.collections, ...collections])],
      permissions: distinctPermissions([...own.permissions, ...permissions]),
    };
    try {
      this.store(
        file,
        uri,
        () => bytes ?? readFile(file),
        format ?? formatOfUri(uri, this.mimetypes),
        this.parseOptions,
        metadata,
      );
    } catch (error) {
      addFailure(this.report, failureOf(error, file, uri));
    }
  }

  private addRecords({ file, uriFolder, format, firstNumber, bytes, lengths, lines }: Records): void {
    for (let index = 0, start = 0; index < lengths.length; start += lengths[index++]) {
      const uri = `${uriFolder}${firstNumber + index}.${format}`;
      try {
        this.store(file, uri, () => bytes.subarray(start, start + lengths[index]), format, IN_UTF8);
      } catch (error) {
        const failure = failureOf(error, file, uri);
        addFailure(this.report, { ...failure, line: lines[index], column: failure.column ?? 1 });
      }
    }
  }

  private store(
    file: string,
    uri: string,
    read: () => Uint8Array,
    format: ExportedFormat,
    options: ParseOptions,
    metadata: Metadata = this.input.metadata,
  ): void {
    const { report } = this;
    // Nothing holds the source once it is parsed, which leaves room to store a large document.
    const outcome = this.batch.add(uri, metadata, (builder) => {
      const bytes = read();
      this.bytes += bytes.length;
      if (format === "xml-fragment") appendFragment(builder, decodeText(bytes, options), uri);
      else parseInto(builder, bytes, format, options);
    });
    if (outcome === "duplicate") throw sameUriError(uri, "Another file");
    if (outcome === "refused") {
      const message = `${uri} is already stored with different content`;
      return addFailure(report, { file, uri, code: REFUSED, message });
    }
    report[outcome]++;
    const isGuess = metadata === this.input.metadata;
    if (format === "binary" && isGuess && (outcome === "created" || outcome === "replaced")) report.binary++;
  }
}

function appendFragment(builder: TreeBuilder, text: string, uri: string): void {
  const { table, row } = parseXmlFragment(text);
  checkRoot(table, row, uri);
  builder.copy(table, row);
}

/** A small file takes three system calls and no allocation. Its bytes last until the next call. */
function readFile(path: string): Buffer {
  const descriptor = openForReading(path);
  try {
    const length = readSync(descriptor, readBuffer, 0, readBuffer.length, 0);
    if (length < readBuffer.length) return readBuffer.subarray(0, length);
    checkDocumentSize(fstatSync(descriptor).size);
    return readSource(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

function openForReading(path: string): number {
  try {
    return openSync(path, openFlags);
  } catch (error) {
    if (openFlags === constants.O_RDONLY || (error as NodeJS.ErrnoException).code !== "EPERM") throw error;
    return openSync(path, (openFlags = constants.O_RDONLY));
  }
}

function gunzip(bytes: Uint8Array): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_DOCUMENT_BYTES });
  } catch (error) {
    throw error instanceof RangeError ? documentTooLarge() : unpackError(error);
  }
}
