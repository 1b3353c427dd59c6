// Bytes from outside, such as a response or a file, as a document.
import type { Format } from "../../formats/mimetypes.ts";
import { parseDocument } from "../../formats/parse.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { choose } from "../../model/options.ts";
import { withDefaults } from "./unquote-defaults.ts";

/** Those of xdmp:document-get. */
export const CONTENT_OPTIONS = ["format", "encoding", "repair", "default-namespace", "default-language"];

const FORMATS = { xml: "xml", json: "json", text: "text", binary: "binary" } as const;

export interface Content {
  readonly bytes: Uint8Array;
  readonly uri?: string;
  /** What its source says of it. Options override that. */
  readonly format: Format;
  readonly encoding?: string;
}

export function formatOption(options: ReadonlyMap<string, string>): Format | undefined {
  return choose(options, "format", FORMATS);
}

export function readContent(content: Content, options: ReadonlyMap<string, string>): XNode {
  const format = formatOption(options) ?? content.format;
  const chosen = options.get("encoding");
  const encoding = chosen === undefined || chosen === "auto" ? content.encoding : chosen;
  const repair = choose(options, "repair", { full: true, none: false });
  const document = parseDocument(content.bytes, format, { uri: content.uri, encoding, repair });
  if (format !== "xml") return document;
  return withDefaults(document, options.get("default-namespace") ?? "", options.get("default-language"));
}
