import { type Metadata, NO_METADATA } from "../../../database/metadata.ts";
import type { StoredDocument } from "../../../database/stored-block.ts";
import { dispositionOf, type Part } from "../../../formats/multipart-reader.ts";
import { serializeNode } from "../../../formats/serialize/node.ts";
import { CoppiceError } from "../../../model/errors.ts";
import { REST_NAMESPACE } from "../../../model/namespaces.ts";
import { TreeBuilder } from "../../../model/nodes/builder.ts";
import { elementOf, type Outline } from "../../../model/nodes/outline.ts";
import type { Operation, OperationContext } from "../operation.ts";
import { type Body, entityOf, partsOf } from "./body.ts";
import { TYPES } from "./content.ts";
import { metadataOf } from "./metadata-fields.ts";
import { fieldsIn, parseStructured, storeMetadata, withDefaults } from "./metadata.ts";
import { existing } from "./read.ts";
import type { MetadataFormat, TransformCall, Versioning } from "./settings.ts";
import { asksRepair, generatedUri, storeContent } from "./store.ts";

const SMALL_BYTES = 32 * 1024;
const TABLE_BYTES = 1024 * 1024;

interface BulkWrite {
  readonly body: Body;
  readonly versioning: Versioning;
  readonly transform?: TransformCall;
  readonly summaryFormat: MetadataFormat;
}

interface Summary {
  readonly uri: string;
  readonly "mime-type"?: string;
  readonly category: readonly string[];
}

type Disposition = ReadonlyMap<string, string>;

/** All the documents are one commit. Answers with a list of them. */
export const writeDocuments: Operation<BulkWrite, void> = {
  updates: true,
  run(input, operation) {
    const writer = new BulkWriter(input, operation);
    for (const part of partsOf(input.body)) writer.add(part);
    const documents = writer.finish();
    const { response } = operation;
    response.setHeader("Content-Type", `${TYPES[input.summaryFormat]}; charset=utf-8`);
    response.write(input.summaryFormat === "json" ? JSON.stringify({ documents }) : summaryXml(documents));
  },
};

class BulkWriter {
  private readonly input: BulkWrite;
  private readonly operation: OperationContext;
  private readonly summaries: Summary[] = [];
  private readonly uris = new Set<string>();
  private builder = new TreeBuilder();
  private defaults: Metadata;
  /** One document's metadata, whose content may be the next part. */
  private own: { readonly uri: string; readonly metadata: Metadata } | undefined;

  constructor(input: BulkWrite, operation: OperationContext) {
    this.input = input;
    this.operation = operation;
    this.defaults = withDefaults(NO_METADATA, operation);
  }

  add(part: Part): void {
    const disposition = dispositionOf(part);
    const unsupported = ["extract", "temporal-document"].find((name) => disposition.has(name));
    if (unsupported)
      throw new CoppiceError(
        "REST-UNSUPPORTEDPARAM",
        `The parameter ${unsupported} of a part is not supported`,
      );
    const uri = disposition.get("filename");
    const isContent = (disposition.get("category") ?? "content") === "content";
    if (!isContent || uri !== this.own?.uri) this.storeOwnMetadata();
    if (isContent) return this.addContent(part, uri ?? this.generatedUri(disposition), disposition);
    const fields = fieldsIn(
      parseStructured(entityOf(part), uri === undefined ? "the default metadata" : `the metadata of ${uri}`),
    );
    const metadata = withDefaults(
      metadataOf(fields, this.operation.transaction.configuration),
      this.operation,
    );
    if (uri === undefined) this.defaults = metadata;
    else this.own = { uri, metadata };
  }

  finish(): readonly Summary[] {
    this.storeOwnMetadata();
    return this.summaries;
  }

  private addContent(part: Part, uri: string, disposition: Disposition): void {
    const { versioning, transform } = this.input;
    const metadata = this.own?.metadata ?? this.defaults;
    this.own = undefined;
    this.claim(uri);
    const write = {
      uri,
      versioning,
      transform,
      version: disposition.get("versionid"),
      repair: asksRepair(disposition.get("repair")),
      builder: transform ? undefined : this.builderFor(part),
    };
    const written = storeContent(entityOf(part), write, (old) => replacing(old, metadata), this.operation);
    if (written)
      this.summaries.push({ uri: written.uri, "mime-type": written.type, category: ["metadata", "content"] });
  }

  private storeOwnMetadata(): void {
    if (!this.own) return;
    const { uri, metadata } = this.own;
    this.own = undefined;
    this.claim(uri);
    const old = existing(uri, this.operation);
    storeMetadata(old, replacing(old, metadata), this.operation);
    this.summaries.push({ uri, category: ["metadata"] });
  }

  /** A table for each small document would take several times the document's size. */
  private builderFor({ bytes }: Part): TreeBuilder | undefined {
    if (bytes.length > SMALL_BYTES) return undefined;
    if (this.builder.byteCount + 16 * this.builder.table.rowCount > TABLE_BYTES)
      this.builder = new TreeBuilder();
    return this.builder;
  }

  private claim(uri: string): void {
    if (this.uris.has(uri))
      throw invalidPart(
        `${JSON.stringify(uri)} comes twice. A document's metadata goes just before its content`,
      );
    this.uris.add(uri);
  }

  private generatedUri(disposition: Disposition): string {
    const extension = disposition.get("extension");
    if (extension) return generatedUri(extension, disposition.get("directory"));
    throw invalidPart("The Content-Disposition of content must have a filename or an extension");
  }
}

/** Properties stay unless others are given. */
function replacing(old: StoredDocument | undefined, metadata: Metadata): Metadata {
  const properties = metadata.properties ?? old?.metadata.properties;
  return properties === metadata.properties ? metadata : { ...metadata, properties };
}

function summaryXml(documents: readonly Summary[]): string {
  const outlines = documents.map((summary): Outline => [
    "document",
    Object.entries<string | readonly string[]>({ ...summary }).flatMap(([name, value]) =>
      [value].flat().map((text): Outline => [name, text]),
    ),
  ]);
  return serializeNode(elementOf(["documents", outlines], REST_NAMESPACE, "rapi"));
}

function invalidPart(message: string): CoppiceError {
  return new CoppiceError("RESTAPI-INVALIDCONTENT", message);
}
