import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { sharedDatabase } from "../javascript/shared-database.ts";
import { until, Workspace } from "../support/command.ts";

const seen: string[] = [];

function hasDigest({ method, url, headers }: IncomingMessage, algorithm: string): boolean {
  const field = (name: string) => new RegExp(`\\b${name}="?([^",]*)`).exec(headers.authorization ?? "")?.[1];
  const hash = (...parts: unknown[]) => createHash(algorithm).update(parts.join(":")).digest("hex");
  const expected = hash(
    hash("ann", "a, b", "sécret"),
    "n1",
    field("nc"),
    field("cnonce"),
    "auth",
    hash(method, url),
  );
  return field("response") === expected && field("opaque") === "o";
}

async function answer(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
  const { method, url = "", headers } = request;
  const body = await buffer(request);
  const send = (type: string, content: string | Buffer, more = {}) =>
    response.writeHead(200, { "content-type": type, ...more }).end(content);
  const challenge = (text: string) => response.writeHead(401, { "www-authenticate": text }).end();
  const [path, query] = url.split("?");
  seen.push(url);
  switch (path) {
    case "/echo":
      return send("text/plain", [method, headers["content-type"], headers["x-a"], body].join("|"));
    case "/xml":
      return send("application/xml", "<a>é</a>", { "Set-Cookie": ["a=1", "b=2"] });
    case "/json":
      return send("application/problem+json", `{"n": 1}`);
    case "/latin":
      return send(`text/plain${query ? `; charset=${query}` : ""}`, Buffer.from("é", "latin1"));
    case "/gzip":
      return send("text/plain", gzipSync("packed"), { "content-encoding": "gzip" });
    case "/moved":
      return response.writeHead(302, { location: "/xml" }).end();
    case "/basic":
      return headers.authorization === `Basic ${Buffer.from("ann:sécret").toString("base64")}`
        ? send("text/plain", "in")
        : challenge(`Basic realm="r"`);
    case "/digest":
      return hasDigest(request, query.replace("-", ""))
        ? send("text/plain", `in ${body.toString()}`)
        : challenge(
            `Negotiate, Digest realm="a, b", qop="auth,auth-int", nonce="n1", opaque="o", algorithm=${query}`,
          );
    case "/parts":
      return send(
        "multipart/mixed; boundary=b",
        "--b\r\nContent-Type: application/xml\r\n\r\n<a>1</a>\r\n--b--",
      );
    case "/cut":
      return request.socket.destroy();
    case "/silent":
      return undefined;
    default:
      return response.writeHead(404, "Not Here").end();
  }
}

const server = createServer((request, response) => void answer(request, response)).listen(0, "127.0.0.1");
await once(server, "listening");
afterAll(() => void server.close().closeAllConnections());
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const { db, script } = await sharedDatabase();

const call = (method: string, path: string, options = "", data?: string) =>
  `xdmp:http-${method}("${origin}${path}", <options xmlns="xdmp:http">${options}</options>${data ? `, ${data}` : ""})`;
const login = (method = "", password = "sécret") =>
  `<authentication${method && ` method="${method}"`}><username>ann</username><password>${password}</password></authentication>`;

const STORED = `<credential-id>{ xdmp:credential-id("c") }</credential-id>`;

