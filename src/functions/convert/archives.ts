import type { Zippable } from "fflate";
import { MAX_DOCUMENT_BYTES } from "../../formats/limits.ts";
import { mimetypeOf } from "../../formats/mimetypes.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item, type Sequence } from "../../model/item.ts";
import { JsonArray, JsonObject, membersOf } from "../../model/marklogic-values.ts";
import { binaryNode } from "../../model/nodes/build.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { quote } from "../../model/types/describe.ts";
import { builtin } from "../../xquery/builtin.ts";
import { partsOf } from "../http/headers.ts";
import { CONTENT_OPTIONS, type Content, readContent } from "../xdmp/content.ts";
import { configuredMimetypes } from "../xdmp/databases.ts";
import { readKnownOptions } from "../xdmp/options.ts";
import { fflate, unpacking, unzip, zipEntries } from "./zip.ts";

const NAMESPACE = "xdmp:zip";

export const archiveFunctions = [
  builtin({
    signature: "xdmp:zip-create($manifest as item()*, $nodes as node()*) as binary()",
    effects: ["non-deterministic"],
    doc: "Zips the nodes, under the paths of the manifest's parts: part elements, or objects with a path.",
    run: (_, manifest: Sequence, nodes: readonly XNode[]) =>
      binaryNode(zipOf(manifest.flatMap(partsIn), nodes)),
  }),
  builtin({
    signature: "xdmp:zip-manifest($zip as binary()) as element()",
    javascript: false,
    effects: ["non-deterministic"],
    doc: "Lists the files of a zip as part elements, with their uncompressed-size and compressed-size.",
    run: (_, zip: XNode) => manifestElement(zip),
  }),
  builtin({
    signature: "xdmp:zip-manifest($zip as binary()) as json:array",
    javascript: "only",
    effects: ["non-deterministic"],
    doc: "Lists the files of a zip as objects, with their path, uncompressedSize and compressedSize.",
    run: (_, zip: XNode) => manifestArray(zip),
  }),
  builtin({
    signature: "xdmp:zip-get($zip as binary(), $path as xs:string, $options as item()?) as node()+",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Returns one file of a zip as a document, with the options of xdmp:document-get.",
    run(context, zip: XNode, path: string, options?: Item) {
      const bytes = unzip(nodeBytes(zip), ({ name }) => name === path).get(path);
      if (!bytes) throw new CoppiceError("XDMP-NOTFOUND", `The zip has no file ${quote(path)}`);
      return [
        documentOf(
          { bytes, uri: path, format: mimetypeOf(path, configuredMimetypes(context)).format },
          options,
        ),
      ];
    },
  }),
  builtin({
    signature: "xdmp:gzip($node as node()) as binary()",
    effects: ["non-deterministic"],
    doc: "Compresses a node's bytes with gzip.",
    run: (_, node: XNode) => binaryNode(process.getBuiltinModule("node:zlib").gzipSync(nodeBytes(node))),
  }),
  builtin({
    signature: "xdmp:gunzip($gzip as binary(), $options as item()?) as node()+",
    effects: ["non-deterministic"],
    doc: "Returns what gzip compressed as a document, with the options of xdmp:document-get. By default it is binary.",
    run(_, gzip: XNode, options?: Item) {
      const { gunzipSync } = process.getBuiltinModule("node:zlib");
      const bytes = unpacking("gzip", () =>
        gunzipSync(nodeBytes(gzip), { maxOutputLength: MAX_DOCUMENT_BYTES }),
      );
      return [documentOf({ bytes, format: "binary" }, options)];
    },
  }),
];

interface Part {
  readonly path: string;
  readonly modified: string | undefined;
}

function partsIn(manifest: Item): Part[] {
  if (!isNode(manifest)) {
    return membersOf(manifest).map((part) => {
      const [path, modified] = ["path", "lastModified"].map((key) => partsOf(part, key).map(stringOf).at(0));
      return { path: path ?? "", modified };
    });
  }
  const parts = [manifest, ...partsOf(manifest, "parts")].flatMap((holder) =>
    partsOf(holder, "part"),
  ) as XNode[];
  return parts.map((part) => ({
    path: part.stringValue().trim(),
    modified: part.attributeValue("", "last-modified"),
  }));
}

function zipOf(parts: readonly Part[], nodes: readonly XNode[]): Uint8Array {
  if (parts.length !== nodes.length)
    throw new CoppiceError(
      "XDMP-ARG",
      `The manifest has ${parts.length} parts, but there are ${nodes.length} nodes`,
    );
  const files = Object.create(null) as Zippable;
  for (const [index, { path, modified }] of parts.entries()) {
    if (path === "" || path in files)
      throw new CoppiceError("XDMP-ARG", `Part ${index + 1} of the manifest needs a path of its own`);
    const mtime = modified === undefined ? new Date() : new Date(modified);
    if (!(mtime.getFullYear() >= 1980 && mtime.getFullYear() <= 2099))
      throw new CoppiceError("XDMP-ARG", `The time of ${quote(path)} must be a dateTime from 1980 to 2099`);
    // EPUB wants this part stored as it is.
    files[path] = [nodeBytes(nodes[index]), { mtime, level: index === 0 && path === "mimetype" ? 0 : 6 }];
  }
  return fflate().zipSync(files);
}

function manifestElement(zip: XNode): XNode {
  const parts = zipEntries(nodeBytes(zip)).map(({ name, size, originalSize }): Outline => [
    "part",
    name,
    { "uncompressed-size": originalSize, "compressed-size": size },
  ]);
  return elementOf(["parts", parts], NAMESPACE);
}

function manifestArray(zip: XNode): JsonArray {
  return JsonArray.of(
    zipEntries(nodeBytes(zip)).map(({ name, size, originalSize }) =>
      JsonObject.of({ path: name, uncompressedSize: originalSize, compressedSize: size }),
    ),
  );
}

function documentOf(content: Content, options: Item | undefined): XNode {
  return readContent(content, readKnownOptions(options, CONTENT_OPTIONS));
}
