import { QName } from "../../model/atomic/qname.ts";
import { CoppiceError, type Location, messageWithPlace } from "../../model/errors.ts";
import { EMPTY, type Sequence } from "../../model/item.ts";
import { ERR_NAMESPACE, ERROR_NAMESPACE } from "../../model/namespaces.ts";
import type { CatchClause, ErrorPart } from "../syntax/tree.ts";

const UNCATCHABLE_CODES = new Set(["COPPICE-NODATA", "XDMP-CANCELED", "SVC-CANCELED", "XDMP-DISABLED"]);

/** Errors in the value of a global variable, which no `try` around a reference to it may catch. */
export const prologErrors = new WeakSet<CoppiceError>();

export function fail(code: string, message: string, markLogicCode?: string): never {
  throw new CoppiceError(code, message, { markLogicCode });
}

export function failWithoutFocus(): never {
  return fail("XPDY0002", "There is no context item here");
}

/** Gives an error the location if it has none, and turns the engine's limits into errors of the query. */
export function locatedError(thrown: unknown, location: Location | undefined): unknown {
  const error = thrown instanceof RangeError ? limitError(thrown) : thrown;
  if (!(error instanceof CoppiceError)) return error;
  // A place in a nameless text, such as that of xdmp:unquote, would not lead to the call.
  if (location?.uri !== undefined && error.location?.uri === undefined) {
    error.message = messageWithPlace(error);
    error.location = location;
  }
  error.location ??= location;
  return error;
}

function limitError(cause: RangeError): CoppiceError {
  return cause.message.includes("call stack")
    ? new CoppiceError("XPDY0130", "Calls or expressions are nested too deeply: the stack is full", {
        markLogicCode: "XDMP-STACKOVERFLOW",
      })
    : new CoppiceError("XPDY0130", `A value is too large: ${cause.message}`, { cause });
}

/** Throws again whatever a query may not catch. */
export function caughtError(thrown: unknown, location: Location | undefined): CoppiceError {
  const error = locatedError(thrown, location);
  if (isCatchable(error)) return error;
  throw error;
}

export function isCatchable(error: unknown): error is CoppiceError {
  return error instanceof CoppiceError && !UNCATCHABLE_CODES.has(error.code) && !prologErrors.has(error);
}

export function errorName({ qname, code }: CoppiceError): QName {
  if (qname) return qname;
  return /^[A-Z]{4}\d{4}$/.test(code)
    ? new QName(ERR_NAMESPACE, code, "err")
    : new QName(ERROR_NAMESPACE, code, "error");
}

export function isCaughtBy(error: CoppiceError, names: CatchClause["names"]): boolean {
  const { namespace, local } = errorName(error);
  return names.some((name) => (name.namespace ?? namespace) === namespace && (name.local ?? local) === local);
}

/** The value of $err:code or one of its siblings. */
export function errorPart(error: CoppiceError, part: Exclude<ErrorPart, "element">): Sequence {
  if (part === "value") return error.value ?? EMPTY;
  const value = {
    code: errorName(error),
    description: error.message,
    module: error.location?.uri,
    "line-number": error.location?.line,
    "column-number": error.location?.column,
    additional: undefined,
  }[part];
  return value === undefined ? EMPTY : [value];
}
