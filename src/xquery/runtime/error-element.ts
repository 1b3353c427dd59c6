import { stringOf } from "../../model/atomize.ts";
import type { CoppiceError } from "../../model/errors.ts";
import { isCallable } from "../../model/item.ts";
import { ERROR_NAMESPACE } from "../../model/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { describeItem } from "../../model/types/describe.ts";
import { errorName } from "./errors.ts";

/** The error:error element that `catch ($e)` binds. */
export function errorElement(error: CoppiceError): XNode {
  return elementOf(outlineOf(error), ERROR_NAMESPACE, "error");
}

function outlineOf(error: CoppiceError): Outline {
  const { message, location, value = [] } = error;
  // Of an error raised by fn:error, MarkLogic reports the description as the code.
  const code = error.qname ? message : error.markLogicCode;
  const qname = errorName(error);
  const name = qname.namespace === ERROR_NAMESPACE && !error.qname ? "" : String(qname);
  const formatted = error.qname ? `${code} (${name}):` : `${code}: ${name && `(${name}) `}${message}`;
  const frame: Outline[] = [
    ["uri", location?.uri ?? ""],
    ["line", String(location?.line ?? "")],
    ["column", String(location?.column ?? "")],
    ["xquery-version", "1.0-ml"],
  ];
  const data = value.map((item) => (isCallable(item) ? describeItem(item) : stringOf(item)));
  return [
    "error",
    [
      ["code", code],
      ["name", name],
      ["xquery-version", "1.0-ml"],
      ["message", message],
      ["format-string", error.qname ? [formatted, ...data].join(" ") : formatted],
      ["retryable", String(error.retryable)],
      ["expr", ""],
      ["data", data.map((datum) => ["datum", datum])],
      ["stack", [["frame", frame]]],
    ],
  ];
}
