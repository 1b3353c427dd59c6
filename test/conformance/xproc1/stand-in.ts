// A server on loopback for what the cases ask of the suite's own. No request goes anywhere else.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { serializeNode } from "../../../src/formats/serialize/node.ts";
import { send } from "../../../src/http/client.ts";
import type { Send } from "../../../src/http/messages.ts";
import type { XNode } from "../../../src/model/nodes/node.ts";
import { STEP_NAMESPACE } from "../../../src/pipeline/names.ts";
import { contentTypeOfFile } from "../../../src/pipeline/resources.ts";
import { childElements } from "../../../src/model/nodes/children.ts";
import { nameOf, rootElement } from "../../../src/pipeline/trees.ts";

export const SUITE_HOST = "http://tests.xproc.org";

export interface StandIn {
  readonly send: Send;
  /** The suite lacks what its fixed services send, so that is rebuilt from the running case's expected result. */
  expected: readonly XNode[];
  close(): void;
}

interface Reply {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body?: string | Buffer;
}

const typed = (type: string, body: string | Buffer): Reply => ({ headers: { "content-type": type }, body });
const xml = (body: string) => typed("application/xml", body);
const escaped = (text: string) => text.replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`);

export async function startStandIn(tests: string): Promise<StandIn> {
  const server = createServer((request, response) => {
    void buffer(request)
      .then((body) => answer(request, body, tests, standIn.expected))
      .catch((): Reply => ({ status: 404 }))
      .then(({ status = 200, headers, body }) =>
        response.writeHead(status, { ...headers, connection: "close" }).end(body),
      );
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const standIn: StandIn = {
    expected: [],
    close: () => server.close(),
    send: (request) =>
      request.url.startsWith(`${SUITE_HOST}/`)
        ? send({ ...request, url: origin + request.url.slice(SUITE_HOST.length) })
        : Promise.reject(new Error("the runner uses no network")),
  };
  return standIn;
}

function answer(
  { url = "", headers }: IncomingMessage,
  body: Buffer,
  tests: string,
  expected: readonly XNode[],
): Reply {
  const fixed = () =>
    expected.length > 0 ? replyGiving(rootElement(expected[0])) : typed("image/png", Buffer.of(0x89));
  if (url.endsWith("r.xpl")) return { status: 302, headers: { location: url.replace(/r\.xpl$/, ".xpl") } };
  if (url.startsWith("/tests/"))
    return typed(
      contentTypeOfFile(url).replace("text/plain", '$&; charset="utf-8"'),
      readFileSync(path.join(tests, url.slice("/tests/".length))),
    );
  if (url.startsWith("/service/fixed-")) return fixed();
  switch (url) {
    case "/service/echo":
      return typed(headers["content-type"] ?? "", body);
    case "/service/echoparams": {
      const pairs = [...new URLSearchParams(String(body))];
      return xml(
        `<params>${pairs.map(([name, value]) => `<param name="${name}">${escaped(value)}</param>`).join("")}</params>`,
      );
    }
    case "/service/over-here":
      return headers.cookie ? fixed() : { status: 302, headers: { location: url, "set-cookie": "seen=1" } };
    case "/service/check-multipart":
      return xml(describeMultipart(headers, body));
    case "/docs/basic-auth/":
      return headers.authorization === `Basic ${btoa("testuser:testpassword")}`
        ? fixed()
        : { status: 401, headers: { "www-authenticate": 'Basic realm="tests"' } };
    default:
      return { status: 404 };
  }
}

/** The response that a correct p:http-request turns into this element. */
function replyGiving(element: XNode): Reply {
  const { namespace, local } = nameOf(element);
  if (namespace !== STEP_NAMESPACE) return xml(serializeNode(element));
  const [type = "", boundary, encoding] = ["content-type", "boundary", "encoding"].map((name) =>
    element.attributeValue("", name),
  );
  const children = childElements(element);
  if (local === "response") return replyGiving(children[children.length - 1]);
  if (local !== "multipart") {
    return typed(
      type,
      children.length > 0
        ? serializeNode(children[0])
        : Buffer.from(element.stringValue(), encoding ? "base64" : "utf8"),
    );
  }
  const parts = children
    .map(replyGiving)
    .flatMap(({ headers, body = "" }) => [
      `--${boundary}\r\nContent-Type: ${headers?.["content-type"]}\r\n\r\n`,
      body,
      "\r\n",
    ]);
  return typed(type, Buffer.concat([...parts, `--${boundary}--\r\n`].map((part) => Buffer.from(part))));
}

function describeMultipart(headers: IncomingMessage["headers"], body: Buffer): string {
  const [, type, boundary] = /^([^;]*);\s*boundary="?([^"]*)/.exec(headers["content-type"] ?? "") ?? [];
  const header = (name: string, value: unknown) =>
    `<header name="${name}">${escaped(String(value))}</header>`;
  const own = Object.keys(headers)
    .filter((name) => name.startsWith("x-"))
    .map((name) => header(name.replace("-", "_"), headers[name]));
  const parts = String(body)
    .split(`--${boundary}`)
    .slice(1, -1)
    .map((part) => {
      const [head, content] = part.split("\r\n\r\n");
      const fields = head
        .trim()
        .split("\r\n")
        .sort()
        .map((line) => header(...(line.split(": ") as [string, string])));
      return `<part>${fields.join("")}<body>${/xml/.test(head) ? content : escaped(content)}</body></part>`;
    });
  return `<check-multipart boundary="${boundary}" content-type="${type}">${[...own, ...parts].join("")}</check-multipart>`;
}
