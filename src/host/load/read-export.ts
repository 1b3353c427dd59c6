import { createReadStream } from "node:fs";
import { dirname, join, sep } from "node:path";
import { createInterface } from "node:readline";
import { CoppiceError } from "../../model/errors.ts";
import { type Described, withPrefix } from "./batch.ts";
import {
  EXPORT_VERSION,
  EXPORTED_FORMATS,
  type ExportedDocument,
  type ExportLine,
  importedMetadata,
} from "./export-format.ts";
import type { UnpackOptions } from "./pieces.ts";
import { failureOf } from "./report.ts";

/** The documents that an export lists. The evaluator reads their files. */
export async function* readExport(
  list: string,
  { uriFolder, onFailure }: UnpackOptions,
  onRead: (bytes: number) => void,
): AsyncGenerator<Described> {
  const input = createReadStream(list);
  let number = 0;
  let isFinished = false;
  try {
    for await (const text of createInterface({ input, crlfDelay: Infinity })) {
      onRead(input.bytesRead);
      if (++number === 1) checkVersion(text);
      if (number === 1 || text.trim() === "") continue;
      try {
        const line = parseLine(text);
        if ("documents" in line) isFinished = true;
        else yield described(line as ExportedDocument, dirname(list), uriFolder);
      } catch (error) {
        onFailure({ ...failureOf(error, list), line: number, column: 1 });
      }
    }
  } finally {
    input.destroy();
  }
  if (!isFinished) throw malformed("The export was not finished, so documents are missing from it");
}

function malformed(message: string): CoppiceError {
  return new CoppiceError("COPPICE-EXPORT", message);
}

function parseLine(text: string): ExportLine {
  try {
    return { ...(JSON.parse(text.replace(/^\uFEFF/, "")) as ExportLine) };
  } catch (error) {
    throw malformed(`The line is not JSON: ${(error as Error).message}`);
  }
}

function checkVersion(text: string): void {
  const { version } = parseLine(text) as { version?: number };
  if (version !== EXPORT_VERSION)
    throw malformed(`The export has version ${version}, and this coppice reads version ${EXPORT_VERSION}`);
}

function described(line: ExportedDocument, folder: string, uriFolder: string): Described {
  const { uri, file, format, bytes } = line;
  if (typeof uri !== "string" || typeof file !== "string" || !EXPORTED_FORMATS.includes(format)) {
    throw malformed(`A document needs a uri, a file, and one of the formats ${EXPORTED_FORMATS.join(", ")}`);
  }
  const path = join(folder, file);
  if (!path.startsWith(join(folder, sep))) throw malformed(`The file ${file} is outside the export`);
  return {
    kind: "described",
    file: path,
    uri: withPrefix(uriFolder, uri),
    format,
    metadata: importedMetadata(line),
    size: bytes || 0,
  };
}
