import { baseUri } from "../../functions/fn/accessors.ts";
import { CoppiceError } from "../../model/errors.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { resolveUri } from "../../model/uri.ts";
import { stepName } from "../names.ts";
import {
  accessError,
  contentTypeOfFile,
  type HttpRequest,
  isFileUri,
  isHttpUri,
  isXmlType,
  mediaTypeOf,
  parameterOf,
  parseResource,
  readFileResource,
  send,
} from "../resources.ts";
import { serializationFrom } from "../serialization.ts";
import { childElements, elementDocument, nameOf, plainAttributes, rootElement } from "../trees.ts";
import { SERIALIZATION_STEP_OPTIONS } from "./files.ts";
import { decodeEntity, encodeEntity } from "./http-bodies.ts";
import type { Step, StepDefinition } from "./step.ts";

const METHODS_WITH_BODY = ["POST", "PUT", "PATCH"];

interface Answer {
  readonly response: Response;
  readonly url: string;
  readonly bytes: Buffer;
}

async function run(step: Step): Promise<XNode[]> {
  const request = rootElement(step.source);
  if (!nameOf(request).equals(stepName("request")))
    throw new CoppiceError("XC0040", "Its input must be a c:request element");
  const [isDetailed, isStatusOnly] = [isSet(request, "detailed"), isSet(request, "status-only")];
  if (isStatusOnly && !isDetailed) throw new CoppiceError("XC0004", '"status-only" needs "detailed"');
  const { response, url, bytes } = await exchange(request, readRequest(request, step), step);

  const headers = new Headers(response.headers);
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
  const fields = [...response.headers].map(([name, value]) =>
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

function readRequest(request: XNode, step: Step): HttpRequest {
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

async function exchange(request: XNode, message: HttpRequest, step: Step): Promise<Answer> {
  const href = request.attributeValue("", "href");
  if (href === undefined) throw new CoppiceError("XC0006", "A c:request needs an href");
  const uri = resolveUri(href, baseUri(request));
  const authorization = authorizationOf(request);
  if (isFileUri(uri) && message.method === "GET") {
    const response = new Response(null, { headers: { "content-type": contentTypeOfFile(uri) } });
    return { response, url: uri, bytes: Buffer.from(readFileResource(uri, "XD0011").bytes) };
  }
  if (!isHttpUri(uri))
    throw accessError("XD0012", `${message.method} ${uri}`, new Error("only http: and https: are supported"));
  const attempt = async (): Promise<Answer> => {
    try {
      const sent = await send(step.environment.fetch, uri, message);
      return { ...sent, bytes: Buffer.from(await sent.response.arrayBuffer()) };
    } catch (error) {
      throw accessError("XD0011", `${message.method} ${uri}`, error);
    }
  };
  if (authorization === undefined) return attempt();
  const unasked = isSet(request, "send-authorization") ? undefined : await attempt();
  if (unasked && unasked.response.status !== 401) return unasked;
  message.headers.set("authorization", authorization);
  return attempt();
}

function authorizationOf(request: XNode): string | undefined {
  const [user, password = "", method] = ["username", "password", "auth-method"].map((name) =>
    request.attributeValue("", name),
  );
  if (user === undefined) return undefined;
  if (method?.toLowerCase() === "basic")
    return `Basic ${Buffer.from(`${user}:${password}`).toString("base64")}`;
  throw new CoppiceError(
    "XC0003",
    `The auth-method must be Basic${method === undefined ? "" : `: ${method} is not supported`}`,
  );
}

export const httpRequest: StepDefinition = {
  type: "p:http-request",
  inputs: ["source"],
  outputs: ["result*"],
  options: SERIALIZATION_STEP_OPTIONS,
  run,
};
