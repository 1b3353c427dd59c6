import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { get } from "node:https";
import { createConnection, createServer } from "node:net";
import { connect } from "node:tls";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { until, Workspace } from "../support/command.ts";
import { ownServer, PASSWORD, sharedServer } from "../support/server.ts";
import { freePort } from "../support/sql-servers.ts";
import { XdbcClient } from "./xdbc-client.ts";

const server = sharedServer({ args: ["--max-body", "1"], users: { ann: ["rest-reader"], guessed: [] } });
const basic = (user, password) => ({ Authorization: `Basic ${btoa(`${user}:${password}`)}` });
const statusOf = async (path, sent) => (await server.fetch(path, sent)).status;
const md5 = (text) => createHash("md5").update(text).digest("hex");

describe("credentials", () => {
  const digest = (password, signed, nonce = "any") => {
    const response = md5(`${md5(`ann:public:${password}`)}:${nonce}:1:c:auth:${md5(`GET:${signed}`)}`);
    const fields = `nonce="${nonce}", uri="${signed}", qop="auth", nc="1", cnonce="c", response="${response}"`;
    return { Authorization: `Digest username="ann", realm="public", ${fields}` };
  };

  test("nobody gets a digest challenge, unless a script asks", async () => {
    const challenge = async (headers) =>
      (await server.fetch("/v1/ping", { user: null, headers })).headers.get("WWW-Authenticate");
    expect(await challenge({})).toMatch(/^Digest realm="public", qop="auth", nonce="\w+", opaque="\w+"$/);
    expect(await challenge({ "X-Requested-With": "fetch" })).toBeNull();
  });

  test.each([
    ["a digest", digest(PASSWORD, "/v1/ping"), 204],
    ["a digest of another password", digest("other", "/v1/ping"), 401],
    ["a digest of another path", digest(PASSWORD, "/v1/search"), 401],
    ["a password", basic("ann", PASSWORD), 204],
    ["an unknown user", basic("unknown", ""), 401],
    ["another scheme", { Authorization: "Bearer x" }, 401],
  ])("%s gives %j", async (_, headers, status) => {
    expect(await statusOf("/v1/ping", { user: null, headers })).toBe(status);
  });

  test("guesses in parallel are refused before they are checked, and other users are served", async () => {
    const leaving = new AbortController();
    const guess = (index) =>
      statusOf("/v1/ping", { user: null, headers: basic("guessed", index), signal: leaving.signal });
    for (let index = 0; index < 4; index++) expect(await guess(index)).toBe(401);
    const statuses = [];
    const guesses = Array.from({ length: 40 }, (_, index) =>
      guess(index).then((status) => statuses.push(status)),
    );
    await until(() => expect(statuses).toContain(429));
    expect(await statusOf("/v1/ping", { user: "ann" })).toBe(204);
    leaving.abort();
    await Promise.allSettled(guesses);
  });

  test("the printed link signs in once, with a cookie that signing out ends", async () => {
    const token = /#token=(\S+)/.exec(server.stdout)[1];
    const signIn = () => server.fetch("/coppice/v1/session", { user: null, json: { token } });
    const cookie = (await signIn()).headers.get("Set-Cookie");
    expect(cookie).toMatch(/HttpOnly; SameSite=Strict/);
    const sent = { user: null, headers: { Cookie: cookie.split(";")[0] } };
    expect(await (await server.fetch("/coppice/v1/session", sent)).json()).toMatchObject({ user: "admin" });
    expect((await signIn()).status).toBe(401);
    await server.fetch("/coppice/v1/session", { ...sent, method: "DELETE" });
    expect(await statusOf("/v1/ping", sent)).toBe(401);
  });

  test("a new password ends a browser's sign-in", async () => {
    await server.configure({ "user-name": "bob", password: "first", role: ["rest-reader"] });
    const signedIn = await server.fetch("/coppice/v1/session", {
      user: null,
      json: { user: "bob", password: "first" },
    });
    const sent = { user: null, headers: { Cookie: signedIn.headers.get("Set-Cookie").split(";")[0] } };
    expect(await statusOf("/v1/ping", sent)).toBe(204);
    await server.configure({ "user-name": "bob", password: "second" });
    expect(await statusOf("/v1/ping", sent)).toBe(401);
  });

  test.each([
    [{ "Sec-Fetch-Site": "cross-site" }, 403],
    [{ "Sec-Fetch-Site": "same-site" }, 403],
    [{ Origin: "http://localhost:1" }, 403],
    [{ Origin: "null" }, 403],
    [{ Referer: "http://localhost:1/page" }, 403],
    [{ "Sec-Fetch-Site": "same-origin" }, 200],
  ])("a browser's request with %j gives %i", async (headers, status) => {
    expect(await statusOf("/v1/eval", { form: { xquery: "1" }, headers })).toBe(status);
  });
});

test("a start says so if COPPICE_ADMIN_PASSWORD is not the password", async () => {
  const changed = await ownServer({ configuration: [{ "user-name": "admin", password: "another secret" }] });
  await changed.stop();
  expect(changed.stderr).not.toContain("COPPICE_ADMIN_PASSWORD");
  await changed.start();
  await until(() =>
    expect(changed.stderr).toContain("COPPICE_ADMIN_PASSWORD counts only at the first start"),
  );
});

