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

/** The error:error element that `catch ($e)` binds. */
export function errorElement(error: CoppiceError, { services }: DynamicContext): XNode {
  const frames = callStackOf(error).map((place) => frameOf(place, services.surroundings.modules));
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

function outlineOf(error: CoppiceError, frames: readonly Outline[]): Outline {
  const { message, value = [] } = error;
  // Of an error raised by fn:error, MarkLogic reports the description as the code.
  const code = error.qname ? message : error.markLogicCode;
  const qname = errorName(error);
  const name = qname.namespace === ERROR_NAMESPACE && !error.qname ? "" : String(qname);
  const formatted = error.qname ? `${code} (${name}):` : `${code}: ${name && `(${name}) `}${message}`;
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
      ["stack", frames],
    ],
  ];
}
