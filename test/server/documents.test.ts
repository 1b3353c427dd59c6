import { randomBytes } from "node:crypto";
import marklogic from "marklogic";
import { describe, expect, onTestFinished, test } from "vitest";
import { partsOf, PASSWORD, sharedServer } from "../support/server.ts";
import { documentsOf, multipart, RAPI } from "./documents.ts";

const server = sharedServer({
  users: { reader: ["rest-reader"], writer: ["rest-writer"], manager: ["rest-admin"] },
});
const { put, get, text, metadata, send } = documentsOf(server);

async function setProperties(json: object): Promise<void> {
  const change = (method, body?) =>
    server.fetch("/v1/config/properties", { method, json: body, user: "manager" });
  onTestFinished(async () => void (await change("DELETE")));
  expect((await change("PUT", json)).status).toBe(204);
}

describe("content", () => {
  test.each([
    ["/a.xml", "text/plain", "<a>é</a>", "application/xml", "xml", "<a>é</a>"],
    ["/a.json", "", '{"n": 1.10}', "application/json", "json", '{"n":1.10}'],
    ["/string.json", "", '"a\\"b"', "application/json", "json", '"a\\"b"'],
    ["/by-type", "application/geo+json", "[1]", "application/json", "json", "[1]"],
    ["/bom.txt", "", "\ufeffa\r\nb", "text/plain", "text", "a\r\nb"],
    ["/empty.txt", "", "", "text/plain", "text", ""],
    ["/latin.txt", "text/plain; charset=iso-8859-1", Buffer.of(0xe9), "text/plain", "text", "é"],
    ["/wide.xml", "", Buffer.from("\ufeff<雪/>", "utf16le"), "application/xml", "xml", "<雪/>"],
    ["/a.png", "", "bytes", "image/png", "binary", "bytes"],
    ["/mended.xml&repair=full", "", "<a><b>1</c></a>", "application/xml", "xml", "<a><b>1</b></a>"],
    ["/open.xml&repair=full", "", "<a><b>", "application/xml", "xml", "<a><b/></a>"],
  ])("%s is written and read", async (query, sent, body, type, format, content) => {
    const uri = query.split("&")[0];
    expect((await put(query, body, { "Content-Type": sent })).status).toBe(201);
    expect((await put(query, body, { "Content-Type": sent })).status).toBe(204);
    const { status, headers } = await get(uri);
    expect([status, headers.get("Content-Type")?.split(";")[0]]).toEqual([200, type]);
    expect(headers.get("vnd.marklogic.document-format")).toBe(format);
    expect((await send("HEAD", `uri=${uri}`)).headers.get("Content-Length")).toBe(
      headers.get("Content-Length"),
    );
    expect(await text(uri)).toBe(content);
  });

  test.each([
    ["PUT", "uri=/bad.xml", "<a>", 400, "XDMP-DOCUNEOF"],
    ["PUT", "uri=/bad.json", "<a/>", 400, "XDMP-JSON"],
    ["PUT", "uri=/a b.txt", "", 400, "REST-INVALIDPARAM"],
    ["PUT", "", "", 400, "REST-REQUIREDPARAM"],
    ["PUT", "uri=/x.txt&perm:nobody-has=read", "", 400, "SEC-ROLEDNE"],
    ["PUT", "uri=/x.txt&perm:app-user=fly", "", 400, "SEC-INVALCAP"],
    ["PUT", "uri=/x.txt&quality=high", "", 400, "RESTAPI-INVALIDCONTENT"],
    ["PUT", "uri=/x.txt&temporal-collection=t", "", 400, "REST-UNSUPPORTEDPARAM"],
    ["PUT", "uri=/x.txt&category=collections", "{}", 404, "RESTAPI-NODOCUMENT"],
    ["PUT", "uri=/x.xqy&database=Modules", "1", 403, "SEC-PRIV"],
    ["PUT", "uri=/x.txt&txid=none", "", 400, "XDMP-RWINVAL"],
    ["POST", "", "text", 400, "REST-REQUIREDPARAM"],
    ["GET", "uri=/x.txt", undefined, 404, "RESTAPI-NODOCUMENT"],
    ["GET", "uri=/x.txt&category=colour", undefined, 400, "REST-INVALIDPARAM"],
  ])("%s ?%s is refused", async (method, query, body, status, code) => {
    const response = await send(method, query, body);
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(code)]);
  });

  test("a fault in text that has no URI is placed by line and column", async () => {
    const body = new URLSearchParams({ xquery: 'xdmp:unquote("<a></b>")' });
    expect(await (await server.fetch("/v1/eval", { method: "POST", body })).text()).toContain(
      "(line 1, column 4 of the input) at <query>:1:1",
    );
  });

  test.each([
    ["bytes=2-4", 206, "234"],
    ["bytes=8-", 206, "89"],
    ["bytes=-3", 206, "789"],
    ["bytes=8-99", 206, "89"],
    ["bytes=0-1,4-5", 200, "0123456789"],
    ["bytes=10-", 416, expect.stringContaining("RESTAPI-INVALIDRANGE")],
  ])("the range %s", async (Range, status, body) => {
    await put("/digits.bin", Buffer.from("0123456789"));
    const response = await get("/digits.bin", { Range });
    expect([response.status, await response.text()]).toEqual([status, body]);
  });

  test("a large body goes through a file, and comes back as a stream", async () => {
    const bytes = randomBytes(3_000_000);
    const [body, headers] = multipart(
      ["attachment; filename=/large.bin", bytes],
      ["attachment; filename=/small.txt", "a"],
    );
    expect((await send("POST", "", body, headers)).status).toBe(200);
    expect(bytes.equals(Buffer.from(await (await get("/large.bin")).arrayBuffer()))).toBe(true);
  });

  test("a timestamp reads the past", async () => {
    await put("/clock.txt", "tick");
    const timestamp = (await get("/clock.txt")).headers.get("ML-Effective-Timestamp");
    await put("/clock.txt", "tock");
    expect([await text(`/clock.txt&timestamp=${timestamp}`), await text("/clock.txt")]).toEqual([
      "tick",
      "tock",
    ]);
  });
});

