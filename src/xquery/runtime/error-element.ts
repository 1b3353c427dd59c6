import { stringOf } from "../../model/atomize.ts";
import type { CoppiceError, Location } from "../../model/errors.ts";
import { isCallable } from "../../model/item.ts";
import { ERROR_NAMESPACE } from "../../model/namespaces.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { describeItem } from "../../model/types/describe.ts";
import type { DynamicContext } from "../context.ts";
import { type Modules, pathBelowRoot } from "../runnable.ts";
import { callStackOf } from "./call-stack.ts";
import { errorName } from "./errors.ts";

/** Programs compare error:message with MarkLogic's fixed words. Our own, with the details, are in error:format-string. */
const MESSAGES = new Map([
  ["XDMP-AS", "Invalid coercion"],
  ["XDMP-CAST", "Invalid cast"],
  ["XDMP-COMPARE", "Items not comparable"],
  ["XDMP-DOCNOTFOUND", "Document not found"],
]);

/** The error:error element that `catch ($e)` binds. */
export function errorElement(error: CoppiceError, { services }: DynamicContext): XNode {
  return errorElementIn(error, services.surroundings.modules);
}

export function errorElementIn(error: CoppiceError, modules: Modules): XNode {
  const frames = callStackOf(error).map((place) => frameOf(place, modules));
  return elementOf(outlineOf(error, frames), ERROR_NAMESPACE, "error");
}

function frameOf({ uri = "", line, column }: Location, modules: Modules): Outline {
  const parts: Outline[] = [
    ["uri", pathBelowRoot(modules, uri)],
    ["line", String(line)],
    ["column", String(column)],
    ["xquery-version", "1.0-ml"],
  ];
  return ["frame", parts];
}

/** The code, the name and the message in one line. */
export function formatString(error: CoppiceError): string {
  const name = nameOf(error);
  if (error.qname) return [`${error.message} (${name}):`, ...dataOf(error)].join(" ");
  const words = MESSAGES.get(error.markLogicCode);
  return `${error.markLogicCode}: ${name && `(${name}) `}${words ? `${words}: ` : ""}${error.message}`;
}

function nameOf(error: CoppiceError): string {
  const qname = errorName(error);
  return qname.namespace === ERROR_NAMESPACE && !error.qname ? "" : String(qname);
}

function dataOf({ value = [] }: CoppiceError): string[] {
  return value.map((item) => (isCallable(item) ? describeItem(item) : stringOf(item)));
}

function outlineOf(error: CoppiceError, frames: readonly Outline[]): Outline {
  // Of an error raised by fn:error, MarkLogic reports the description as the code.
  const code = error.qname ? error.message : error.markLogicCode;
  return [
    "error",
    [
      ["code", code],
      ["name", nameOf(error)],
      ["xquery-version", "1.0-ml"],
      ["message", (!error.qname && MESSAGES.get(code)) || error.message],
      ["format-string", formatString(error)],
      ["retryable", String(error.retryable)],
      ["expr", ""],
      ["data", dataOf(error).map((datum) => ["datum", datum])],
      ["stack", frames],
    ],
  ];
}
