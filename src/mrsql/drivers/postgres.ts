// pg logs in and speaks the protocol, but never sees the rows: they go to the sandbox as they came.
// This runs in the evaluator that maps them. Passing them through the host would cost as much as mapping them.
import { once } from "node:events";
import type { Duplex } from "node:stream";
import pg from "pg";
import type { ColumnType, SqlQuery } from "../driver.ts";
import { noRowsError, sqlError } from "../errors.ts";
import { checkColumns } from "../json-rows.ts";
import type { WireChunk, WireColumn } from "../protocol.ts";
import { byPosition } from "./parameters.ts";
import { MessageSplitter } from "./postgres-messages.ts";

const CONNECT_MILLISECONDS = 30_000;
/** The last statement makes a server that can do so stop the query when this process has been killed. */
const SET_UP = `begin read only; set local client_encoding = 'UTF8'; set local timezone = 'UTC';
  set local datestyle = 'ISO'; set local intervalstyle = 'iso_8601'; set local bytea_output = 'hex';
  set local extra_float_digits = 3;
  select set_config('client_connection_check_interval', '1000', true)
    where current_setting('server_version_num')::integer >= 140000 and version() like '%linux%'`;

const BYTEA = [17, 1001];
/** The ids of types, each followed by that of its array. Other types are text. */
const TYPE_IDS: Readonly<Record<ColumnType, readonly (readonly number[])[]>> = {
  // text, varchar, char, name, uuid, date, time, interval
  any: [
    BYTEA,
    [25, 1009],
    [1043, 1015],
    [1042, 1014],
    [19, 1003],
    [2950, 2951],
    [1082, 1182],
    [1083, 1183],
    [1186, 1187],
  ],
  integer: [
    [21, 1005],
    [23, 1007],
    [20, 1016],
    [26, 1028],
  ],
  decimal: [[1700, 1231]],
  real: [[700, 1021]],
  double: [[701, 1022]],
  boolean: [[16, 1000]],
  timestamp: [
    [1114, 1115],
    [1184, 1185],
    [1266, 1270],
  ],
  json: [
    [114, 199],
    [3802, 3807],
  ],
};

/** While `map` works the socket is not read, so the server runs ahead only as far as the socket's buffers. */
export async function fetchRows(
  { url, password, sql, params }: SqlQuery,
  map: (chunk: WireChunk) => void,
): Promise<void> {
  const client = new pg.Client({
    connectionString: withPassword(url, password),
    connectionTimeoutMillis: CONNECT_MILLISECONDS,
    fallback_application_name: "coppice",
    keepAlive: true,
  });
  // The query under way fails too.
  client.on("error", () => {});
  try {
    await client.connect();
    await client.query(SET_UP);
    let columns: WireColumn[] | undefined;
    client.connection.once("rowDescription", ({ fields }: { fields: pg.FieldDef[] }) => {
      checkColumns((columns = fields.map(columnOf)));
    });
    divertRows(client.connection.stream, (data, count) => columns && map({ columns, data, count }));
    // Read-only does not stop COPY to a file, so the statement must be known to return rows before it runs.
    await describe(client, sql);
    if (!columns) throw noRowsError();
    // The extended protocol allows one statement only, so none can end the read-only transaction for the next.
    await client.query({ text: sql, values: byPosition(params), queryMode: "extended" } as pg.QueryConfig);
    await client.query("rollback");
  } catch (error) {
    if (/client password must be a (non-empty )?string/.test(String(error))) {
      throw sqlError('The server wants a password. Set PGPASSWORD, or name a variable in "passwordEnv"');
    }
    throw error instanceof pg.DatabaseError ? withDetails(error, sql) : error;
  } finally {
    await client.end();
  }
}

/** Has the server describe a statement's columns, if it has any, without running it. */
function describe(client: pg.Client, text: string): Promise<unknown> {
  const query = new pg.Query(text);
  query.submit = (connection) => {
    connection.parse({ name: "", text, types: [] }, false);
    connection.describe({ type: "S" }, false);
    connection.sync();
  };
  return once(client.query(query), "end");
}

function withPassword(text: string, password: string | undefined): string {
  const url = new URL(text);
  if (password !== undefined) url.searchParams.set("password", password);
  return url.href;
}

/** Whatever is thrown while a message is handled becomes the query's error. */
function divertRows(socket: Duplex, onRows: (data: Buffer, count: number) => void): void {
  const [parse] = socket.listeners("data") as ((data: Buffer) => void)[];
  const splitter = new MessageSplitter(parse, onRows);
  socket.off("data", parse).on("data", (data: Buffer) => {
    try {
      if (!socket.destroyed) splitter.push(data);
    } catch (error) {
      socket.destroy(error as Error);
    }
  });
}

function columnOf({ name, dataTypeID }: pg.FieldDef): WireColumn {
  for (const [type, pairs] of Object.entries(TYPE_IDS)) {
    const ids = pairs.find((pair) => pair.includes(dataTypeID));
    if (ids) return { name, type: type as ColumnType, isHex: ids === BYTEA, isArray: dataTypeID === ids[1] };
  }
  return { name, type: "any", isHex: false, isArray: false };
}

function withDetails({ message, position, hint }: pg.DatabaseError, sql: string): Error {
  const line = position && ` (line ${sql.slice(0, Number(position)).split("\n").length} of the query)`;
  return new Error(message + (line ?? "") + (hint ? `. ${hint}` : ""));
}
