// An archive of mlcp is a zip file in which each document, named by its URI, follows an entry URI.metadata.
import { buffer } from "node:stream/consumers";
import { type Entry, openPromise, type ZipFile } from "yauzl";
import type { Metadata } from "../../database/metadata.ts";
import { propertyElements } from "../../database/properties.ts";
import { checkDocumentSize } from "../../formats/limits.ts";
import type { Format } from "../../formats/mimetypes.ts";
import { parseDocument } from "../../formats/parse.ts";
import { CoppiceError } from "../../model/errors.ts";
import { PROPERTY_NAMESPACE } from "../../model/namespaces.ts";
import { childElements } from "../../model/nodes/children.ts";
import { localOf, namespaceOf } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { type Described, withPrefix } from "./batch.ts";
import { importedMetadata } from "./export-format.ts";
import type { UnpackOptions } from "./pieces.ts";
import { failureOf, unpackError } from "./report.ts";

const METADATA = ".metadata";
/** Properties that have no document. */
const NAKED = ".naked";
const ROOT = "com.marklogic.contentpump.DocumentMetadata";

/** URIs are no file names, and the zip reader would refuse most of them. */
const openRaw = (file: string): Promise<ZipFile> => openPromise(file, { decodeStrings: false });
const nameOf = ({ fileName }: Entry): string => (fileName as unknown as Buffer).toString();

async function bytesOf(zip: ZipFile, entry: Entry): Promise<Buffer> {
  checkDocumentSize(entry.uncompressedSize);
  return buffer(await zip.openReadStreamPromise(entry));
}

export async function isMlcpArchive(file: string): Promise<boolean> {
  const zip = await openRaw(file);
  try {
    for await (const entry of zip.eachEntry()) {
      const describes = [METADATA, NAKED].some((ending) => nameOf(entry).endsWith(ending));
      return describes && (await bytesOf(zip, entry)).subarray(0, 200).includes(`<${ROOT}`);
    }
    return false;
  } finally {
    zip.close();
  }
}

export async function* readMlcpArchive(
  archive: string,
  options: UnpackOptions,
  onProgress: (read: number) => void,
): AsyncGenerator<Described> {
  const zip = await openRaw(archive);
  // As in mlcp, the archive's name says what format its documents have.
  const format = /-(XML|JSON|TEXT|BINARY)\.zip$/.exec(archive)?.[1].toLowerCase() as Format | undefined;
  let described: Entry | undefined;
  for await (const entry of zip.eachEntry()) {
    onProgress(zip.entriesRead / zip.entryCount);
    const name = nameOf(entry);
    const file = `${archive}/${name.replace(/^\//, "")}`;
    const description = described && nameOf(described) === name + METADATA ? described : undefined;
    described = !description && name.endsWith(METADATA) ? entry : undefined;
    if (described) continue;
    try {
      if (name.endsWith(`/${NAKED}`) && isBareDirectory(readMetadata(await bytesOf(zip, entry)))) continue;
      if (!description) throw undescribed(name);
      const metadata = readMetadata(await bytesOf(zip, description));
      const bytes = await bytesOf(zip, entry);
      yield {
        kind: "described",
        file,
        uri: withPrefix(options.uriFolder, name),
        format,
        metadata,
        bytes,
        size: bytes.length,
      };
    } catch (error) {
      options.onFailure(failureOf(error instanceof CoppiceError ? error : unpackError(error), file));
    }
  }
}

/** MarkLogic can keep a record of each directory, which here needs none. */
function isBareDirectory({ properties }: Metadata): boolean {
  return propertyElements(properties).every(({ name }) => namespaceOf(name) === PROPERTY_NAMESPACE);
}

function undescribed(name: string): CoppiceError {
  return name.endsWith(NAKED)
    ? new CoppiceError(
        "COPPICE-UNSUPPORTED",
        `${name.slice(0, -NAKED.length)} has properties and no document, which coppice cannot store`,
      )
    : new CoppiceError("COPPICE-METADATA", `The archive has no entry ${name}${METADATA} before the document`);
}

/** It is a Java object, as XStream writes it. */
function readMetadata(bytes: Buffer): Metadata {
  const [root] = childElements(parseDocument(bytes, "xml"));
  const members = (name: string): XNode[] => fieldsOf(root, name).flatMap(childElements);
  return importedMetadata({
    collections: members("collectionsList").map((collection) => collection.stringValue()),
    permissions: members("permissionsList").map((permission) => ({
      role: textOf(permission, "role"),
      roleId: textOf(permission, "roleId"),
      capability: fieldsOf(permission, "capability")
        .map((capability) => textOf(capability, "name"))
        .join(),
    })),
    quality: Number(textOf(root, "quality") ?? 0),
    values: members("meta").map(
      (entry) => childElements(entry).map((text) => text.stringValue()) as [string, string],
    ),
    properties: textOf(root, "properties"),
  });
}

function textOf(parent: XNode, name: string): string | undefined {
  return fieldsOf(parent, name).at(0)?.stringValue();
}

/** An object that was written before is only referred to, by a relative path. */
function fieldsOf(parent: XNode, name: string): XNode[] {
  const named = (node: XNode, local: string): XNode[] =>
    childElements(node).filter((child) => localOf(child.name) === local);
  const follow = (node: XNode | undefined, step: string): XNode | undefined => {
    const [, local, position = 1] = /^(.*?)(?:\[(\d+)\])?$/s.exec(step) ?? [];
    return step === ".." ? node?.parent() : node && named(node, local).at(Number(position) - 1);
  };
  return named(parent, name).flatMap((field) => {
    const path = field.attributeValue("", "reference");
    return path === undefined ? field : (path.split("/").reduce(follow, field) ?? []);
  });
}
