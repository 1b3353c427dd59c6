import { formatOfContentType, parameterOf } from "../../formats/media-types.ts";
import { type Header, headerValues, type HttpResponse, withoutPassword } from "../../http/messages.ts";
import type { Item } from "../../model/item.ts";
import { JsonArray, JsonObject } from "../../model/marklogic-values.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf, type Outline } from "../../model/nodes/outline.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { readContent } from "../xdmp/content.ts";
import { configuredMimetypes } from "../xdmp/databases.ts";
import { readOptions } from "../xdmp/options.ts";
import { readRequest } from "./request-options.ts";

const METHODS_WITH_BODY = ["post", "put", "patch"];
const METHODS = ["get", "head", "options", "delete", ...METHODS_WITH_BODY];

export const httpClientFunctions = METHODS.flatMap((method) => [
  row(method, false, responseElement),
  row(method, "only", responseObject),
]);

function row(
  method: string,
  javascript: false | "only",
  describe: (response: HttpResponse) => Item,
): Builtin {
  const hasBody = METHODS_WITH_BODY.includes(method);
  return builtin({
    signature: `xdmp:http-${method}($uri as xs:string, $options as item()?${hasBody ? ", $data as node()?" : ""}) as item()+`,
    optional: hasBody ? 2 : 1,
    javascript,
    effects: ["side-effect"],
    privilege: `xdmp-http-${method}`,
    doc: `Makes a ${method.toUpperCase()} request. Returns the response's code, message and headers, and then its body as a document.`,
    run: (context, uri: string, options?: Item, data?: XNode) => {
      const response = context.services.http(readRequest(method.toUpperCase(), uri, options, data));
      return [describe(response), ...bodyOf(context, response, uri, readOptions(options))];
    },
  });
}

function bodyOf(
  context: CallContext,
  { headers, body }: HttpResponse,
  uri: string,
  options: ReadonlyMap<string, string>,
): Item[] {
  if (body.length === 0) return [];
  const [type = ""] = headerValues(headers, "content-type");
  const format = formatOfContentType(type, configuredMimetypes(context));
  return [
    readContent(
      { bytes: body, uri: withoutPassword(uri), format, encoding: parameterOf(type, "charset") },
      options,
    ),
  ];
}

function responseElement({ status, message, headers }: HttpResponse): Item {
  const parts: Outline[] = [["code", String(status)], ["message", message], headersOutline(headers)];
  return elementOf(["response", parts], "xdmp:http");
}

function responseObject({ status, message, headers }: HttpResponse): Item {
  const object = new JsonObject();
  object.put("code", [status]);
  object.put("message", [message]);
  object.put("headers", [headersObject(headers)]);
  return object;
}

/** A header's name can hold characters that an element's cannot. */
export function headersOutline(headers: readonly Header[]): Outline {
  return ["headers", headers.map(([name, value]) => [name.replace(/^(?=[\d.-])|[^\w.-]/g, "_"), value])];
}

/** A header that is repeated has an array. */
export function headersObject(headers: readonly Header[]): JsonObject {
  const object = new JsonObject();
  for (const [name] of headers) {
    const values = headerValues(headers, name.toLowerCase());
    object.put(name, values.length > 1 ? [new JsonArray(values.map((value) => [value]))] : values);
  }
  return object;
}
