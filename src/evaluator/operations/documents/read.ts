import type { StoredDocument } from "../../../database/stored-block.ts";
import { CoppiceError } from "../../../model/errors.ts";
import type { ResponseWriter } from "../../results/response.ts";
import { applyTransforms } from "../extensions/transforms.ts";
import type { Operation, OperationContext } from "../operation.ts";
import { represent, type Representation, storedContent, typeWithCharset, writePieces } from "./content.ts";
import { metadataContent } from "./metadata.ts";
import { DocumentParts } from "./parts.ts";
import type { ReadOptions } from "./settings.ts";
import { setTimestamp } from "./timestamps.ts";
import { versionOf } from "./versions.ts";

interface SingleRead {
  readonly uri: string;
  readonly options: ReadOptions;
  readonly isHead?: boolean;
  readonly range?: string;
  /** The versions that the client has already. */
  readonly known?: readonly string[];
}

/** Answers with a document's content, or else its metadata. */
export const readDocument: Operation<SingleRead, void> = {
  updates: false,
  run({ uri, options, isHead, range, known }, operation) {
    const { transaction, response } = operation;
    const stored = existing(uri, operation);
    setTimestamp(operation);
    if (options.versioning !== "none") {
      const version = versionOf(stored);
      response.setHeader("ETag", `"${version}"`);
      if (known?.includes(version)) return void (response.status = 304);
    }
    const { categories, transforms, metadataFormat } = options;
    const content = categories.content
      ? applyTransforms(transforms, storedContent(stored, transaction.configuration), operation)
      : metadataContent(stored.metadata, categories.facets, metadataFormat, transaction.configuration);
    if (!content) throw noDocument(uri);
    response.status = 200;
    const whole = represent(content);
    answerWith(
      range !== undefined && whole.format === "binary" ? sliced(whole, range, response) : whole,
      response,
      isHead,
    );
  },
};

export const readDocuments: Operation<{ uris: readonly string[]; options: ReadOptions }, void> = {
  updates: false,
  run({ uris, options }, operation) {
    const parts = new DocumentParts(options, operation);
    for (const uri of uris) {
      const stored = operation.transaction.find(uri);
      if (stored) parts.document(stored);
    }
    parts.end();
  },
};

export function answerWith(representation: Representation, response: ResponseWriter, isHead?: boolean): void {
  response.headers.push(
    ["Content-Type", typeWithCharset(representation)],
    ["Content-Length", String(representation.length)],
    ["vnd.marklogic.document-format", representation.format],
    // A page that one user has stored must not act for another who opens it.
    ["Content-Security-Policy", "sandbox"],
  );
  if (!isHead) writePieces(response, representation.pieces);
}

/** As HTTP allows, a header that is not one range of bytes is ignored. */
function sliced(whole: Representation, range: string, response: ResponseWriter): Representation {
  const [, first = "", last = ""] = /^bytes=(\d*)-(\d*)$/.exec(range.trim()) ?? [];
  if (first + last === "") return whole;
  const { length } = whole;
  const start = first === "" ? Math.max(0, length - Number(last)) : Number(first);
  const end = first === "" || last === "" ? length : Math.min(length, Number(last) + 1);
  if (start >= end)
    throw new CoppiceError(
      "RESTAPI-INVALIDRANGE",
      `The document has ${length} bytes, and none is in ${range}`,
    );
  response.status = 206;
  response.setHeader("Content-Range", `bytes ${start}-${end - 1}/${length}`);
  return { ...whole, pieces: [whole.pieces[0].subarray(start, end)], length: end - start };
}

export function existing(uri: string, { transaction }: OperationContext): StoredDocument {
  const stored = transaction.find(uri);
  if (stored) return stored;
  throw noDocument(uri);
}

function noDocument(uri: string): CoppiceError {
  return new CoppiceError("RESTAPI-NODOCUMENT", `There is no document at ${JSON.stringify(uri)}`);
}