describe("routes", () => {
  test.each(["/LATEST/ping", "/manage/LATEST", "/manage/LATEST/databases", "/admin/LATEST/timestamp"])(
    "%s is one",
    async (path) => {
      expect((await server.fetch(path)).ok).toBe(true);
    },
  );

  test.each([
    ["admin", "/v1/graphs", "does not have this endpoint"],
    ["admin", "/page.xqy", "root is / in the database Modules"],
    ["ann", "/page.xqy", 'nothing at /page.xqy"'],
  ])("%s is told of %s: %s", async (user, path, text) => {
    const response = await server.fetch(path, { user });
    expect([response.status, await response.text()]).toEqual([404, expect.stringContaining(text)]);
  });

  test("a compressed body is not stored as it is", async () => {
    const sent = { method: "PUT", body: gzipSync("text"), headers: { "Content-Encoding": "gzip" } };
    expect(await statusOf("/v1/documents?uri=/a.bin", sent)).toBe(415);
  });

  test.each([
    ["/manage/v2/users/admin", { method: "DELETE" }],
    ["/manage/v2/users/admin/properties", { method: "PUT", json: { role: [] } }],
  ])("the last administrator stays, whatever %s gets", async (path, sent) => {
    const response = await server.fetch(path, sent);
    expect([response.status, await response.text()]).toEqual([
      400,
      expect.stringContaining("no administrator"),
    ]);
  });
});

describe("limits", () => {
  test.each([
    ["GET /v1/documents?uri=/雪.xml HTTP/1.1", /^HTTP.1.1 400 .*Percent-encode it/s],
    [`GET /v1/ping HTTP/1.1\r\nLong: ${"x".repeat(66_000)}`, /^HTTP.1.1 431 .*too long/s],
  ])("malformed request %# is told why", async (head, answer) => {
    const socket = createConnection(server.port, "127.0.0.1").on("error", () => {});
    socket.write(`${head}\r\nHost: localhost\r\n\r\n`);
    expect(String(await once(socket, "data"))).toMatch(answer);
    socket.destroy();
  });

  const big = `xquery=1${" ".repeat(1024 * 1024)}`;

  test.each([
    ["with a length", () => big],
    ["in chunks", () => new Blob([big]).stream()],
  ])("too large a body, %s, is refused", async (_, body) => {
    expect(await statusOf("/v1/eval", { body: body(), duplex: "half" })).toBe(413);
  });

  test.each(["REST", "XDBC"])(
    "a full server answers 503 but still pings and ends a batch, and SIGTERM lets a request of %s finish",
    async (protocol) => {
      const small = await ownServer({ args: ["--max-requests", "1"] });
      const query = 'xdmp:log("Begun"), xdmp:sleep(1500), xdmp:document-insert("/a.xml", <a/>), "Done"';
      const batch = new XdbcClient(small.port);
      await batch.insert("uri=/b.xml&nocommit", "<b/>");
      const slow =
        protocol === "REST"
          ? small.query(query)
          : new XdbcClient(small.port).eval(query).then(({ items }) => items);
      await until(() => expect(small.stderr).toContain("Begun"));
      const [refused, ping] = await Promise.all([
        small.fetch("/v1/eval", { form: { xquery: "1" } }),
        small.fetch("/v1/ping"),
      ]);
      expect([refused.status, refused.headers.get("Retry-After"), ping.status]).toEqual([503, "1", 204]);
      expect((await batch.insert("uri=/c.xml", "<c/>")).status).toBe(200);
      expect(await Promise.all([small.stop("SIGTERM"), slow])).toEqual([0, ["Done"]]);
      await small.start();
      expect(await small.query("count(doc())")).toEqual(["3"]);
    },
  );
});

describe("ports", () => {
  test("a server in the configuration has its port for as long as it is enabled", async () => {
    const port = await freePort();
    const ping = () => fetch(`http://127.0.0.1:${port}/v1/ping`, { headers: basic("admin", PASSWORD) });
    const rest = { "modules-database": "Modules", "url-rewriter": "/MarkLogic/rest-api/rewriter.xml" };
    await server.configure({ "server-name": "second", port, ...rest });
    await until(async () => expect((await ping()).status).toBe(204));
    await server.configure({ "server-name": "second", enabled: false });
    await until(() => expect(ping()).rejects.toThrow());
  });

  test("a port that is taken is named, and a made-up password is shown once", async () => {
    const rival = createServer().listen(0, "127.0.0.1");
    onTestFinished(() => void rival.close());
    await once(rival, "listening");
    const workspace = new Workspace();
    const serve = () => workspace.coppice("serve", "--port", String(rival.address().port));
    expect(await serve()).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/admin has the password [\w-]{20} /),
      stderr: expect.stringMatching(/another program has it.*--port/),
    });
    expect((await serve()).stdout).toBe("");
  });

  test("files that are no certificate and key are named", async () => {
    const workspace = new Workspace({ "site.der": "no PEM" });
    const args = ["--port", "0", "--tls-cert", "site.der", "--tls-key", "site.der"];
    expect(await workspace.coppice("serve", ...args)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("site.der and site.der are not a certificate"),
    });
  });

  test.skipIf(spawnSync("openssl", ["version"]).error && !process.env.CI)("it serves TLS", async () => {
    const { path } = new Workspace();
    const request =
      "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=test";
    execFileSync("openssl", [...request.split(" "), "-addext", "subjectAltName=IP:127.0.0.1"], {
      cwd: path,
      stdio: "pipe",
    });
    const secure = await ownServer({ args: ["--tls-cert", `${path}/cert`, "--tls-key", `${path}/key`] });
    const options = { ca: readFileSync(`${path}/cert`), headers: basic("admin", PASSWORD), agent: false };
    const [response] = await once(get(`${secure.url}/v1/ping`, options), "response");
    expect(response.statusCode).toBe(204);
    const xcc = new XdbcClient(connect(secure.port, "127.0.0.1", { ca: options.ca }));
    expect((await xcc.eval("xdmp:get-request-protocol()")).items).toEqual(["https"]);
  });
});
