// What one request can cost the server, and what it leaves behind.
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { connect } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { until } from "../support/command.ts";
import { ownServer, PASSWORD, sharedServer, type TestServer } from "../support/server.ts";
import { multipart } from "./documents.ts";

const MEGABYTE = 1024 * 1024;
const server = sharedServer({ args: ["--memory-limit", "200"], users: { writer: ["rest-writer"] } });

/** A request whose client then neither sends more nor reads. */
async function begin({ port }: TestServer, line: string, length = 0, body = "", user = "admin") {
  const socket = connect(port, "127.0.0.1").on("error", () => {});
  onTestFinished(() => void socket.destroy());
  const head = `${line} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Basic ${btoa(`${user}:${PASSWORD}`)}`;
  await new Promise((sent) => socket.write(`${head}\r\nContent-Length: ${length}\r\n\r\n${body}`, sent));
  return socket;
}

const activeIn = async (own: TestServer) =>
  Number(
    /^coppice_http_requests_active (\d+)/m.exec(await (await own.fetch("/coppice/v1/metrics")).text())?.[1],
  );

const refusalOf = async (response: Response) => [
  response.status,
  (await response.json()).errorResponse.message,
];

test("a long header that is no digest is refused", async () => {
  const headers = { Authorization: `Digest ${"a".repeat(60_000)}` };
  expect((await server.fetch("/v1/ping", { user: null, headers })).status).toBe(401);
});

test.each(["/v1/eval", "/v1/search", "/coppice/v1/query", "/manage/v2/databases"])(
  "%s, which the server parses, takes a small body only",
  async (path) => {
    const response = await server.fetch(path, { body: Buffer.alloc(16 * MEGABYTE + 1, " ") });
    expect(await refusalOf(response)).toEqual([413, expect.stringContaining("at most 16 MB")]);
  },
);

test.each([
  ["with a length", (body) => body],
  ["in chunks", (body) => new Blob([body]).stream()],
])("a bulk write %s that memory cannot hold is refused unparsed", async (_, send) => {
  const [body, headers] = multipart(["attachment; filename=/big.xml", Buffer.alloc(26 * MEGABYTE, "<")]);
  const response = await server.fetch("/v1/documents", { body: send(body), headers, duplex: "half" });
  expect(await refusalOf(response)).toEqual([
    413,
    expect.stringContaining("200 MB, one bulk write may have at most 25 MB"),
  ]);
  expect(readdirSync(server.data).filter((name) => name.startsWith("body-"))).toEqual([]);
});

test("so is a smaller one that turns out too large", async () => {
  const [body, headers] = multipart(["attachment; filename=/dense.json", `[${"0,".repeat(10 * MEGABYTE)}0]`]);
  const response = await server.fetch("/v1/documents", { body, headers });
  expect(await refusalOf(response)).toEqual([413, expect.stringContaining("Send fewer at a time")]);
});

test("a client that goes while its login waits keeps no place", async () => {
  const headers = { Authorization: `Basic ${btoa("writer:mistyped")}` };
  for (let count = 0; count < 3; count++) await server.fetch("/v1/ping", { user: null, headers });
  const socket = await begin(server, "POST /v1/search", 10, "{", "writer");
  await once(socket.end().resume(), "close");
  // Its turn comes after that one's.
  const last = await begin(server, "GET /v1/ping", 0, "", "writer");
  await once(last, "data");
  await until(async () => expect(await activeIn(server)).toBe(0));
});

test("a file that is not read keeps no place, and a killed server's bodies are removed", async () => {
  const own = await ownServer({
    args: ["--root", "site", "--time-limit", "1"],
    files: { "site/large.txt": Buffer.alloc(32 * MEGABYTE) },
  });
  await once(await begin(own, "GET /large.txt"), "readable");
  await until(async () => expect(await activeIn(own)).toBe(0));

  const bodies = () => readdirSync(own.data).filter((name) => name.startsWith("body-"));
  await begin(own, "PUT /v1/documents?uri=/a.txt", 4 * MEGABYTE, " ".repeat(2 * MEGABYTE));
  await until(() => expect(bodies()).toHaveLength(1));
  await own.stop("SIGKILL");
  await own.start();
  expect(bodies()).toEqual([]);
});

test("one user cannot hold all the transactions", async () => {
  const own = await ownServer({ args: ["--max-requests", "4"], users: { writer: ["rest-writer"] } });
  const statuses = [];
  for (const user of ["writer", "writer", "writer", "writer", "admin", "admin"])
    statuses.push((await own.fetch("/v1/transactions", { method: "POST", user })).status);
  expect(statuses).toEqual([303, 303, 303, 503, 303, 503]);
});
