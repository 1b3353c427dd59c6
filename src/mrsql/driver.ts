// What a driver is given, and what it gives back.

/** How a column's cells become values. A cell that is not of the type's usual form is left as it is. */
export type ColumnType =
  /** Cells as they are, but bytes as base64. */
  | "any"
  | "integer"
  /** Cells are best given as strings, so that no digit is lost before it is checked. */
  | "decimal"
  | "double"
  /** Single precision. */
  | "real"
  /** 0 and 1 are false and true. */
  | "boolean"
  /** A time, or a date and a time, as SQL writes them, with or without a zone. */
  | "timestamp"
  /** Cells are JSON text. */
  | "json";

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
}

export type Cell = string | number | bigint | boolean | Uint8Array | null;

export type Parameter = string | number | bigint | boolean | null | object;

/** What becomes of a decimal: a number unless that would change it, the nearest number, or a string. */
export type Decimals = "exact" | "nearest" | "string";

export interface SqlQuery {
  /** The job's `driver`. It may hold a password, so keep it out of messages. */
  readonly url: string;
  /** From the job's `passwordEnv`, or else from the URL. */
  readonly password: string | undefined;
  readonly sql: string;
  /** To be bound, by position or by name. */
  readonly params: readonly Parameter[] | Readonly<Record<string, Parameter>>;
  readonly decimals: Decimals;
  /** What relative paths start from. */
  readonly folder: string;
}

export interface RowBatch {
  readonly columns: readonly Column[];
  readonly rows: Iterable<readonly Cell[]>;
}

/**
 * Runs a query read-only, and yields its rows in batches: at least one, even if that is empty.
 * It fetches no faster than it is asked to, and drops its connection when the signal aborts.
 */
export type Driver = (query: SqlQuery, signal: AbortSignal) => AsyncIterable<RowBatch> | Iterable<RowBatch>;

/** A good number of rows for a batch. */
export const BATCH_ROWS = 100;
