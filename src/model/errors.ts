import type { QName } from "./atomic/qname.ts";
import type { Sequence } from "./item.ts";

/** A place in a module or a document. Lines and columns start at 1. */
export interface Location {
  readonly uri?: string;
  readonly line: number;
  readonly column: number;
}

/** A place in running code. */
export interface StackFrame extends Location {
  /** The declared XQuery function that it lies in, such as `local:total#2`. */
  readonly function?: string;
}

interface ErrorDetails {
  readonly location?: Location;
  /** MarkLogic's code, where it is not the usual one for the W3C code. */
  readonly markLogicCode?: string;
  /** The name given to fn:error. */
  readonly qname?: QName;
  /** The value given to fn:error. */
  readonly value?: Sequence;
  /** The same request may well succeed if it is made again. */
  readonly retryable?: boolean;
  readonly cause?: unknown;
}

const MARKLOGIC_CODES: ReadonlyMap<string, string> = new Map([
  ["FOAR0001", "XDMP-DIVBYZERO"],
  ["FORG0001", "XDMP-CAST"],
  ["FORG0003", "XDMP-MORETHANONEITEM"],
  ["FORG0004", "XDMP-ZEROITEMS"],
  ["FORG0005", "XDMP-NOTONEITEM"],
  ["XPDY0002", "XDMP-CONTEXT"],
  ["XPST0003", "XDMP-UNEXPECTED"],
  ["XPST0008", "XDMP-UNDVAR"],
  ["XPST0017", "XDMP-UNDFUN"],
  ["XPTY0004", "XDMP-ARGTYPE"],
  ["XPTY0019", "XDMP-NOTANODE"],
  ["XQDY0025", "XDMP-DUPATTR"],
  ["XQST0059", "XDMP-MODNOTFOUND"],
]);

/** Every error that a user should see. */
export class CoppiceError extends Error {
  /** A W3C code (FORG0001), one of MarkLogic's (XDMP-DOCNOTFOUND), or one of ours (COPPICE-CORRUPT). */
  readonly code: string;
  /** The code that a 1.0-ml program sees. */
  readonly markLogicCode: string;
  readonly qname?: QName;
  readonly value?: Sequence;
  readonly retryable: boolean;
  /** Code that raises an error often lacks the place, so the first caller that knows it fills it in. */
  location?: Location;
  /** The text of the line that `location` names. */
  sourceLine?: string;
  /** The place of the error, and then that of each call around it. */
  frames?: readonly StackFrame[];

  constructor(code: string, message: string, details: ErrorDetails = {}) {
    super(message, details.cause === undefined ? undefined : { cause: details.cause });
    this.name = "CoppiceError";
    this.code = code;
    this.markLogicCode = details.markLogicCode ?? MARKLOGIC_CODES.get(code) ?? code;
    this.qname = details.qname;
    this.value = details.value;
    this.retryable = details.retryable ?? false;
    this.location = details.location;
  }
}

/** For an error in some input, when its location is about to become that of the code that read the input. */
export function messageWithPlace({ message, location }: CoppiceError): string {
  return location ? `${message} (line ${location.line}, column ${location.column} of the input)` : message;
}

export function divisionByZero(): CoppiceError {
  return new CoppiceError("FOAR0001", "Division by zero");
}
