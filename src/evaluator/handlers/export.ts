// Writes the documents of one snapshot as files, with the list by which `load` reads them back.
import { appendFileSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Metadata } from "../../database/metadata.ts";
import { type Directory, directoryOf } from "../../database/security/directory.ts";
import type { StoredDocument } from "../../database/stored-block.ts";
import { extensionOf } from "../../formats/mimetypes.ts";
import { parseXmlFragment } from "../../formats/parse.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import { checkWellFormed } from "../../formats/xml/well-formed.ts";
import { EXPORT_LIST } from "../../host/load/batch.ts";
import {
  EXPORT_VERSION,
  type ExportedFormat,
  type ExportedMetadata,
  type ExportLine,
  type ExportReport,
} from "../../host/load/export-format.ts";
import { failureOf } from "../../host/load/report.ts";
import type { Outcome } from "../../host/requests.ts";
import { EVERYTHING } from "../../index/query.ts";
import { CoppiceError } from "../../model/errors.ts";
import { ELEMENT, TEXT } from "../../model/nodes/kinds.ts";
import type { XNode } from "../../model/nodes/node.ts";
import type { RequestContext } from "../context.ts";
import { formatOf } from "../../formats/node-format.ts";

/** For the documents whose URI is no safe path. */
const NUMBERED = "coppice-export";
const NUMBERED_PER_FOLDER = 1000;
const LINES_PER_WRITE = 1000;
const MAX_PATH_BYTES = 700;
/** A name that every file system takes as it is: not hidden, and on Windows no device. */
const SAFE_NAME = /^(?![. ]|(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))[^\p{C}<>:"\\|?*]+(?<![. ])$/iu;
/** The path is taken by another document, or this file system refuses it. */
const CLASHES = ["EEXIST", "ENOTDIR", "EISDIR", "ENAMETOOLONG", "EINVAL", "EILSEQ"];
const BYTE_ORDER_MARK = Buffer.from("\uFEFF");

export function handle(folder: string, context: RequestContext): Outcome<"export"> {
  const snapshot = context.snapshot();
  // In an empty folder, no link can lead a write elsewhere.
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (readdirSync(folder).length > 0) throw new CoppiceError("COPPICE-EXPORT", `${folder} is not empty`);
  const exporter = new Exporter(folder, directoryOf(snapshot.configuration));
  for (const document of snapshot.search(EVERYTHING).documents()) exporter.add(document);
  return { result: exporter.finish() };
}

class Exporter {
  private readonly report: ExportReport = { documents: 0, bytes: 0, failures: [] };
  private readonly folder: string;
  private readonly directory: Directory;
  private readonly lines: ExportLine[] = [{ version: EXPORT_VERSION }];
  private numbered = 0;
  private lastParent = "";

  constructor(folder: string, directory: Directory) {
    this.folder = folder;
    this.directory = directory;
    this.flush();
  }

  add(document: StoredDocument): void {
    const { uri, metadata } = document;
    try {
      const { format, bytes } = fileContent(document.node());
      const file = this.writeAtUri(uri, bytes) ?? this.writeNumbered(uri, bytes);
      this.report.documents++;
      this.report.bytes += bytes.length;
      const line = { uri, file, format, bytes: bytes.length, ...exported(metadata, this.directory) };
      if (this.lines.push(line) >= LINES_PER_WRITE) this.flush();
    } catch (error) {
      if (!(error instanceof CoppiceError) || error.code === "COPPICE-CORRUPT") throw error;
      this.report.failures.push(failureOf(error, this.folder, uri));
    }
  }

  finish(): ExportReport {
    this.lines.push({ documents: this.report.documents });
    this.flush();
    return this.report;
  }

  private writeAtUri(uri: string, bytes: Uint8Array): string | undefined {
    const [before, ...names] = uri.split("/");
    const isSafe =
      before === "" &&
      names.every((name) => SAFE_NAME.test(name)) &&
      Buffer.byteLength(uri) <= MAX_PATH_BYTES;
    if (
      !isSafe ||
      names[0].toLowerCase() === NUMBERED ||
      names.some((name) => name.toLowerCase() === EXPORT_LIST)
    )
      return undefined;
    try {
      return this.write(names.join("/"), bytes);
    } catch (error) {
      if (CLASHES.includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
      throw error;
    }
  }

  private writeNumbered(uri: string, bytes: Uint8Array): string {
    const extension = /^[a-z\d]{1,8}$/.test(extensionOf(uri)) ? `.${extensionOf(uri)}` : "";
    const number = ++this.numbered;
    return this.write(`${NUMBERED}/${Math.floor(number / NUMBERED_PER_FOLDER)}/${number}${extension}`, bytes);
  }

  private write(file: string, bytes: Uint8Array): string {
    const path = join(this.folder, file);
    if (dirname(path) !== this.lastParent) mkdirSync(dirname(path), { recursive: true });
    this.lastParent = dirname(path);
    writeFileSync(path, bytes, { flag: "wx" });
    return file;
  }

  private flush(): void {
    const text = this.lines.splice(0).map((line) => `${JSON.stringify(line)}\n`);
    appendFileSync(join(this.folder, EXPORT_LIST), text.join(""));
  }
}

/** Raises an error for XML that could not be read back: a program can build it with characters that XML forbids. */
function fileContent(node: XNode): { format: ExportedFormat; bytes: Uint8Array } {
  const format = formatOf(node);
  const bytes = nodeBytes(node);
  // A reader drops the first mark.
  if (format === "text" && bytes.subarray(0, BYTE_ORDER_MARK.length).equals(BYTE_ORDER_MARK))
    return { format, bytes: Buffer.concat([BYTE_ORDER_MARK, bytes]) };
  if (format !== "xml") return { format, bytes };
  const roots = node.children().filter(({ kind }) => kind === ELEMENT || kind === TEXT);
  if (roots.length === 1 && roots[0].kind === ELEMENT) {
    checkWellFormed(bytes);
    return { format, bytes };
  }
  parseXmlFragment(bytes.toString());
  return { format: "xml-fragment", bytes };
}

function exported(
  { collections, permissions, quality, values, properties }: Metadata,
  directory: Directory,
): ExportedMetadata {
  const named = permissions.map(({ role, capability }) => {
    const name = directory.roleName(role);
    return name === undefined ? { roleId: role, capability } : { role: name, capability };
  });
  const unlessEmpty = <Member>(list: readonly Member[]): readonly Member[] | undefined =>
    list.length > 0 ? list : undefined;
  return {
    collections: unlessEmpty(collections),
    permissions: unlessEmpty(named),
    quality: quality || undefined,
    values: unlessEmpty(values),
    properties,
  };
}
