import type { TestServer } from "../support/server.ts";

export const RAPI = 'xmlns:rapi="http://marklogic.com/rest-api"';

/** Calls /v1/documents as the user "writer". A URI may be followed by more parameters. */
export function documentsOf(server: TestServer) {
  const send = (method: string, query: string, body?: string | Buffer, headers = {}) =>
    server.fetch(`/v1/documents?${query}`, {
      method,
      body: body === undefined ? body : Buffer.from(body),
      headers,
      user: "writer",
    });
  const get = (uri: string, headers = {}) => send("GET", `uri=${uri}`, undefined, headers);
  const text = async (uri: string) => (await (await get(uri)).text()).replace(/^<\?xml .*\n/, "");
  return {
    send,
    get,
    text,
    put: (uri: string, body: string | Buffer, headers = {}) => send("PUT", `uri=${uri}`, body, headers),
    metadata: async (uri: string) => JSON.parse(await text(`${uri}&category=metadata&format=json`)),
  };
}

export function multipart(...parts: [disposition: string, content: string | Buffer, type?: string][]) {
  const pieces = parts.flatMap(([disposition, content, type]) => [
    `--B\r\nContent-Disposition: ${disposition}\r\n${type ? `Content-Type: ${type}\r\n` : ""}\r\n`,
    content,
    "\r\n",
  ]);
  const body = Buffer.concat([...pieces, "--B--"].map((piece) => Buffer.from(piece)));
  return [body, { "Content-Type": "multipart/mixed; boundary=B" }] as const;
}