describe("metadata", () => {
  const DEFAULTS = [
    { "role-name": "rest-reader", capabilities: ["read"] },
    { "role-name": "rest-writer", capabilities: ["update"] },
  ];

  test("parameters are merged with what is there, unless the policy overwrites", async () => {
    await put("/m.txt&collection=a&quality=2&prop:p=1&prop:q=1&value:k=1&perm:app-user=read", "");
    await put("/m.txt&collection=b&prop:q=2&value:l=2&perm:app-user=update", "");
    await put("/m.txt", "");
    expect(await metadata("/m.txt")).toEqual({
      collections: ["a", "b"],
      permissions: [...DEFAULTS, { "role-name": "app-user", capabilities: ["update"] }],
      properties: { p: "1", q: "2" },
      quality: 2,
      metadataValues: { k: "1", l: "2" },
    });
    await setProperties({ "update-policy": "overwrite-metadata" });
    await put("/m.txt&collection=c", "");
    expect(await metadata("/m.txt")).toMatchObject({ collections: ["c"], permissions: DEFAULTS, quality: 0 });
  });

  test("XML and JSON give the same metadata, and lose no property on the way", async () => {
    const xml = `<rapi:metadata ${RAPI}><rapi:collections><rapi:collection>a&amp;b</rapi:collection></rapi:collections><prop:properties xmlns:prop="http://marklogic.com/xdmp/property"><plain>1</plain><x:deep xmlns:x="urn:x"><y/></x:deep></prop:properties><rapi:metadata-values><rapi:metadata-value key="k">v</rapi:metadata-value></rapi:metadata-values></rapi:metadata>`;
    const [body, headers] = multipart(["inline", xml, "application/xml"], ["inline", "<a/>"]);
    expect((await put("/x.xml&category=content&category=metadata", body, headers)).status).toBe(201);
    const json = await metadata("/x.xml");
    expect(json).toMatchObject({ collections: ["a&b"], properties: { plain: "1" }, permissions: DEFAULTS });
    await put("/x.xml&category=metadata", JSON.stringify(json));
    expect(await text("/x.xml&category=collections&category=properties&category=metadata-values")).toBe(xml);

    const properties = { "not a name": "é", count: 2, list: [null, { a: true }] };
    await put("/x.xml&category=properties", JSON.stringify({ properties, collections: [] }));
    expect(await metadata("/x.xml")).toEqual({ ...json, properties });
    await send("DELETE", "uri=/x.xml&category=properties&category=collections");
    expect(await metadata("/x.xml")).toEqual({ ...json, properties: {}, collections: [] });
  });

  test("a user sees only what the permissions allow", async () => {
    await server.fetch("/v1/documents?uri=/secret.txt&perm:security=read", { method: "PUT", body: "secret" });
    expect((await get("/secret.txt")).status).toBe(404);
    expect(await partsOf(await get("/secret.txt", { Accept: "multipart/mixed" }))).toEqual([]);
    expect((await put("/secret.txt", "mine")).status).toBe(403);
  });
});

describe("bulk", () => {
  const URI = "/obs/Tórshavn-雪.xml";

  test.each([`filename="${URI}"`, `filename*=UTF-8''${encodeURIComponent(URI)}`])(
    "%s survives a write and a read",
    async (name) => {
      const [body, headers] = multipart([`attachment; ${name}`, "<obs>雪</obs>"]);
      expect(await (await send("POST", "", body, headers)).text()).toContain(`<rapi:uri>${URI}</rapi:uri>`);
      const parts = await partsOf(await get(`${URI}&uri=/missing.xml&category=content&category=quality`));
      expect(parts.map(({ headers }) => headers["Content-Disposition"])).toEqual([
        `attachment; filename="${URI}"; category=quality; format=xml`,
        `attachment; filename="${URI}"; category=content; format=xml`,
      ]);
      expect(parts[1].text).toContain("<obs>雪</obs>");
    },
  );

  test.each([
    ["malformed content", "attachment; filename=/b.xml", "<b>", 400],
    ["a URI twice", "attachment; filename=/first.txt", "", 400],
    ["no URI", "inline", "", 400],
    ["metadata of no document", "attachment; filename=/b.xml; category=metadata", "{}", 404],
  ])("with %s nothing is written", async (_, disposition, content, status) => {
    const [body, headers] = multipart(["attachment; filename=/first.txt", "1"], [disposition, content]);
    expect((await send("POST", "", body, headers)).status).toBe(status);
    expect((await get("/first.txt")).status).toBe(404);
  });
});

