import { readFileSync } from "node:fs";
import path from "node:path";
import { decodeText } from "../../src/formats/encoding.ts";
import { parseDocument, parseXmlFragment } from "../../src/formats/parse.ts";
import { CoppiceError } from "../../src/model/errors.ts";
import { COMMENT, DOCUMENT, ELEMENT, NAMESPACE, TEXT } from "../../src/model/nodes/kinds.ts";
import { localOf, prefixText } from "../../src/model/nodes/names.ts";
import { XNode } from "../../src/model/nodes/node.ts";
import type { CaseResult } from "./suite.ts";

type Attributes = Record<string, string | undefined>;
type Verdict = Omit<CaseResult, "id">;

export function runXmlconf(directory: string): CaseResult[] {
  // The main catalog includes the others as external entities, which coppice never reads.
  const main = readFileSync(path.join(directory, "xmlconf.xml"), "utf8");
  const catalogs = [...main.matchAll(/<!ENTITY\s+\S+\s+SYSTEM\s+"([^"]+)"/g)].map(([, file]) => file);
  return catalogs.flatMap((catalog) => {
    const file = path.join(directory, catalog);
    const text = decodeText(readFileSync(file)).replace(/^<\?xml.*?\?>/, "");
    return casesIn(parseXmlFragment(text)).map((test) => {
      const reason = reasonToSkip(test);
      const verdict: Verdict = reason ? { outcome: "skipped", reason } : judge(test, path.dirname(file));
      return { id: test.ID as string, group: catalog, ...verdict };
    });
  });
}

function casesIn(node: XNode): Attributes[] {
  if (node.kind === ELEMENT && localOf(node.name) === "TEST") return [Object.fromEntries(attributesOf(node))];
  return node.children().flatMap(casesIn);
}

function reasonToSkip({ VERSION, RECOMMENDATION, EDITION, ENTITIES, NAMESPACE, TYPE }: Attributes) {
  if (VERSION === "1.1" || RECOMMENDATION?.endsWith("1.1")) return "XML 1.1";
  if (EDITION !== undefined && !EDITION.includes("5")) return "an edition of XML 1.0 before the fifth";
  if (ENTITIES !== undefined && ENTITIES !== "none") return "needs external entities";
  if (NAMESPACE === "no" && TYPE !== "not-wf") return "only for parsers without namespaces";
  return undefined;
}

function judge({ TYPE, URI, OUTPUT }: Attributes, folder: string): Verdict {
  const file = path.join(folder, URI as string);
  let document: XNode;
  try {
    document = parseDocument(readFileSync(file), "xml");
  } catch (error) {
    const mayFail = error instanceof CoppiceError && (TYPE === "not-wf" || TYPE === "error");
    return mayFail
      ? { outcome: "passed" }
      : { outcome: "failed", reason: "rejected", details: `${file}\n${error}` };
  }
  if (TYPE === "not-wf") return { outcome: "failed", reason: "accepted", details: file };
  if (OUTPUT === undefined || TYPE === "error") return { outcome: "passed" };

  // The data model has no place for a DTD, so its notations and instructions are left out of the comparison.
  const expected = readFileSync(path.join(folder, OUTPUT), "utf8").replace(/^[^]*<!DOCTYPE [^]*?\]>\n/, "");
  const actual = canonical(document);
  if (actual === expected) return { outcome: "passed" };
  return { outcome: "failed", reason: "wrong output", details: `${file}\n${expected}\n${actual}` };
}

/** James Clark's canonical XML. */
function canonical(node: XNode): string {
  if (node.kind === DOCUMENT) return node.children().map(canonical).join("");
  if (node.kind === TEXT) return escape(node.stringValue());
  if (node.kind === COMMENT) return "";
  if (node.kind !== ELEMENT) return `<?${localOf(node.name)} ${node.stringValue()}?>`;
  const attributes = attributesOf(node)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => ` ${name}="${escape(value)}"`);
  return `<${nameOf(node)}${attributes.join("")}>${node.children().map(canonical).join("")}</${nameOf(node)}>`;
}

function attributesOf({ table, row }: XNode): [string, string][] {
  return Array.from({ length: table.firstChild(row) - row - 1 }, (_, index) => {
    const node = new XNode(table, row + 1 + index);
    return [nameOf(node), node.stringValue()];
  });
}

function nameOf({ table, row, kind, name }: XNode): string {
  return [kind === NAMESPACE ? "xmlns" : prefixText(table.prefix(row)), localOf(name)]
    .filter(Boolean)
    .join(":");
}

function escape(text: string): string {
  const named: Attributes = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  return text.replace(/[&<>"\t\n\r]/g, (character) => named[character] ?? `&#${character.charCodeAt(0)};`);
}
