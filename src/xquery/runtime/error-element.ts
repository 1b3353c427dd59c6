import { stringOf } from "../../model/atomize.ts";
import type { CoppiceError } from "../../model/errors.ts";
import { isCallable } from "../../model/item.ts";
import { ERROR_NAMESPACE } from "../../model/namespaces.ts";
import { TreeBuilder } from "../../model/nodes/builder.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { nameId, prefixId } from "../../model/nodes/names.ts";
import { XNode } from "../../model/nodes/node.ts";
import { describeItem } from "../../model/types/describe.ts";
import { errorName } from "./errors.ts";

type Outline = readonly [name: string, content: string | readonly Outline[]];

/** The error:error element that `catch ($e)` binds. */
export function errorElement(error: CoppiceError): XNode {
  const builder = new TreeBuilder();
  return new XNode(builder.table, write(builder, outlineOf(error)));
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

function write(builder: TreeBuilder, [name, content]: Outline): number {
  builder.open(ELEMENT, nameId(ERROR_NAMESPACE, name), prefixId("error"));
  if (typeof content === "string") builder.text(content);
  else for (const child of content) write(builder, child);
  return builder.close();
}