describe("versions", () => {
  test("a required version guards writes, patches and deletes", async () => {
    await setProperties({ "update-policy": "version-required" });
    expect((await put("/v.json", "[1]", { "If-Match": "0" })).status).toBe(201);
    const first = (await get("/v.json")).headers.get("ETag") as string;
    const statuses = [
      await get("/v.json", { "If-None-Match": first }),
      await put("/v.json", "[2]"),
      await put("/v.json", "[2]", { "If-Match": "0" }),
      await put("/v.json", "[2]", { "If-Match": first }),
      await get("/v.json", { "If-None-Match": first }),
      await send("PATCH", "uri=/v.json", '{"patch":[]}', { "If-Match": first }),
      await send("DELETE", "uri=/v.json"),
    ].map(({ status }) => status);
    expect(statuses).toEqual([304, 428, 412, 204, 200, 412, 428]);
  });

  test("of several writers with one version, one wins", async () => {
    await setProperties({ "update-policy": "version-optional" });
    await put("/race.txt", "start");
    const headers = { "If-Match": (await get("/race.txt")).headers.get("ETag") };
    const responses = await Promise.all(["a", "b", "c", "d"].map((body) => put("/race.txt", body, headers)));
    expect(responses.map(({ status }) => status).sort()).toEqual([204, 412, 412, 412]);
  });

  test("If-None-Match: * only creates, whatever the policy", async () => {
    const create = async () => (await put("/once.txt", "", { "If-None-Match": "*" })).status;
    expect([await create(), await create()]).toEqual([201, 412]);
  });
});

describe("the npm client", () => {
  const connect = (user: string) => {
    const client = marklogic.createDatabaseClient({
      host: "127.0.0.1",
      port: server.port,
      user,
      password: PASSWORD,
    });
    onTestFinished(() => marklogic.releaseClient(client));
    return client;
  };

  test("writes with default and own metadata, reads, patches and removes", async () => {
    const { documents } = connect("writer");
    const written = await documents
      .write([
        { collections: ["shared"], quality: 3 },
        { extension: "json", directory: "/made/", content: { n: 0 } },
        { uri: "/own.json", collections: ["own"], properties: { by: "Ann" }, content: { n: 1 } },
      ])
      .result();
    const uris = written.documents.map(({ uri }) => uri);
    expect(uris).toEqual([expect.stringMatching(/^\/made\/\d+\.json$/), "/own.json"]);
    const { replace, add } = marklogic.patchBuilder;
    await documents.patch("/own.json", replace("/n", add(2))).result();
    expect(await documents.read({ uris, categories: ["content", "metadata"] }).result()).toMatchObject([
      { content: { n: 0 }, collections: ["shared"], quality: 3 },
      { content: { n: 3 }, collections: ["own"], quality: 0, properties: { by: "Ann" } },
    ]);
    await documents.remove(uris).result();
    expect([await documents.read(uris).result(), await documents.read(uris[0]).result()]).toEqual([[], []]);
  });

  test("keeps a transaction's writes to itself until it commits", async () => {
    const { documents, transactions } = connect("writer");
    const txid = await transactions.open(true).result();
    const {
      documents: [{ uri }],
    } = await documents.write({ txid, extension: "txt", format: "text", content: "a" }).result();
    const exists = async (within?) => (await documents.probe({ uri, txid: within }).result()).exists;
    expect([await exists(txid), await exists()]).toEqual([true, false]);
    await transactions.commit(txid).result();
    expect(await exists()).toBe(true);
  });

  test("sets the server's properties, and is refused what its user may not do", async () => {
    const { serverprops } = connect("manager").config;
    await serverprops.write({ "validate-queries": "true" }).result();
    expect(await serverprops.read().result()).toMatchObject({ "validate-queries": true, debug: false });
    await expect(connect("reader").documents.remove("/a.xml").result()).rejects.toMatchObject({
      statusCode: 403,
    });
  });
});

test.each([
  [{ insert: { context: "/tags", position: "last-child", content: "b" } }, /\/tags selects.*array-node/],
  [{ delete: { select: "$.tags" } }, /needs "pathlang"/],
  [{ delete: { select: "/tags[" } }, /In the XPath \/tags\[: /],
])("a patch's mistake is named with its path: %j", async (operation, message) => {
  await send("PUT", "uri=/tagged.json", '{"tags":["a"]}');
  const response = await server.fetch("/v1/documents?uri=/tagged.json", {
    method: "PATCH",
    json: { patch: [operation] },
  });
  expect(await response.json()).toMatchObject({
    errorResponse: { statusCode: 400, message: expect.stringMatching(message) },
  });
});