/** A string is the code of an error. */
const CASES: [query: string, expected: unknown[] | string][] = [
  [`${call("get", "/xml")}[2]/a`, ["<a>é</a>"]],
  [`${call("get", "/xml")}[1]/*:headers/*:set-cookie/string()`, ["a=1", "b=2"]],
  [`${call("get", "/json")}[2]/n + 1`, [2]],
  [`${call("get", "/none")}/(*:code, *:message)/string()`, ["404", "Not Here"]],
  [`${call("get", "/moved")}//*:location/string()`, ["/xml"]],
  [`count(${call("head", "/gzip")})`, [1]],
  [`string(${call("get", "/gzip")}[2])`, ["packed"]],
  [`string(${call("get", "/xml", "<format>text</format>")}[2])`, ["<a>é</a>"]],
  [`xdmp:binary-size(${call("get", "/xml", "<format>binary</format>")}[2]/binary())`, [9]],
  [`string(${call("get", "/latin?iso-8859-1")}[2])`, ["é"]],
  [`string(${call("get", "/latin", "<encoding>latin1</encoding>")}[2])`, ["é"]],
  [call("get", "/latin"), "XDMP-DOCUTF8SEQ"],
  [`string(${call("delete", "/echo", "<headers><x-a>1</x-a><X-A>2</X-A></headers>")}[2])`, ["DELETE||1, 2|"]],
  [`string(${call("options", "/echo")}[2])`, ["OPTIONS|||"]],
  [`string(${call("post", "/echo", "<data>a&amp;é</data>")}[2])`, ["POST|text/plain||a&é"]],
  [
    `string(${call("put", "/echo", "<headers><Content-Type>text/xml</Content-Type></headers>", "<a/>")}[2])`,
    ["PUT|text/xml||<a/>"],
  ],
  [`string(${call("patch", "/echo", "", `binary { "4142" }`)}[2])`, ["PATCH|text/plain||AB"]],
  [`string(${call("get", "/basic", login())}[2])`, ["in"]],
  [`string(${call("get", "/basic", login("basic"))}[2])`, ["in"]],
  [`string(${call("get", "/basic", login("basic", "wrong"))}/*:code)`, ["401"]],
  [`string(${call("post", "/digest?MD5", login("digest"), "text { 'b' }")}[2])`, ["in b"]],
  [`string(${call("get", "/digest?SHA-256", login())}[2])`, ["in "]],
  [call("get", "/basic", login("digest")), "XDMP-AUTHMETHOD"],
  [call("get", "/basic", login("aws4")), "XDMP-INVOPTVAL"],
  [call("get", "/echo", "<headers><x-a>1&#13;&#10;x-b: 2</x-a></headers>"), "XDMP-ARG"],
  [call("get", "/echo", "<proxy>a</proxy>"), "XDMP-INVOPTNAM"],
  [`${call("get", "/parts")}[position() > 1]/string()`, ["application/xml", "1"]],
  [call("get", "/basic", STORED), "SEC-CREDDNE"],
  [
    `xdmp:eval('import module namespace sec = "http://marklogic.com/xdmp/security" at "/MarkLogic/security.xqy";
      sec:create-credential("c", "", "ann", "sécret", (), (), false(), sec:uri-credential-target("${origin}/digest.*", "digest"), ())[0]',
      (), map:entry("database", xdmp:security-database())); string(${call("get", "/digest?MD5", STORED)}[2])`,
    ["in "],
  ],
  [call("get", `/echo?${origin}/digest`, STORED), "SEC-PRIV"],
  [`xdmp:document-get("${origin}/xml")/a`, ["<a>é</a>"]],
  [`xdmp:document-get("${origin}/none")`, "SVC-SOCRECV"],
  [`xdmp:http-get("file:///a")`, "XDMP-URI"],
  [call("post", "/cut"), "SVC-SOCRECV"],
  [
    `try { ${call("get", "/silent", "<timeout>0.05</timeout>")} } catch ($e) { string($e/error:code) }`,
    ["SVC-SOCRECV"],
  ],
];

test.each(CASES.map(([query, expected]) => [query.replaceAll(origin, ""), query, expected] as const))(
  "%s",
  async (_, query, expected) => {
    if (typeof expected === "string")
      await expect(db.xquery(query)).rejects.toMatchObject({ code: expected });
    else expect(await db.xquery(query)).toEqual(expected);
  },
);

test("JavaScript gives options, and gets the response, as objects", async () => {
  const code = `
    const [head, body] = xdmp.httpPost(origin + "/digest?MD5", { authentication, data: { a: [1] }, verifyCert: true });
    const echo = xdmp.httpGet(origin + "/echo", { headers: { "x-a": ["1", "2"] } }).toArray()[1];
    Sequence.from([head.code + 1, head.headers["content-type"], String(body), String(echo)])`;
  const authentication = { username: "ann", password: "sécret" };
  expect(await script(code, { origin, authentication })).toEqual([
    201,
    "text/plain",
    `in {"a":[1]}`,
    "GET||1, 2|",
  ]);
});

test("a task that is stopped after a request is not run again", async () => {
  const space = new Workspace({ "post.xqy": call("post", "/silent?task") });
  const running = space.start("run", "-e", `xdmp:spawn("post.xqy")`);
  await until(() => expect(seen).toContain("/silent?task"));
  await running.kill();
  await expect((await space.open({ runTasks: "all" })).waitForTasks()).rejects.toThrow("COPPICE-INTERRUPTED");
  expect(seen.filter((url) => url === "/silent?task")).toHaveLength(1);
});

test.skipIf(spawnSync("openssl", ["version"]).error && !process.env.CI)(
  "a certificate is verified, unless verify-cert is false",
  async () => {
    const { path } = new Workspace();
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test";
    spawnSync("openssl", request.split(" "), { cwd: path });
    const [key, cert] = ["key", "cert"].map((name) => readFileSync(`${path}/${name}`));
    const secure = createSecureServer({ key, cert }, (_, response) => response.end()).listen(0, "127.0.0.1");
    onTestFinished(() => secure.close().closeAllConnections());
    await once(secure, "listening");
    const get = (options: string) =>
      db.xquery(
        `string(xdmp:http-get("https://127.0.0.1:${(secure.address() as AddressInfo).port}/", ${options})/*:code)`,
      );
    expect(await get(`map:entry("verifyCert", false())`)).toEqual(["200"]);
    await expect(get("()")).rejects.toThrow("self-signed");
  },
);
