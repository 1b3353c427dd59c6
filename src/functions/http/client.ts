import { formatOfContentType, mediaTypeOf, parameterOf } from "../../formats/media-types.ts";
import { headerValues, type HttpResponse, withoutPassword } from "../../http/messages.ts";
import type { Item, Sequence } from "../../model/item.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { elementOf } from "../../model/nodes/outline.ts";
import { type Builtin, builtin } from "../../xquery/builtin.ts";
import type { CallContext } from "../../xquery/context.ts";
import { type Content, formatOption, readContent } from "../xdmp/content.ts";
import { configuredMimetypes } from "../xdmp/databases.ts";
import { readKnownOptions } from "../xdmp/options.ts";
import { headersOutline, objectWithHeaders } from "./headers.ts";
import { decodeMultipart, type Form } from "./multipart.ts";
import { HTTP_OPTIONS, readRequest } from "./request-options.ts";

const METHODS_WITH_BODY = ["post", "put", "patch"];
const METHODS = ["get", "head", "options", "delete", ...METHODS_WITH_BODY];

export const httpClientFunctions = METHODS.flatMap((method) => [row(method, false), row(method, "only")]);

function row(method: string, form: Form): Builtin {
  const hasBody = METHODS_WITH_BODY.includes(method);
  return builtin({
    signature: `xdmp:http-${method}($uri as xs:string, $options as item()?${hasBody ? ", $data as node()?" : ""}) as item()+`,
    optional: hasBody ? 2 : 1,
    javascript: form,
    effects: ["side-effect"],
    privilege: `xdmp-http-${method}`,
    doc: `Makes a ${method.toUpperCase()} request. Returns the response's code, message and headers, and then its body as a document.`,
    run: (context, uri: string, options?: Item, data?: XNode) => {
      const given = readKnownOptions(options, HTTP_OPTIONS);
      const response = context.services.http(readRequest(context, method.toUpperCase(), uri, options, data));
      return [headOf(response, form), ...bodyOf(context, response, uri, given, form)];
    },
  });
}

function headOf({ status, message, headers }: HttpResponse, form: Form): Item {
  if (form) return objectWithHeaders(headers, { code: status, message });
  return elementOf(
    ["response", [["code", String(status)], ["message", message], headersOutline(headers)]],
    "xdmp:http",
  );
}

function bodyOf(
  context: CallContext,
  response: HttpResponse,
  uri: string,
  options: ReadonlyMap<string, string>,
  form: Form,
): Sequence {
  if (response.body.length === 0) return [];
  const type = contentTypeOf(response);
  const boundary = mediaTypeOf(type).startsWith("multipart/") ? parameterOf(type, "boundary") : undefined;
  if (boundary && !formatOption(options))
    return decodeMultipart(context, response.body, boundary, options, form);
  return [readContent(contentOf(context, response, uri), options)];
}

export function contentOf(context: CallContext, response: HttpResponse, uri: string): Content {
  const type = contentTypeOf(response);
  const format = formatOfContentType(type, configuredMimetypes(context));
  return { bytes: response.body, uri: withoutPassword(uri), format, encoding: parameterOf(type, "charset") };
}

function contentTypeOf({ headers }: HttpResponse): string {
  return headerValues(headers, "content-type").at(0) ?? "";
}
