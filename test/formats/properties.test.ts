import fc from "fast-check";
import { expect, test } from "vitest";
import { parseDocument } from "../../src/formats/parse.ts";
import { serializeNode } from "../../src/formats/serialize/node.ts";
import { serialize } from "../../src/formats/serialize/serialize.ts";
import { ElementSplitter, elementTest } from "../../src/formats/split/elements.ts";
import { LineSplitter } from "../../src/formats/split/lines.ts";
import type { Splitter } from "../../src/formats/split/splitter.ts";
import { CoppiceError } from "../../src/model/errors.ts";
import { TreeBuilder } from "../../src/model/nodes/builder.ts";
import { ATTRIBUTE, COMMENT, DOCUMENT, ELEMENT, NAMESPACE } from "../../src/model/nodes/kinds.ts";
import { localOf, nameId, prefixId } from "../../src/model/nodes/names.ts";
import { XNode } from "../../src/model/nodes/node.ts";

const SETTINGS = { seed: 20270102, numRuns: 150 };

interface Element {
  name: readonly [prefix: string, uri: string, local: string];
  attributes: Record<string, string>;
  children: (Element | string | { comment: string })[];
}

const text = fc.string({ unit: fc.constantFrom(..."a <>&\"']\t\n\r-å木🌲\u0085\u2028"), maxLength: 8 });
const { element } = fc.letrec<{ element: Element }>((tie) => ({
  element: fc.record({
    name: fc
      .tuple(fc.constantFrom("", "p"), fc.constantFrom("u", "v&"), fc.constantFrom("a", "r", "å"))
      .chain((name) => fc.constantFrom(name, ["", "", name[2]] as const)),
    attributes: fc.dictionary(fc.constantFrom("x", "xx", "q:x"), text),
    children: fc.array(
      fc.oneof({ maxDepth: 5 }, text, tie("element"), fc.record({ comment: fc.constantFrom("", "<r>") })),
      { maxLength: 4 },
    ),
  }),
}));

/** Builds no namespace rows, so the serializer must declare everything. */
function build(root: Element): XNode {
  const builder = new TreeBuilder();
  const add = ({ name: [prefix, uri, local], attributes, children }: Element): void => {
    builder.open(ELEMENT, nameId(uri, local), prefixId(prefix));
    for (const [name, value] of Object.entries(attributes)) {
      if (name === "q:x") builder.leaf(ATTRIBUTE, nameId("w", "x"), value, prefixId("q"));
      else builder.leaf(ATTRIBUTE, nameId("", name), value);
    }
    for (const child of children) {
      if (typeof child === "string") builder.text(child);
      else if ("comment" in child) builder.leaf(COMMENT, 0, child.comment);
      else add(child);
    }
    builder.close();
  };
  builder.open(DOCUMENT);
  add(root);
  return new XNode(builder.table, builder.close());
}

function rowsOf({ table }: XNode): unknown[] {
  const rows = Array.from({ length: table.rowCount }, (_, row) => row).filter(
    (row) => table.kind(row) !== NAMESPACE,
  );
  return rows.map((row) => [
    table.tags[row],
    table.prefix(row),
    table.value(row),
    rows.indexOf(table.parent(row)),
  ]);
}

function split(splitter: Splitter, bytes: Buffer, chunkSize: number): string[] {
  const records: string[] = [];
  for (let at = 0; at < bytes.length + chunkSize; at += chunkSize) {
    const chunk = bytes.subarray(at, at + chunkSize);
    for (const record of splitter.push(chunk, at >= bytes.length))
      records.push(Buffer.from(record.bytes).toString());
  }
  return records;
}

function recordsIn(node: XNode): string[] {
  return node.kind === ELEMENT && localOf(node.name) === "r"
    ? [serializeNode(node)]
    : node.children().flatMap(recordsIn);
}

function resultOrError(run: () => unknown): unknown {
  try {
    return run();
  } catch (error) {
    if (!(error instanceof CoppiceError)) throw error;
    return [error.code, error.location?.line, error.location?.column];
  }
}

test("a tree is the same after it is serialized and parsed", () => {
  const cdata = { encoding: "US-ASCII", cdataSectionElements: [nameId("", "a")] };
  const property = fc.property(element, (root) => {
    const document = build(root);
    const plain = serializeNode(document);
    const written = [plain, serialize([document]), utf16(plain)];
    if (!plain.includes("å")) written.push(serialize([document], cdata));
    for (const xml of written) expect(rowsOf(parseDocument(xml, "xml"))).toEqual(rowsOf(document));
  });
  fc.assert(property, SETTINGS);
});

test("JSON is the same after it is parsed and serialized", () => {
  const property = fc.property(
    fc.json({ stringUnit: "binary" }).map((value) => `[${value}]`),
    fc.nat(3),
    (json, indent) => {
      const document = parseDocument(JSON.stringify(JSON.parse(json), undefined, indent), "json");
      expect(serializeNode(document)).toBe(json);
      expect(JSON.stringify(JSON.parse(serialize([document], { method: "json", indent: true })))).toBe(json);
    },
  );
  fc.assert(property, SETTINGS);
});

// The splitter holds back the first kilobyte, so the padding makes the rest arrive in pieces.
const PROLOG = `<?xml version="1.0"?>${" ".repeat(1000)}<!DOCTYPE t [<!ENTITY e "<r>></r>"><!ATTLIST r d CDATA "1">]>\r\n`;

test("splitting in chunks of any size gives the records, or the error, that parsing the whole gives", () => {
  const damage = fc.option(fc.tuple(fc.nat(), fc.constantFrom("", "<", "&", ">", '"')), { freq: 2 });
  const property = fc.property(
    element,
    damage,
    fc.integer({ min: 1, max: 40 }),
    fc.boolean(),
    (root, change, size, wide) => {
      const body = [...`<t xmlns:z="z">&e;${serializeNode(build(root))}</t><!-- > -->\n`];
      if (change) body[change[0] % body.length] = change[1];
      const bytes = (wide ? utf16 : Buffer.from)(PROLOG + body.join(""));
      expect(resultOrError(() => split(new ElementSplitter(elementTest("r"), {}), bytes, size))).toEqual(
        resultOrError(() => recordsIn(parseDocument(bytes, "xml"))),
      );
    },
  );
  fc.assert(property, { ...SETTINGS, numRuns: 300 });
});

test("splitting lines in chunks of any size gives those that are not blank", () => {
  const lines = fc.array(fc.constantFrom("", " \r", "1\r2", '"å"', `"${"木".repeat(400)}"`));
  const property = fc.property(lines, fc.integer({ min: 1, max: 500 }), (all, size) => {
    expect(split(new LineSplitter({}), utf16(all.join("\n")), size)).toEqual(
      all.flatMap((line) => line.split("\r")).filter((line) => line.trim()),
    );
  });
  fc.assert(property, SETTINGS);
});

function utf16(xml: string): Buffer {
  return Buffer.from(`\ufeff${xml}`, "utf16le");
}
