import { asBuffer } from "../../formats/encoding.ts";
import { isXmlType, mediaTypeOf, parameterOf } from "../../formats/media-types.ts";
import { baseUri } from "../../functions/fn/accessors.ts";
import { basicAuthorization, type Credentials, type HttpResponse } from "../../http/messages.ts";
import { followRedirects } from "../../http/redirects.ts";
import { CoppiceError } from "../../model/errors.ts";
import { childElements } from "../../model/nodes/children.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { resolveUri } from "../../model/uri.ts";
import { stepName } from "../names.ts";
import {
  accessError,
  contentTypeOfFile,
  isFileUri,
  isHttpUri,
  parseResource,
  readFileResource,
} from "../resources.ts";
import { serializationFrom } from "../serialization.ts";
import { elementDocument, nameOf, plainAttributes, rootElement } from "../trees.ts";
import { SERIALIZATION_STEP_OPTIONS } from "./files.ts";
import { decodeEntity, encodeEntity } from "./http-bodies.ts";
import type { Step, StepDefinition } from "./step.ts";

const METHODS_WITH_BODY = ["POST", "PUT", "PATCH"];

interface Message {
  readonly method: string;
  readonly headers: Headers;
  readonly body?: Uint8Array;
}

async function run(step: Step): Promise<XNode[]> {
  const request = rootElement(step.source);
  if (!nameOf(request).equals(stepName("request")))
    throw new CoppiceError("XC0040", "Its input must be a c:request element");
  const [isDetailed, isStatusOnly] = [isSet(request, "detailed"), isSet(request, "status-only")];
  if (isStatusOnly && !isDetailed) throw new CoppiceError("XC0004", '"status-only" needs "detailed"');
  const response = await exchange(request, readRequest(request, step), step);
  const [url, bytes] = [response.url, asBuffer(response.body)];

  const headers = new Headers(response.headers.map((header) => [...header]));
  const override = request.attributeValue("", "override-content-type");
  if (override !== undefined) headers.set("content-type", override);
  const contentType = headers.get("content-type") ?? "";
  if (mediaTypeOf(contentType).startsWith("multipart/") && !parameterOf(contentType, "boundary")) {
    throw new CoppiceError("XC0030", `The response cannot be read as ${contentType}`);
  }
  const hasBody = bytes.length > 0 && !isStatusOnly;
  if (hasBody && !isDetailed && isXmlType(contentType))
    return [parseResource({ uri: url, bytes, contentType }, "XC0030")];
  const body = hasBody ? [decodeEntity(url, headers, bytes)] : [];
  if (!isDetailed) return body;
  const fields = response.headers.map(([name, value]) =>
    elementDocument({ name: stepName("header"), attributes: plainAttributes({ name, value }) }),
  );
  const tag = {
    name: stepName("response"),
    attributes: plainAttributes({ status: String(response.status) }),
  };
  return [elementDocument(tag, isStatusOnly ? [] : [...fields, ...body], url)];
}

function isSet(request: XNode, attribute: string): boolean {
  return ["true", "1"].includes(request.attributeValue("", attribute) ?? "");
}

function readRequest(request: XNode, step: Step): Message {
  const method = request.attributeValue("", "method")?.toUpperCase();
  if (method === undefined) throw new CoppiceError("XC0006", "A c:request needs a method");
  const headers = new Headers();
  const children = childElements(request);
  for (const header of children.filter((child) => nameOf(child).local === "header")) {
    try {
      headers.append(header.attributeValue("", "name") ?? "", header.attributeValue("", "value") ?? "");
    } catch (error) {
      throw accessError("XC0020", "send a header", error);
    }
  }
  const content = children.find((child) => nameOf(child).local !== "header");
  if (!content) return { method, headers };
  if (!METHODS_WITH_BODY.includes(method))
    throw new CoppiceError("XC0005", `A ${method} request cannot have a body`);
  const entity = encodeEntity(
    content,
    serializationFrom((name) => step.given(name)),
  );
  for (const [name, value] of entity.headers) {
    if (contradicts(headers.get(name), value))
      throw new CoppiceError("XC0020", `The header ${name} contradicts the body`);
    headers.set(name, value);
  }
  return { method, headers, body: entity.bytes };
}

function contradicts(given: string | null, implied: string): boolean {
  if (given === null) return false;
  const boundary = parameterOf(given, "boundary");
  return (
    mediaTypeOf(given) !== mediaTypeOf(implied) ||
    (boundary !== undefined && boundary !== parameterOf(implied, "boundary"))
  );
}

async function exchange(
  request: XNode,
  message: Message,
  step: Step,
): Promise<HttpResponse & { url: string }> {
  const href = request.attributeValue("", "href");
  if (href === undefined) throw new CoppiceError("XC0006", "A c:request needs an href");
  const url = resolveUri(href, baseUri(request));
  const credentials = credentialsOf(request);
  if (isFileUri(url) && message.method === "GET") {
    const headers = [["content-type", contentTypeOfFile(url)]] as const;
    return { status: 200, message: "OK", headers, url, body: readFileResource(url, "XD0011").bytes };
  }
  if (!isHttpUri(url))
    throw accessError("XD0012", `${message.method} ${url}`, new Error("only http: and https: are supported"));
  const isUnasked = credentials?.method === "basic" && isSet(request, "send-authorization");
  const headers = [...message.headers, ...(isUnasked ? [basicAuthorization(credentials)] : [])];
  try {
    return await followRedirects(step.environment.send, { ...message, url, headers, credentials });
  } catch (error) {
    throw accessError("XD0011", `${message.method} ${url}`, error);
  }
}

function credentialsOf(request: XNode): Credentials | undefined {
  const [username, password = "", given] = ["username", "password", "auth-method"].map((name) =>
    request.attributeValue("", name),
  );
  if (username === undefined) return undefined;
  const method = given?.toLowerCase();
  if (method === "basic" || method === "digest") return { username, password, method };
  throw new CoppiceError(
    "XC0003",
    `The auth-method must be Basic or Digest${given === undefined ? "" : `: ${given} is not supported`}`,
  );
}

export const httpRequest: StepDefinition = {
  type: "p:http-request",
  inputs: ["source"],
  outputs: ["result*"],
  options: SERIALIZATION_STEP_OPTIONS,
  run,
};
