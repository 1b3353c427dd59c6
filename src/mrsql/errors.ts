import { CoppiceError } from "../model/errors.ts";

export function jobError(message: string): CoppiceError {
  return new CoppiceError("COPPICE-JOB", message);
}

export function sqlError(message: string): CoppiceError {
  return new CoppiceError("COPPICE-SQL", message);
}

export function noRowsError(): CoppiceError {
  return sqlError("The query must be a statement that returns rows. A job only reads");
}

/** Rows count from 1. */
export function cellError(row: number, column: string, problem: string): CoppiceError {
  return new CoppiceError("COPPICE-SQLVALUE", `Row ${row}, column ${JSON.stringify(column)}: ${problem}`);
}

/** For what a driver threw after giving some rows. That is not kept as the cause, because it may hold the password. */
export function driverError(error: unknown, rows: number, password: string | undefined): CoppiceError {
  if (error instanceof CoppiceError) return error;
  let message = messageOf(error);
  if (password) message = message.replaceAll(password, "***").replaceAll(encodeURIComponent(password), "***");
  return sqlError(rows > 0 ? `The query failed after row ${rows}: ${message}` : message);
}

function messageOf(error: unknown): string {
  if (error instanceof AggregateError) return error.errors.map(messageOf).join("; ");
  return error instanceof Error ? error.message : String(error);
}
