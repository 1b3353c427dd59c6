import { Readable } from "node:stream";
import { promisify } from "node:util";
import type * as Tedious from "tedious";
import {
  BATCH_ROWS,
  type Cell,
  type ColumnType,
  type Parameter,
  type RowBatch,
  type SqlQuery,
} from "../driver.ts";
import { cellError, sqlError } from "../errors.ts";
import { asScalar } from "./parameters.ts";

/** The part of tedious's description of a column that matters here. */
interface Metadata {
  readonly colName: string;
  readonly type: { readonly name: string };
  readonly dataLength?: number;
  readonly scale?: number;
}

type Row = readonly { readonly value: unknown }[];

const MONEY_SCALE = 4;
/** tedious makes a double of every decimal. With more digits than this, that may have changed it. */
const SURE_DIGITS = 15;
const URL_OPTIONS = ["encrypt", "trustServerCertificate", "instanceName", "password"];

export async function* sqlserver(query: SqlQuery, signal: AbortSignal): AsyncGenerator<RowBatch> {
  const tedious = await import("tedious").catch((error: NodeJS.ErrnoException) => {
    if (!error.code?.endsWith("MODULE_NOT_FOUND")) throw error;
    throw sqlError("SQL Server needs the package tedious. Install it beside coppice: npm install tedious@19");
  });
  signal.throwIfAborted();
  const connection = new tedious.Connection(configurationOf(query));
  // The request under way fails too.
  connection.on("error", () => {});
  const close = (): void => connection.close();
  signal.addEventListener("abort", close);
  try {
    await promisify(connection.connect.bind(connection))();
    // SQL Server has no read-only transactions. This one is never committed: closing rolls it back.
    await promisify(connection.beginTransaction.bind(connection))();
    yield* execute(tedious, connection, query) as AsyncIterable<RowBatch>;
  } finally {
    signal.removeEventListener("abort", close);
    close();
  }
}

function configurationOf({ url, password }: SqlQuery): Tedious.ConnectionConfiguration {
  const { hostname, port, username, pathname, searchParams } = new URL(url);
  const unknown = [...searchParams.keys()].find((name) => !URL_OPTIONS.includes(name));
  if (unknown)
    throw sqlError(`A sqlserver: URL takes the options ${URL_OPTIONS.join(", ")}, but not ${unknown}`);
  const login = { userName: decodeURIComponent(username), password: password ?? process.env.SQLCMDPASSWORD };
  const encrypt = searchParams.get("encrypt");
  return {
    server: hostname.replace(/^\[|\]$/g, ""),
    authentication: { type: "default", options: login },
    options: {
      port: port === "" ? undefined : Number(port),
      instanceName: searchParams.get("instanceName") ?? undefined,
      database: decodeURIComponent(pathname.slice(1)) || undefined,
      encrypt: encrypt === "strict" ? encrypt : encrypt !== "false",
      trustServerCertificate: searchParams.get("trustServerCertificate") === "true",
      appName: "coppice",
      readOnlyIntent: true,
      lowerCaseGuids: true,
      requestTimeout: 0,
    },
  };
}

/** A stream of batches. */
function execute(tedious: typeof Tedious, connection: Tedious.Connection, query: SqlQuery): Readable {
  let metadata: readonly Metadata[] | undefined;
  let rows: Row[] = [];
  let rowsBefore = 0;
  const batches = new Readable({ objectMode: true, highWaterMark: 2, read: () => request.resume() });
  const flush = (): void => {
    try {
      if (!batches.push(batchOf(metadata ?? [], rows, rowsBefore, query))) request.pause();
    } catch (error) {
      batches.destroy(error as Error);
    }
    rowsBefore += rows.length;
    rows = [];
  };
  const request = new tedious.Request(query.sql, (error) => {
    if (error) return void batches.destroy(error);
    flush();
    batches.push(null);
  });
  request.on("columnMetadata", (columns) => {
    if (metadata) batches.destroy(sqlError("The query must return a single set of rows"));
    metadata = columns as Metadata[];
  });
  request.on("row", (row: Row) => rows.push(row) < BATCH_ROWS || flush());
  for (const [key, value] of Object.entries<Parameter>(query.params as Record<string, Parameter>)) {
    const name = Array.isArray(query.params) ? `p${Number(key) + 1}` : key;
    // tedious writes the name into SQL.
    if (!/^\w+$/.test(name)) throw sqlError(`${JSON.stringify(name)} cannot be the name of a parameter`);
    const scalar = asScalar(value);
    request.addParameter(
      name,
      tedious.TYPES[parameterType(scalar)],
      scalar instanceof Uint8Array ? Buffer.from(scalar) : scalar,
    );
  }
  connection.execSql(request);
  return batches;
}

function parameterType(value: Cell): keyof typeof Tedious.TYPES {
  if (typeof value === "bigint" || Number.isSafeInteger(value)) return "BigInt";
  if (typeof value === "number") return "Float";
  if (typeof value === "boolean") return "Bit";
  return value instanceof Uint8Array ? "VarBinary" : "NVarChar";
}

function batchOf(metadata: readonly Metadata[], rows: Row[], rowsBefore: number, query: SqlQuery): RowBatch {
  const columns = metadata.map((column) => ({ name: column.colName, type: typeOf(column) }));
  const cellOf = (value: unknown, index: number, row: number): Cell => {
    if (value instanceof Date) return timeText(value, metadata[index].type.name);
    if (value === null || columns[index].type !== "decimal") return value as Cell;
    const { scale = MONEY_SCALE, colName } = metadata[index];
    if (Math.abs(value as number) < 10 ** (SURE_DIGITS - scale)) return (value as number).toFixed(scale);
    if (query.decimals === "nearest") return value as number;
    const advice = `Cast it to varchar or to a smaller scale, or set the job's "decimals" to "nearest"`;
    throw cellError(row, colName, `tedious may change a decimal of over ${SURE_DIGITS} digits. ${advice}`);
  };
  return {
    columns,
    rows: rows.map((row, number) =>
      row.map(({ value }, index) => cellOf(value, index, rowsBefore + number + 1)),
    ),
  };
}

function typeOf({ type: { name }, dataLength }: Metadata): ColumnType {
  if (name === "BigInt" || name === "IntN") return "integer";
  if (name === "Real" || (name === "FloatN" && dataLength === 4)) return "real";
  if (/Decimal|Numeric|Money/.test(name)) return "decimal";
  return /Time/.test(name) ? "timestamp" : "any";
}

/** tedious gives every time as a Date in UTC, with what is finer than milliseconds beside it, in seconds. */
function timeText(time: Date & { nanosecondsDelta?: number }, typeName: string): string {
  const finer = String(Math.round((time.nanosecondsDelta ?? 0) * 1e7)).padStart(4, "0");
  const [date, clock] = time.toISOString().replace("Z", finer).split("T");
  if (typeName === "Date") return date;
  return typeName === "Time" ? clock : `${date}T${clock}${typeName === "DateTimeOffset" ? "Z" : ""}`;
}
