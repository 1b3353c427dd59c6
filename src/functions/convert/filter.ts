// xdmp:document-filter: the text and metadata of a file, as XHTML.
import { decodeText } from "../../formats/encoding.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { Item } from "../../model/item.ts";
import { XHTML_NAMESPACE } from "../../model/namespaces.ts";
import { buildDocumentNode } from "../../model/nodes/build.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { appendOutline, type Outline } from "../../model/nodes/outline.ts";
import { builtin } from "../../xquery/builtin.ts";
import { readOptions } from "../xdmp/options.ts";
import { type Extract, extractHtml, extractOffice, extractXml } from "./extract.ts";
import { xmlText } from "./html.ts";

const SIGNATURE_BYTES = 1024;

const image = (type: string) => (): Extract => ({ type: `image/${type}` });
const refused = (format: string) => (): never => {
  throw new CoppiceError(
    "XDMP-UNSUPPORTEDFORMAT",
    `xdmp:document-filter cannot read ${format}. It reads Office Open XML, OpenDocument, HTML, XML and text`,
  );
};

/** Each format, by how its files start in Latin-1. */
const FORMATS: readonly (readonly [start: RegExp | string, extract: (bytes: Uint8Array) => Extract])[] = [
  ["PK\x03\x04", (bytes) => extractOffice(bytes) ?? refused("this kind of zip")()],
  ["\x89PNG", image("png")],
  ["\xff\xd8\xff", image("jpeg")],
  [/^GIF8[79]a/, image("gif")],
  ["%PDF-", refused("PDF")],
  ["{\\rtf", refused("RTF")],
  ["\xd0\xcf\x11\xe0", refused("the binary formats of Microsoft Office")],
  [/^(?!\xff\xfe|\xfe\xff)[^\0]*\0/, refused("this binary format")],
];

export const filterFunctions = [
  builtin({
    signature: "xdmp:document-filter($document as node(), $options as item()?) as node()",
    optional: 1,
    effects: ["non-deterministic"],
    doc: "Returns the text and metadata of Office Open XML, OpenDocument, HTML, XML or text as XHTML, and the type of a PNG, JPEG or GIF image. Other formats, such as PDF, are an error.",
    run(_, node: XNode, options?: Item) {
      // The others are about formats that are refused.
      const unknown = [...readOptions(options).keys()].find((name) => !/^(pdf\w+|emailmode)$/.test(name));
      if (unknown)
        throw new CoppiceError(
          "XDMP-INVOPTNAM",
          `xdmp:document-filter does not support the option "${unknown}"`,
        );
      const bytes = nodeBytes(node);
      const head = bytes.toString("latin1", 0, SIGNATURE_BYTES);
      const format = FORMATS.find(([start]) =>
        typeof start === "string" ? head.startsWith(start) : start.test(head),
      );
      return xhtmlOf((format?.[1] ?? extractText)(bytes), bytes.length);
    },
  }),
];

function extractText(bytes: Uint8Array): Extract {
  const text = decodeText(bytes, {});
  if (/<(?:!doctype html|html|body)\b/i.test(text.slice(0, SIGNATURE_BYTES))) return extractHtml(text);
  return /^\s*<[?!\p{L}]/u.test(text)
    ? extractXml(text)
    : { type: "text/plain", paragraphs: text.split(/\n\s*\n/) };
}

function xhtmlOf({ type, metadata = [], paragraphs }: Extract, size: number): XNode {
  const capabilities = paragraphs ? "text" : "none";
  const all = [
    ["content-type", type],
    ["filter-capabilities", capabilities],
    ...metadata,
    ["size", String(size)],
  ];
  const head = all.map(([name, content]): Outline =>
    name === "title" ? [name, content] : ["meta", [], { name, content }],
  );
  const texts = paragraphs?.map((text) => xmlText(text).trim()).filter(Boolean);
  const body: Outline[] = texts ? [["body", texts.map((text) => ["p", text])]] : [];
  return buildDocumentNode((builder) =>
    appendOutline(builder, ["html", [["head", head], ...body]], XHTML_NAMESPACE),
  );
}
