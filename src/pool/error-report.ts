import { QName } from "../model/atomic/qname.ts";
import { CoppiceError, type Location, type StackFrame } from "../model/errors.ts";

/** An error as plain data, to send to another process or to store. */
export interface ErrorReport {
  readonly code: string;
  readonly markLogicCode: string;
  readonly message: string;
  readonly location?: Location;
  readonly sourceLine?: string;
  readonly frames?: readonly StackFrame[];
  readonly retryable?: boolean;
  /** The name given to fn:error, and the text of each item of its value. */
  readonly qname?: Pick<QName, "namespace" | "local" | "prefix">;
  readonly data?: readonly string[];
}

/** Gives a code to what the system or a fault of ours has thrown. */
export function asCoppiceError(error: unknown): CoppiceError {
  if (error instanceof CoppiceError) return error;
  if (!(error instanceof Error)) return new CoppiceError("COPPICE-INTERNAL", String(error));
  const details = { cause: error };
  if ("syscall" in error) return new CoppiceError("COPPICE-IO", error.message, details);
  return new CoppiceError("COPPICE-INTERNAL", error.stack ?? error.message, details);
}

export function toReport(thrown: unknown): ErrorReport {
  const error = asCoppiceError(thrown);
  const { code, markLogicCode, message, location, sourceLine, frames, retryable, qname, value } = error;
  const data = value?.map((item) =>
    typeof item === "object" && "stringValue" in item ? item.stringValue() : String(item),
  );
  return {
    ...{ code, markLogicCode, message, location, sourceLine },
    ...(frames && { frames }),
    ...(retryable && { retryable }),
    ...(qname && { qname: { namespace: qname.namespace, local: qname.local, prefix: qname.prefix }, data }),
  };
}

export function fromReport({
  code,
  message,
  sourceLine,
  frames,
  qname,
  data,
  ...details
}: ErrorReport): CoppiceError {
  const name = qname && new QName(qname.namespace, qname.local, qname.prefix);
  const error = new CoppiceError(code, message, { ...details, qname: name, value: data });
  error.sourceLine = sourceLine;
  error.frames = frames;
  return error;
}
