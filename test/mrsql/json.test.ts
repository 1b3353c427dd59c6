import fc from "fast-check";
import { expect, test } from "vitest";
import { MessageSplitter } from "../../src/mrsql/drivers/postgres-messages.ts";
import { exactJson } from "../../src/mrsql/exact-json.ts";
import { createJsonWriter } from "../../src/mrsql/script/json-writer.ts";
import { createWireReader } from "../../src/mrsql/script/wire-reader.ts";

const SETTINGS = { seed: 1, numRuns: 500 };
const text = fc.oneof(fc.string(), fc.string({ unit: "binary" }));
const money = fc.integer({ min: -(2 ** 32), max: 2 ** 32 }).map((cents) => cents / 100);

test("the writer agrees with JSON.stringify", () => {
  const values = [
    text,
    money,
    fc.integer(),
    fc.double(),
    fc.date(),
    fc.constantFrom(null, undefined, true, "\ud800", () => {}),
  ];
  const anything = fc.anything({
    key: text,
    values,
    withBoxedValues: true,
    withNullPrototype: true,
    withMap: true,
    withSparseArray: true,
  });
  const agrees = (value: unknown) => {
    const writer = createJsonWriter(exactJson);
    writer.value([value]);
    expect(Buffer.from(writer.bytes()).toString()).toBe(JSON.stringify([value]));
  };
  fc.assert(fc.property(anything, agrees), SETTINGS);
});

test("large integers keep their digits, and stay apart from strings and fractions", () => {
  const large = fc
    .bigInt({ min: 2n ** 53n, max: 10n ** 30n })
    .chain((n) => fc.constantFrom<unknown>(n, -n, `"${n}`));
  const value = fc.array(
    fc.oneof(large, text, fc.maxSafeInteger(), fc.double({ min: 1e-9, max: 1, noNaN: true })),
  );
  fc.assert(
    fc.property(value, (given) => void expect(exactJson.parse(exactJson.stringify(given))).toEqual(given)),
    SETTINGS,
  );
});

function dataRow(cells: readonly string[]): Buffer {
  const int32 = (value: number) => Buffer.from(Int32Array.of(value).buffer).reverse();
  const body = Buffer.concat(cells.flatMap((cell) => [int32(Buffer.byteLength(cell)), Buffer.from(cell)]));
  return Buffer.concat([Buffer.from("D"), int32(body.length + 6), Buffer.of(0, cells.length), body]);
}

test("PostgreSQL's rows are read the same wherever the network cuts them", () => {
  const numeral = fc.stringMatching(/^-?[1-9]\d{0,9}(\.\d{1,8})?$/);
  const rows = fc.array(fc.tuple(fc.oneof(text, fc.stringMatching(/^[\0a]{0,6}$/)), numeral), {
    size: "medium",
  });
  const agrees = (sent: [string, string][], step: number) => {
    const read: unknown[] = [];
    let chunk: Buffer;
    const convert = (column: number, start: number, end: number) =>
      (column === 0 ? String : Number)(chunk.toString("utf8", start, end));
    const mapChunk = createWireReader(
      exactJson,
      (target) => target.set(chunk),
      convert,
      (cell) => [cell.text(0), cell.number(1)],
      (row) => read.push(row),
    );
    const splitter = new MessageSplitter(
      (message) => read.push(message.toString()),
      (data) => mapChunk((chunk = data).length),
    );
    const stream = Buffer.concat([...sent.map(dataRow), Buffer.from("Z\0\0\0\x05I")]);
    for (let at = 0; at < stream.length; at += step) splitter.push(stream.subarray(at, at + step));
    expect(read).toEqual([...sent.map(([label, amount]) => [label, Number(amount)]), "Z\0\0\0\x05I"]);
  };
  fc.assert(fc.property(rows, fc.integer({ min: 1, max: 200 }), agrees), { ...SETTINGS, numRuns: 100 });
});
