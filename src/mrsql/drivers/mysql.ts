import type { Duplex, Readable } from "node:stream";
import { promisify } from "node:util";
import mysql2, { type Connection, type FieldPacket } from "mysql2";
import { BATCH_ROWS, type Cell, type ColumnType, type RowBatch, type SqlQuery } from "../driver.ts";
import { noRowsError } from "../errors.ts";
import { asScalar, checkParameterCount } from "./parameters.ts";

const { Types } = mysql2;
const BINARY_FLAG = 128;

const SET_UP = [
  // A server drops a client that leaves rows unread for a minute, as a slow map may.
  "set session time_zone = '+00:00', net_write_timeout = 86400",
  "set session transaction read only",
  "start transaction read only",
];

const TYPES: ReadonlyMap<number | undefined, ColumnType> = new Map([
  [Types.LONGLONG, "integer"],
  [Types.DECIMAL, "decimal"],
  [Types.NEWDECIMAL, "decimal"],
  [Types.FLOAT, "real"],
  [Types.TIME, "timestamp"],
  [Types.DATETIME, "timestamp"],
  [Types.TIMESTAMP, "timestamp"],
  [Types.JSON, "json"],
  [Types.GEOMETRY, "json"],
]);

/** What mysql2 knows of a prepared statement, which its types leave out. */
interface Prepared {
  readonly columns: readonly unknown[];
  readonly parameters: readonly unknown[];
}

export async function* mysql(query: SqlQuery, signal: AbortSignal): AsyncGenerator<RowBatch> {
  const connection = mysql2.createConnection({
    uri: query.url,
    password: query.password ?? process.env.MYSQL_PWD,
    flags: ["-LOCAL_FILES"],
    rowsAsArray: true,
    // Its generated parser refuses a column named __proto__.
    disableEval: true,
    dateStrings: true,
    jsonStrings: true,
    supportBigNumbers: true,
  });
  let rows: Readable | undefined;
  // A lost connection is not reported to the stream.
  connection.on("error", (error: Error) => rows?.destroy(error));
  const drop = (): void => void (connection as Connection & { stream: Duplex }).stream.destroy();
  signal.addEventListener("abort", drop);
  try {
    for (const sql of SET_UP) await promisify(connection.query.bind(connection))(sql as never);
    const prepared = (await promisify(connection.prepare.bind(connection))(query.sql)) as unknown as Prepared;
    // Read-only does not stop SET GLOBAL, or INTO OUTFILE.
    if (prepared.columns.length === 0) throw noRowsError();
    const values = checkParameterCount(query.params, prepared.parameters.length).map(asScalar);
    rows = connection.execute(query.sql, values).stream({ highWaterMark: BATCH_ROWS });
    yield* batchesOf(rows);
    await promisify(connection.end.bind(connection))();
  } finally {
    signal.removeEventListener("abort", drop);
    drop();
  }
}

async function* batchesOf(stream: Readable): AsyncGenerator<RowBatch> {
  let fields: FieldPacket[] = [];
  stream.once("fields", (described: FieldPacket[] = []) => (fields = described));
  const batch = (rows: unknown[][]): RowBatch => ({
    columns: fields.map((field) => ({ name: field.name, type: typeOf(field) })),
    rows: rows.map((row) => row.map((cell, index) => cellOf(cell, fields[index]))),
  });
  let rows: unknown[][] = [];
  for await (const row of stream) {
    if (rows.push(row as unknown[]) < BATCH_ROWS) continue;
    yield batch(rows);
    rows = [];
  }
  yield batch(rows);
}

function typeOf({ columnType, columnLength, extendedFormat }: FieldPacket): ColumnType {
  // MariaDB's JSON is text with a mark on it, and BOOLEAN is another name for TINYINT(1).
  if (extendedFormat === "json") return "json";
  if ((columnType === Types.TINY || columnType === Types.BIT) && columnLength === 1) return "boolean";
  return columnType === Types.BIT ? "integer" : (TYPES.get(columnType) ?? "any");
}

function cellOf(cell: unknown, { columnType, columnLength, flags }: FieldPacket): Cell {
  if (cell === null) return null;
  if (columnType === Types.TIMESTAMP) return `${cell as string}Z`;
  if (columnType === Types.GEOMETRY) return JSON.stringify(cell);
  if (columnType !== Types.BIT) return cell as Cell;
  // Stored bits come as bytes, but those of an expression as digits, with this flag.
  const bytes = cell as Buffer;
  const isDigits = (flags as number) & BINARY_FLAG && /^\d+$/.test(bytes.toString());
  const bits = isDigits ? bytes.toString() : `0x${bytes.toString("hex")}`;
  return columnLength === 1 ? Number(bits) : bits;
}
