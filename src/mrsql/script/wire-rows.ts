// The evaluator's half of reading PostgreSQL's rows. wire-reader.ts is the half inside the sandbox.
import { Script } from "node:vm";
import { asBuffer } from "../../formats/encoding.ts";
import type { Crossing, Sandbox } from "../../sandbox/sandbox.ts";
import { scriptOf } from "../../sandbox/script.ts";
import { cellJson, cellValue, type Scalar } from "../cells.ts";
import type { Cell, Decimals } from "../driver.ts";
import { cellError } from "../errors.ts";
import type { WireChunk, WireColumn } from "../protocol.ts";
import { type CellReader, createWireReader } from "./wire-reader.ts";

const READER = scriptOf(createWireReader);
const ARRAY_TOKEN = /[{}]|"([^"\\]*(?:\\.[^"\\]*)*)"|[^{},]+/gs;
const ARRAY_BOUNDS = /^\[[^=]*=/;

interface WireTarget {
  readonly sandbox: Sandbox;
  readonly json: Crossing;
  readonly mapRow: Crossing;
}

/** Makes a function that maps the successive chunks of one query. */
export function createWireMapper(
  { sandbox, json, mapRow }: WireTarget,
  columns: readonly WireColumn[],
  decimals: Decimals,
): (chunk: WireChunk) => void {
  let bytes: Buffer;
  let rowsBefore = 0;
  const convert = (index: number, start: number, end: number): Scalar => {
    try {
      return wireValue(bytes.toString("utf8", start, end), columns[index], decimals);
    } catch (error) {
      throw cellError(rowsBefore + rowAt(bytes, start), columns[index].name, (error as Error).message);
    }
  };
  const buildRow = sandbox.run(rowBuilder(columns, decimals));
  const fill = sandbox.expose((target) => sandbox.writeBytes(target, bytes));
  const mapChunk = sandbox.call(
    sandbox.run(READER),
    json,
    fill,
    sandbox.expose(convert as never),
    buildRow,
    mapRow,
  );
  return ({ data, count }) => {
    bytes = asBuffer(data);
    sandbox.call(mapChunk, bytes.length);
    rowsBefore += count;
  };
}

/** One object literal for the query's columns, so that V8 makes each row in one step. */
function rowBuilder(columns: readonly WireColumn[], decimals: Decimals): Script {
  const members = columns.map((column, index) => {
    // Written plainly, this one key would set the row's prototype.
    const key = column.name === "__proto__" ? '["__proto__"]' : JSON.stringify(column.name);
    return `${key}: read.${readerFor(column, decimals)}(${index})`;
  });
  return new Script(`(read) => ({ ${members.join(", ")} })`);
}

function readerFor({ type, isArray, isHex }: WireColumn, decimals: Decimals): CellReader {
  if (isArray || type === "json") return "json";
  if (isHex || type === "timestamp") return "other";
  if (type === "any" || (type === "decimal" && decimals === "string")) return "text";
  return type === "boolean" ? "boolean" : "number";
}

function wireValue(text: string, column: WireColumn, decimals: Decimals): Scalar {
  if (!column.isArray) return cellValue(cellOf(text, column), column.type, decimals);
  return text.replace(ARRAY_BOUNDS, "").replace(ARRAY_TOKEN, (token, quoted: string | undefined) => {
    if (token === "{") return "[";
    if (token === "}") return "]";
    if (token === "NULL") return "null";
    return cellJson(cellOf(quoted?.replace(/\\(.)/gs, "$1") ?? token, column), column.type, decimals);
  });
}

function cellOf(text: string, { type, isHex }: WireColumn): Cell {
  if (isHex) return Buffer.from(text.slice("\\x".length), "hex");
  return type === "boolean" ? text === "t" : text;
}

/** Which of the chunk's rows holds this offset, from 1. */
function rowAt(bytes: Buffer, offset: number): number {
  let row = 0;
  for (let start = 0; start < offset; start += 1 + bytes.readUInt32BE(start + 1)) row++;
  return row;
}
