import { itemText } from "../../formats/serialize/item-text.ts";
import { nodeBytes } from "../../formats/serialize/node.ts";
import { basicAuthorization, type Credentials, headerValues, type HttpRequest } from "../../http/messages.ts";
import { stringOf } from "../../model/atomize.ts";
import { CoppiceError } from "../../model/errors.ts";
import { isNode, type Item } from "../../model/item.ts";
import { ELEMENT } from "../../model/nodes/kinds.ts";
import { localOf } from "../../model/nodes/names.ts";
import type { XNode } from "../../model/nodes/node.ts";
import { BOOLEANS, choose, requireKnownOptions } from "../../model/options.ts";
import type { CallContext } from "../../xquery/context.ts";
import { CONTENT_OPTIONS } from "../xdmp/content.ts";
import { readOptions } from "../xdmp/options.ts";
import { storedCredentials } from "./credentials.ts";
import { fieldsOf, headersIn, partsOf } from "./headers.ts";

export const HTTP_OPTIONS = [
  ...[
    "headers",
    "data",
    "authentication",
    "credential-id",
    "timeout",
    "verify-cert",
    "client-cert",
    "client-key",
    "pass-phrase",
  ],
  ...["ciphers", "ssl-session-cache", ...CONTENT_OPTIONS],
];
const METHODS = { basic: "basic", digest: "digest" } as const;
const DEFAULT_TIMEOUT_SECONDS = 60;
const MAX_TIMEOUT_SECONDS = 86_400;

/** The request that the arguments of an xdmp:http- function describe. */
export function readRequest(
  context: CallContext,
  method: string,
  url: string,
  options: Item | undefined,
  data?: XNode,
): HttpRequest {
  if (!/^https?:\/\//i.test(url))
    throw new CoppiceError("XDMP-URI", "The URI must start with http:// or https://");
  const given = readOptions(options);
  const headers = headersIn(options);
  const id = given.get("credential-id");
  const credentials =
    id !== undefined
      ? storedCredentials(context, id, url)
      : partsOf(options, "authentication").map(credentialsIn).at(0);
  const body = data ? nodeBytes(data) : partsOf(options, "data").map(dataIn).at(0);
  if (body && headerValues(headers, "content-type").length === 0)
    headers.push(["content-type", "text/plain"]);
  if (credentials?.method === "basic") headers.push(basicAuthorization(credentials));
  const tls = {
    rejectUnauthorized: choose(given, "verify-cert", BOOLEANS) ?? true,
    cert: given.get("client-cert"),
    key: given.get("client-key"),
    passphrase: given.get("pass-phrase"),
    ciphers: given.get("ciphers"),
  };
  return { method, url, headers, body, credentials, tls, timeout: timeoutIn(given.get("timeout")) };
}

function dataIn(data: Item): Buffer {
  const isWrapper = isNode(data) && data.kind === ELEMENT && localOf(data.name) === "data";
  if (!isWrapper) return isNode(data) ? nodeBytes(data) : Buffer.from(itemText(data));
  const hasMarkup = data.children().some(({ kind }) => kind === ELEMENT);
  return hasMarkup ? Buffer.concat(data.children().map(nodeBytes)) : Buffer.from(data.stringValue());
}

function credentialsIn(authentication: Item): Credentials {
  const given = new Map(fieldsOf(authentication).map(([name, value]) => [name, stringOf(value)]));
  const attribute = isNode(authentication) ? authentication.attributeValue("", "method") : undefined;
  if (attribute !== undefined) given.set("method", attribute);
  requireKnownOptions(given.keys(), ["username", "password", "method"]);
  const [username, password] = [given.get("username") ?? "", given.get("password") ?? ""];
  return { username, password, method: choose(given, "method", METHODS) };
}

function timeoutIn(text: string | undefined): number {
  const seconds = Number(text ?? DEFAULT_TIMEOUT_SECONDS);
  if (seconds > 0) return Math.min(seconds, MAX_TIMEOUT_SECONDS);
  throw new CoppiceError("XDMP-INVOPTVAL", `The timeout is a number of seconds above 0, not "${text}"`);
}
