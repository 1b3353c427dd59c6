// Makes the same value of the same datum, whichever database it comes from.
import { asBuffer } from "../formats/encoding.ts";
import type { Cell, ColumnType, Decimals } from "./driver.ts";

export type Scalar = Exclude<Cell, Uint8Array>;

const DECIMAL = /^-?\d+(\.\d+)?$/;
const TIMESTAMP = /^(?:(\d{4,}-\d\d-\d\d)[ T])?(\d\d:\d\d:\d\d)(?:\.(\d*?)0*)?(Z|[+-]\d\d(?::\d\d)?)?$/;
const MAX_REAL_DIGITS = 9;

/** A JSON cell stays text. Throws a RangeError for a cell that has no faithful value. */
export function cellValue(cell: Cell, type: ColumnType, decimals: Decimals): Scalar {
  if (cell === null) return null;
  if (cell instanceof Uint8Array) return asBuffer(cell).toString("base64");
  switch (type) {
    case "integer":
      return integerValue(BigInt(cell));
    case "decimal":
      return decimalValue(cell, decimals);
    case "double":
      return Number(cell);
    case "real":
      return typeof cell === "number" ? shortestReal(cell) : Number(cell);
    case "boolean":
      return cell === 0 || cell === 1 ? cell === 1 : cell;
    case "timestamp":
      return typeof cell === "string" ? isoTimestamp(cell) : cell;
    default:
      return cell;
  }
}

/** The JSON that `exactJson.parse` reads as the cell's value. */
export function cellJson(cell: Cell, type: ColumnType, decimals: Decimals): string {
  const value = cellValue(cell, type, decimals);
  if (typeof value === "number") return numberJson(value);
  if (typeof value !== "string") return String(value);
  if (type !== "json" || cell instanceof Uint8Array) return JSON.stringify(value);
  JSON.parse(value);
  return value;
}

export function integerValue(integer: bigint): number | bigint {
  const number = Number(integer);
  return Number.isSafeInteger(number) ? number : integer;
}

/** Without an exponent, a large double would be read as a BigInt. */
function numberJson(value: number): string {
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER) return String(value);
  return Number.isNaN(value) ? "null" : value.toExponential().replace("Infinity", "1e999");
}

function decimalValue(cell: NonNullable<Scalar>, decimals: Decimals): Scalar {
  if (decimals === "string") return String(cell);
  if (typeof cell !== "string") return cell;
  const number = Number(cell);
  if (!DECIMAL.test(cell)) return /^(NaN|-?Infinity)$/.test(cell) ? number : cell;
  const [whole, fraction = ""] = cell.split(".");
  if (!/[1-9]/.test(fraction)) return integerValue(BigInt(whole));
  if (decimals === "nearest" || digitsOf(number.toExponential()) === digitsOf(cell)) return number;
  throw new RangeError(
    `a double would change the decimal ${cell} to ${number}. Set the job's "decimals" to "string" or "nearest"`,
  );
}

/** The significant ones. */
function digitsOf(number: string): string {
  return /[1-9](?:\d*[1-9])?/.exec(number.replace(/\.|e.*/g, ""))?.[0] ?? "";
}

/** 0.1, not the 0.10000000149011612 that it is widened to. */
function shortestReal(real: number): number {
  for (let digits = 1; digits <= MAX_REAL_DIGITS; digits++) {
    const candidate = Number(real.toPrecision(digits));
    if (Math.fround(candidate) === real) return candidate;
  }
  return real;
}

function isoTimestamp(text: string): string {
  const parts = TIMESTAMP.exec(text);
  if (!parts) return text;
  const [, date, time, fraction, zone = ""] = parts;
  const offset = zone.length === "+01".length ? `${zone}:00` : zone;
  return (date ? `${date}T` : "") + time + (fraction ? `.${fraction}` : "") + offset.replace("+00:00", "Z");
}
