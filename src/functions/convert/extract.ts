// The text and metadata of the formats that are made of markup.
import { parseDocument } from "../../formats/parse.ts";
import { descendantElements } from "../../model/nodes/children.ts";
import { ELEMENT, TEXT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { parseHtml } from "./html.ts";
import { unzip, zipEntries } from "./zip.ts";

export interface Extract {
  /** The media type. */
  readonly type: string;
  readonly metadata?: readonly (readonly [name: string, value: string])[];
  /** Absent if the format has no text. */
  readonly paragraphs?: readonly string[];
}

/** What the elements of a format do to its text, by their local names. */
interface Layout {
  readonly blocks: RegExp;
  readonly spaces?: RegExp;
  readonly hidden?: RegExp;
}

const HTML: Layout = {
  blocks:
    /^(p|div|h\d|li|d[td]|tr|pre|blockquote|section|article|header|footer|nav|aside|(fig)?caption|address)$/,
  spaces: /^(br|t[dh])$/,
  hidden: /^(head|script|style|template)$/,
};
const OFFICE: Layout = {
  blocks: /^(p|h)$/,
  spaces: /^(tab|br|cr|s|line-break)$/,
  hidden: /^(instrText|delText|tracked-changes|Fallback|posOffset|align|tableStyleId|attrName)$/,
};

const OPEN_XML = "application/vnd.openxmlformats-officedocument";
const OPEN_XML_KINDS = [
  { type: `${OPEN_XML}.wordprocessingml.document`, parts: /^word\/(document|footnotes|endnotes)\.xml$/ },
  { type: `${OPEN_XML}.presentationml.presentation`, parts: /^ppt\/slides\/[^/]+\.xml$/ },
  { type: `${OPEN_XML}.spreadsheetml.sheet`, parts: /^xl\/worksheets\/[^/]+\.xml$/ },
];

export function extractHtml(text: string): Extract {
  const document = parseHtml(text);
  const titles = elementsIn(document, "head").flatMap((head) => elementsIn(head, "title"));
  const named = elementsIn(document, "meta").flatMap((meta) => {
    const [name, content] = ["name", "content"].map((local) => meta.attributeValue("", local));
    return name && content ? [[name, content] as const] : [];
  });
  const metadata = [...titles.map((title) => ["title", title.stringValue()] as const), ...named];
  return { type: "text/html", metadata, paragraphs: paragraphsOf(document, HTML) };
}

export function extractXml(text: string): Extract {
  return { type: "text/xml", paragraphs: paragraphsOf(parseDocument(text, "xml"), { blocks: /./ }) };
}

/** Nothing if the zip is neither Office Open XML nor OpenDocument. */
export function extractOffice(zip: Uint8Array): Extract | undefined {
  const read = (names: RegExp): XNode[] =>
    [...unzip(zip, ({ name }) => names.test(name))]
      .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }))
      .map(([uri, bytes]) => parseDocument(bytes, uri.endsWith(".xml") ? "xml" : "text", { uri }));
  const entries = zipEntries(zip);
  const stated = read(/^mimetype$/)
    .at(0)
    ?.stringValue();
  const kind = stated?.includes(".opendocument.")
    ? { type: stated, parts: /^content\.xml$/ }
    : OPEN_XML_KINDS.find(({ parts }) => entries.some(({ name }) => parts.test(name)));
  if (!kind) return undefined;
  const strings = read(/^xl\/sharedStrings\.xml$/).flatMap((part) => elementsIn(part, "si"));
  const paragraphs = read(kind.parts).flatMap((part) =>
    kind.type.endsWith("ml.sheet") ? rowsOf(part, strings) : paragraphsOf(part, OFFICE),
  );
  const metadata = read(/^(docProps\/core|meta)\.xml$/)
    .flatMap(descendantElements)
    .filter((element) => element.children().at(0)?.kind === TEXT && element.children().length === 1)
    .map((element) => [localOf(element.name), element.stringValue()] as const);
  return { type: kind.type, metadata, paragraphs };
}

function rowsOf(sheet: XNode, strings: readonly XNode[]): string[] {
  const valueOf = (cell: XNode): string => {
    const value = (elementsIn(cell, "v").at(0) ?? elementsIn(cell, "is").at(0))?.stringValue() ?? "";
    return cell.attributeValue("", "t") === "s" ? (strings.at(Number(value))?.stringValue() ?? "") : value;
  };
  return elementsIn(sheet, "row").map((row) => elementsIn(row, "c").map(valueOf).join(", "));
}

function elementsIn(top: XNode, local: string): XNode[] {
  return descendantElements(top).filter(({ name }) => localOf(name) === local);
}

function paragraphsOf(root: XNode, { blocks, spaces, hidden }: Layout): string[] {
  const paragraphs = [""];
  const add = (text: string): unknown => (paragraphs[paragraphs.length - 1] += text);
  const visit = (node: XNode): void => {
    if (node.kind === TEXT) add(node.stringValue());
    if (node.kind !== ELEMENT) return;
    const local = localOf(node.name);
    if (hidden?.test(local)) return;
    if (spaces?.test(local)) add(" ");
    if (blocks.test(local)) paragraphs.push("");
    node.children().forEach(visit);
    if (blocks.test(local)) paragraphs.push("");
  };
  root.children().forEach(visit);
  return paragraphs;
}
