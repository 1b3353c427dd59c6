import type { StoredDocument } from "../../../database/stored-block.ts";
import { multipartEnd, multipartType, newFraming, partHead } from "../../../formats/multipart.ts";
import type { XNode } from "../../../model/nodes/node.ts";
import type { ResponseWriter } from "../../results/response.ts";
import { applyTransforms } from "../extensions/transforms.ts";
import type { OperationContext } from "../operation.ts";
import { type Content, represent, storedContent, writePieces } from "./content.ts";
import { metadataContent } from "./metadata.ts";
import { ALL_FACETS, categoryOf, type ReadOptions } from "./settings.ts";
import { setTimestamp } from "./timestamps.ts";
import { versionOf } from "./versions.ts";

/** Writes a multipart response. One with no part has no body, which is what clients expect. */
export class ResponseParts {
  private readonly response: ResponseWriter;
  private readonly framing = newFraming();
  private isEmpty = true;

  constructor(response: ResponseWriter) {
    this.response = response;
    response.status ??= 200;
    response.setHeader("Content-Type", multipartType(this.framing));
  }

  write(headers: Record<string, string | undefined>, ...pieces: (string | Uint8Array)[]): void {
    const length = pieces.reduce((sum, piece) => sum + Buffer.byteLength(piece), 0);
    this.isEmpty = false;
    writePieces(this.response, [
      partHead(this.framing, { ...headers, "Content-Length": String(length) }),
      ...pieces,
    ]);
  }

  end(): void {
    if (!this.isEmpty) this.response.write(multipartEnd(this.framing));
  }
}

/** A bulk read: for each document, its metadata and then its content. */
export class DocumentParts extends ResponseParts {
  private readonly options: ReadOptions;
  private readonly operation: OperationContext;

  constructor(options: ReadOptions, operation: OperationContext) {
    super(operation.response);
    this.options = options;
    this.operation = operation;
    setTimestamp(operation);
  }

  /** `node` stands in for the stored content. A document for which a transform gives nothing is left out. */
  document(stored: StoredDocument, node?: XNode): void {
    const { categories, metadataFormat, transforms, versioning } = this.options;
    const { transaction } = this.operation;
    const { configuration } = transaction;
    const { facets } = categories;
    const content = categories.content
      ? applyTransforms(transforms, storedContent(stored, configuration, node), this.operation)
      : undefined;
    if (categories.content && !content) return;
    const version = versioning === "none" ? "" : `; versionId=${versionOf(stored)}`;
    const attach = (each: Content, names: readonly string[]): void => {
      const { type, format, pieces } = represent(each);
      const listed = names.map((name) => `category=${name}; `).join("");
      const disposition = `attachment; filename="${stored.uri.replaceAll('"', '\\"')}"; ${listed}format=${format}${version}`;
      this.write({ "Content-Type": type, "Content-Disposition": disposition }, ...pieces);
    };
    if (facets.length > 0) {
      const names = facets.length === ALL_FACETS.length ? ["metadata"] : facets.map(categoryOf);
      attach(metadataContent(stored.metadata, facets, metadataFormat, configuration), names);
    }
    if (content) attach(content, ["content"]);
  }
}
