import { CoppiceError, type Location } from "../model/errors.ts";

/** An error as plain data, to send to another process or to store. */
export interface ErrorReport {
  readonly code: string;
  readonly markLogicCode: string;
  readonly message: string;
  readonly location?: Location;
  readonly sourceLine?: string;
}

/** Gives a code to what the system or a fault of ours has thrown. */
export function asCoppiceError(error: unknown): CoppiceError {
  if (error instanceof CoppiceError) return error;
  if (!(error instanceof Error)) return new CoppiceError("COPPICE-INTERNAL", String(error));
  const details = { cause: error };
  if ("syscall" in error) return new CoppiceError("COPPICE-IO", error.message, details);
  return new CoppiceError("COPPICE-INTERNAL", error.stack ?? error.message, details);
}

export function toReport(error: unknown): ErrorReport {
  const { code, markLogicCode, message, location, sourceLine } = asCoppiceError(error);
  return { code, markLogicCode, message, location, sourceLine };
}

export function fromReport({
  code,
  markLogicCode,
  message,
  location,
  sourceLine,
}: ErrorReport): CoppiceError {
  const error = new CoppiceError(code, message, { markLogicCode, location });
  error.sourceLine = sourceLine;
  return error;
}
