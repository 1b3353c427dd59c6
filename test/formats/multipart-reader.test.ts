import fc from "fast-check";
import { expect, test } from "vitest";
import { dispositionOf, readParts } from "../../src/formats/multipart-reader.ts";

const read = (...chunks: (string | Buffer)[]) => [
  ...readParts(
    chunks.map((chunk) => Buffer.from(chunk)),
    "B",
  ),
];

test.each([
  ["CRLF", "--B\r\nA: 1\r\n\r\none\r\n--B\r\n\r\ntwo\r\n--B--\r\n", ["one", "two"]],
  ["LF, which keeps a last CR", "--B\nA: 1\n\none\r\n--B--", ["one\r"]],
  ["a preamble and an epilogue", "before\r\n--B\r\n\r\none\r\n--B--\r\nafter", ["one"]],
  ["an empty part", "--B\r\nA: 1\r\n\r\n\r\n--B\r\nA: 1\r\n\r\n--B--", ["", ""]],
  ["a line that starts with the boundary", "--B\r\n\r\na\r\n--Bc\r\n--B--", ["a\r\n--Bc"]],
  ["base64", "--B\r\nContent-Transfer-Encoding: BASE64\r\n\r\nb25l\r\n--B--", ["one"]],
  ["no part", "--B--", []],
])("reads %s", (_, body, contents) => {
  expect(read(body).map(({ bytes }) => bytes.toString())).toEqual(contents);
});

test.each(["", "text", "--B\r\n\r\none", "--B\r\n\r\none\r\n--B\r\n"])("refuses the cut body %j", (body) => {
  expect(() => read(body)).toThrow(/ends before its last boundary/);
});

test("gives the same parts wherever the chunks end", () => {
  const content = fc.array(fc.constantFrom("\r", "\n", "-", "--Bx", "雪")).map((pieces) => pieces.join(""));
  const property = fc.property(fc.array(content), fc.integer({ min: 1, max: 9 }), (contents, size) => {
    const body = Buffer.from(`${contents.map((each) => `--B\r\nA: é\r\n\r\n${each}\r\n`).join("")}--B--`);
    const chunks = Array.from({ length: Math.ceil(body.length / size) }, (_, index) =>
      body.subarray(index * size, (index + 1) * size),
    );
    expect(read(...chunks).map(({ headers, bytes }) => [headers.get("a"), bytes.toString()])).toEqual(
      contents.map((each) => ["é", each]),
    );
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['attachment; filename="/雪; a.xml"; category=content', { filename: "/雪; a.xml", category: "content" }],
  ["inline;extension=xml;directory=/a/b/", { extension: "xml", directory: "/a/b/" }],
  ["attachment; filename*=UTF-8''%2F%C3%B3+%2B; versionId=7", { filename: "/ó +", versionid: "7" }],
  ['attachment; filename="c:\\a\\"b"', { filename: 'c:\\a"b' }],
])("reads the disposition %s", (header, parameters) => {
  const [part] = read(`--B\r\nContent-Disposition: ${header}\r\n\r\n\r\n--B--`);
  expect(Object.fromEntries(dispositionOf(part))).toEqual(parameters);
});
