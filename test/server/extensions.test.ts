import { beforeAll, describe, expect, test } from "vitest";
import { stylesheetOf } from "../pipeline/pipelines.ts";
import { partsOf, sharedServer } from "../support/server.ts";
import { documentsOf, multipart, RAPI } from "./documents.ts";

const server = sharedServer({
  users: { reader: ["rest-reader"], writer: ["rest-writer"], manager: ["rest-admin"] },
});
const { put, get, text, metadata, send } = documentsOf(server);

const XQUERY = "application/xquery";
const JAVASCRIPT = "application/javascript";

const manage = (method: string, path: string, body?: string, type = "") =>
  server.fetch(`/v1/${path}`, { method, body, headers: { "Content-Type": type }, user: "manager" });

async function install(path: string, type: string, source: string): Promise<void> {
  const response = await manage("PUT", path, source, type);
  expect([response.ok, await response.text()]).toEqual([true, ""]);
}

const libraryOf = (name: string, functions: string) =>
  `module namespace my = "http://marklogic.com/rest-api/${name}"; ${functions}`;

describe("patch", () => {
  const JSON_DOCUMENT = '{"n":1.5,"s":"abc","list":[{"k":1},{"k":2}],"o":{"n":0}}';
  const json = (...patch: object[]) => JSON.stringify({ patch });
  const jsonPath = (operation: object) => json({ pathlang: "jsonpath" }, operation);
  const xml = (operations: string) => `<rapi:patch ${RAPI} xmlns:x="urn:x">${operations}</rapi:patch>`;
  const patch = (query: string, body: string) => send("PATCH", `uri=${query}`, body);

  beforeAll(async () => {
    await install("ext/twice.sjs", JAVASCRIPT, "exports.twice = (node, tail) => `${node}${node}${tail}`");
    await install(
      "ext/wrap.xqy",
      XQUERY,
      libraryOf("wrap", "declare function my:wrap($node, $with) { <w>{$node, $with}</w> };"),
    );
  });

  test.each([
    [
      json({ insert: { context: "/list[1]", position: "after", content: 7 } }),
      { list: [{ k: 1 }, 7, { k: 2 }] },
    ],
    [
      json({ insert: { context: "/o", position: "last-child", content: { a: [1], b: null } } }),
      { o: { n: 0, a: [1], b: null } },
    ],
    [json({ replace: { select: '/node("list")', content: "none" } }), { list: "none" }],
    [
      json({ delete: { select: "/list[k = 1]" } }, { delete: { select: "/o/n" } }),
      { list: [{ k: 2 }], o: {} },
    ],
    [
      json({ "replace-insert": { select: "n", context: "/o | /list", position: "last-child", content: 9 } }),
      {
        o: { n: 9 },
        list: [
          { k: 1, n: 9 },
          { k: 2, n: 9 },
        ],
      },
    ],
    [json({ replace: { select: "/n", apply: "ml.multiply", content: [{ $value: 0.2 }] } }), { n: 0.3 }],
    [
      json({ replace: { select: "/s", apply: "ml.replace-regex", content: ["(B)", "$1$1", "i"] } }),
      { s: "abbc" },
    ],
    [json({ replace: { select: "/s", apply: "ml.substring-after", content: "a" } }), { s: "bc" }],
    [
      json(
        { "replace-library": { at: "/ext/twice.sjs" } },
        { replace: { select: "/s", apply: "twice", content: "!" } },
      ),
      { s: "abcabc!" },
    ],
    [jsonPath({ replace: { select: "$.list[1].k", content: 5 } }), { list: [{ k: 1 }, { k: 5 }] }],
    [jsonPath({ delete: { select: "$['list'][?(@.k == 2 || @.k > 7)]" } }), { list: [{ k: 1 }] }],
    [jsonPath({ replace: { select: "$..n", content: true } }), { n: true, o: { n: true } }],
  ])("%s", async (body, changes) => {
    await put("/p.json", JSON_DOCUMENT);
    expect(await (await patch("/p.json", body)).text()).toBe("");
    expect(JSON.parse(await text("/p.json"))).toEqual({ ...JSON.parse(JSON_DOCUMENT), ...changes });
  });

  test.each([
    [
      '<rapi:insert context="/a/b" position="before"> <x:c/> <!--d--> </rapi:insert>',
      '<a n="1"><x:c xmlns:x="urn:x"/><!--d--><b>2</b></a>',
    ],
    [
      '<rapi:insert context="/a/b" position="last-child"><rapi:attribute-list m="3"/></rapi:insert>',
      '<a n="1"><b m="3">2</b></a>',
    ],
    ['<rapi:replace select="/a/b | /a/@n">&lt;</rapi:replace>', '<a n="&lt;"><b>&lt;</b></a>'],
    [
      '<rapi:replace select="/a/b" apply="ml.add">40</rapi:replace><rapi:delete select="//@n"/>',
      "<a><b>42</b></a>",
    ],
    [
      '<rapi:replace-insert select="c" context="/a" position="last-child"><c/></rapi:replace-insert>',
      '<a n="1"><b>2</b><c/></a>',
    ],
    [
      '<rapi:replace select="/a/b" apply="ml.concat-between"><rapi:value>[</rapi:value><rapi:value>]</rapi:value></rapi:replace>',
      '<a n="1"><b>[2]</b></a>',
    ],
    [
      '<rapi:replace-library at="/ext/wrap.xqy" ns="http://marklogic.com/rest-api/wrap"/><rapi:replace select="/a/b" apply="wrap"><c/></rapi:replace>',
      '<a n="1"><w><b>2</b><c/></w></a>',
    ],
  ])("%s", async (operations, result) => {
    await put("/p.xml", '<a n="1"><b>2</b></a>');
    expect(await (await patch("/p.xml", xml(operations))).text()).toBe("");
    expect(await text("/p.xml")).toBe(result);
  });

  test("content and metadata change together, and each format patches the other's metadata", async () => {
    await put("/both.xml&collection=old", "<a/>");
    await patch(
      "/both.xml&category=content&category=metadata",
      xml(`<rapi:insert context="/a" position="last-child">text</rapi:insert>
        <rapi:replace select="/rapi:metadata/rapi:collections/rapi:collection[. = 'old']">new</rapi:replace>`),
    );
    await patch("/both.xml&category=quality", json({ replace: { select: "/quality", content: 4 } }));
    expect([await text("/both.xml"), await metadata("/both.xml")]).toMatchObject([
      "<a>text</a>",
      { collections: ["new"], quality: 4 },
    ]);
  });

  test.each([
    ["PATCH", 204],
    ["DELETE", 400],
  ])("a POST that stands for %s gives %i", async (method, status) => {
    await put("/p.json", JSON_DOCUMENT);
    const headers = { "X-HTTP-Method-Override": method };
    expect((await send("POST", "uri=/p.json", json({ delete: { select: "/s" } }), headers)).status).toBe(
      status,
    );
  });

  test("properties are patched as the Java client does it", async () => {
    await put("/java.json&prop:a=1", "{}");
    const insert = { context: "/array-node('properties')", position: "last-child", content: { b: "3" } };
    const replace = { select: '/properties/node("a")', content: { a: "2" } };
    await patch("/java.json&category=properties", json({ insert }, { replace }));
    expect((await metadata("/java.json")).properties).toEqual({ a: "2", b: "3" });
  });

  test.each([
    [json({ delete: { select: "/list", cardinality: "." } }), "has 2 matches"],
    [json({ delete: { select: "/o" } }, { delete: { select: "/o/n" } }), "XDMP-CONFLICTINGUPDATES"],
    [json({ delete: { select: '/o[xdmp:eval("1")]' } }), "XDMP-UNDFUN"],
    [json({ insert: { context: "/o", position: "last-child", content: 1 } }), "must be an object"],
    [json({ insert: { context: "/s", position: "after", content: { n: 1 } } }), "XDMP-JSONDUPKEY"],
    [json({ replace: { select: "/s", apply: "ml.add", content: 1 } }), "XDMP-CAST"],
    [json({ move: {} }), "no operation"],
    [xml(""), "is json"],
  ])("%s is refused", async (body, message) => {
    await put("/p.json", JSON_DOCUMENT);
    const response = await patch("/p.json", body);
    expect([response.status, await response.text()]).toEqual([400, expect.stringContaining(message)]);
    expect(await text("/p.json")).toBe(JSON_DOCUMENT);
  });
});

describe("transforms", () => {
  test.each([
    [
      XQUERY,
      libraryOf(
        "transform/mark",
        `declare function my:transform($context, $params, $content) {
        document { <seen uri="{map:get($context, "uri")}" by="{map:get($params, "by")}">{$content}</seen> } };`,
      ),
    ],
    [
      JAVASCRIPT,
      `exports.transform = (context, params, content) =>
        xdmp.unquote(\`<seen uri="\${context.uri}" by="\${params.by}">\${xdmp.quote(content)}</seen>\`)`,
    ],
    [
      "application/xslt+xml",
      stylesheetOf(`<xsl:param name="context" as="m:map" xmlns:m="http://marklogic.com/xdmp/map"/><xsl:param name="params"/>
        <xsl:template match="/" xmlns:m="http://marklogic.com/xdmp/map"><seen xsl:exclude-result-prefixes="m" uri="{m:get($context, 'uri')}" by="{m:get($params, 'by')}"><xsl:copy-of select="*"/></seen></xsl:template>`),
    ],
  ])("one in %s applies to writes and reads", async (type, source) => {
    await install("config/transforms/mark?title=Mark", type, source);
    await put("/t.xml&transform=mark&trans:by=write", "<a/>");
    expect(await text("/t.xml&transform=mark&trans:by=read")).toBe(
      '<seen uri="/t.xml" by="read"><seen uri="/t.xml" by="write"><a/></seen></seen>',
    );
    const { transforms } = await (await manage("GET", "config/transforms?format=json")).json();
    expect(transforms.transform.filter(({ name }) => name === "mark")).toMatchObject([{ title: "Mark" }]);
  });

  test("a stylesheet can call MarkLogic's functions", async () => {
    const template = `<xsl:template match="/"><by><xsl:value-of select="x:get-current-user()" xmlns:x="http://marklogic.com/xdmp"/></by></xsl:template>`;
    await install("config/transforms/by", "application/xslt+xml", stylesheetOf(template));
    expect(await (await put("/by.xml&transform=by", "<a/>")).text()).toBe("");
    expect(await text("/by.xml")).toBe("<by>writer</by>");
  });

  test("the default one hides a field from readers, whatever other they name", async () => {
    await install(
      "config/transforms/hide",
      JAVASCRIPT,
      "exports.transform = (_, __, content) => ({ ...content.toObject(), pin: undefined })",
    );
    await install(
      "config/transforms/keys",
      JAVASCRIPT,
      'exports.transform = (context, _, content) => (context.outputType = "text/csv", Object.keys(content.toObject()).join())',
    );
    await put("/card.json", '{"name":"Ann","pin":1}');
    await install(
      "config/properties",
      "application/xml",
      `<properties xmlns="http://marklogic.com/rest-api"><document-transform-out>hide</document-transform-out><document-transform-all>false</document-transform-all></properties>`,
    );
    const read = await server.fetch("/v1/documents?uri=/card.json&transform=keys", { user: "reader" });
    expect([read.headers.get("Content-Type"), await read.text()]).toEqual([
      "text/csv; charset=utf-8",
      "name",
    ]);
    expect(await text("/card.json&transform=keys")).toBe("name,pin");
    await manage("DELETE", "config/properties");
    await manage("DELETE", "config/transforms/keys");
    expect((await get("/card.json&transform=keys")).status).toBe(400);
  });
});

describe("resources", () => {
  beforeAll(async () => {
    await install("ext/lib/greeting.sjs", JAVASCRIPT, 'exports.word = "Hello"');
    await install(
      "config/resources/hello",
      JAVASCRIPT,
      `
      exports.GET = (context, params) => {
        if (!params.who) fn.error(null, "RESTAPI-SRVEXERR", Sequence.from([418, "Teapot", "Say who"]));
        context.outputHeaders = { "X-Count": String([params.who].flat().length) };
        return { [require("/ext/lib/greeting.sjs").word]: params.who };
      };`,
    );
    await install(
      "config/resources/notes?method=put&put:uri=string",
      XQUERY,
      libraryOf(
        "resource/notes",
        `
      declare function my:get($context, $params) { xdmp:document-delete("/note.xml") };
      declare function my:put($context, $params, $input) {
        xdmp:document-insert(map:get($params, "uri"), $input), map:put($context, "output-status", (201, "Created")) };
      declare function my:post($context, $params, $input) { reverse($input), map:get($context, "input-types")[1] };`,
      ),
    );
  });

  test("JavaScript gets parameters, requires a library, and sets headers or an error", async () => {
    const response = await server.fetch("/v1/resources/hello?rs:who=Ann&rs:who=Bo", { user: "reader" });
    expect([response.headers.get("X-Count"), await response.json()]).toEqual(["2", { Hello: ["Ann", "Bo"] }]);
    expect((await server.fetch("/v1/resources/hello", { user: "reader" })).status).toBe(418);
  });

  test.each([
    ['context.outputHeaders = { "content-length": "1" }', 200, '{"a":1}'],
    ['context.outputHeaders = { "X-Name": "a\\nb" }', 500, "cannot hold a line break"],
    ['context.outputTypes = ["a\\nb"]', 500, "cannot hold a line break"],
  ])("%s cannot spoil the response", async (code, status, body) => {
    const uri = `/spoiled-${code.length}.json`;
    const source = `exports.PUT = (context) => { ${code}; xdmp.documentInsert("${uri}", {}); return { a: 1 } }`;
    await install("config/resources/spoil", JAVASCRIPT, source);
    const response = await manage("PUT", "resources/spoil");
    expect([response.status, await response.text()]).toEqual([status, expect.stringContaining(body)]);
    expect((await get(uri)).ok).toBe(response.ok);
  });

  test("only an administrator sees the line of an error", async () => {
    await install(
      "config/resources/faulty",
      XQUERY,
      libraryOf("resource/faulty", "declare function my:get($c, $p) { (: secret :) 1 div 0 };"),
    );
    const errorFor = async (user) => (await server.fetch("/v1/resources/faulty", { user })).text();
    expect(await errorFor("admin")).toContain("secret");
    expect(await errorFor("reader")).toMatch(/^(?!.*secret).*XDMP-DIVBYZERO/);
  });

  test("XQuery updates in a PUT but not in a GET, and takes and gives parts", async () => {
    const call = (method, query, body?, headers?) =>
      server.fetch(`/v1/resources/notes${query}`, { method, body, headers, user: "writer" });
    expect((await call("PUT", "?rs:uri=/note.xml", "<note/>", { "Content-Type": "text/xml" })).status).toBe(
      201,
    );
    expect(await (await call("GET", "")).text()).toContain("XDMP-UPDATEFUNCTIONFROMQUERY");
    expect((await call("DELETE", "")).status).toBe(400);
    expect(await text("/note.xml")).toBe("<note/>");
    const parts = await partsOf(
      await call(
        "POST",
        "",
        ...multipart(["inline", "a", "text/csv"], ["inline", "[1]", "application/json"]),
      ),
    );
    expect(parts.map(({ text }) => text)).toEqual(["[1]", "a", "text/csv"]);
  });

  test("they are listed and read back, as are libraries", async () => {
    const read = async (path) => (await manage("GET", path)).text();
    expect(await read("config/resources")).toContain("<rapi:parameter-name>uri</rapi:parameter-name>");
    expect(await read("config/resources/notes")).toMatch(/^module namespace/);
    expect(await read("ext/lib/?format=json")).toBe('{"assets":[{"asset":"/ext/lib/greeting.sjs"}]}');
    expect(await read("ext/lib/greeting.sjs")).toBe('exports.word = "Hello"');
    await manage("DELETE", "ext/lib/");
    expect((await manage("GET", "ext/lib/greeting.sjs")).status).toBe(404);
  });

  test.each([
    ["bad", XQUERY, "module namespace", 400],
    ["bad", XQUERY, libraryOf("resource/other", ""), 400],
    ["bad", JAVASCRIPT, "exports.GET = (", 400],
    ["bad", "text/plain", "", 415],
    ["a%2Fb", JAVASCRIPT, "", 400],
  ])("%s in %s, %j, is not installed", async (name, type, source, status) => {
    expect((await manage("PUT", `config/resources/${name}`, source, type)).status).toBe(status);
  });
});

describe("json.xqy", () => {
  const custom = (settings: string) => `json:config("custom") => map:with(${settings})`;

  test.each([
    [
      '{"a b":[1.5,null,true,{"c":""}],"d":[]}',
      'json:config("basic")',
      '<a_20_b type="array"><item type="number">1.5</item><item type="null"/>',
    ],
    [
      '{"a":{"_attributes":{"n":"1"},"_children":["x",{"b":{}},"y"]}}',
      'json:config("full")',
      '<a n="1">x<b/>y</a>',
    ],
    ['{"a":{"b":["1","2"],"c":"3"}}', 'json:config("custom")', "<a><b>1</b><b>2</b><c>3</c></a>"],
    ['{"a":{"b":["1"]}}', custom('"array-element-names", "b"'), "<a><b>1</b></a>"],
    ['{"a":{"@n":"1","_value":"x"}}', custom('"attribute-prefix", "@"'), '<a n="1">x</a>'],
    ['{"oakTree":"1"}', custom('"camel-case", true()'), "<oak-tree>1</oak-tree>"],
  ])("%s goes to XML and back", async (json, config, xml) => {
    const results =
      await server.query(`import module namespace json = "http://marklogic.com/xdmp/json" at "/MarkLogic/json/json.xqy";
      let $xml := json:transform-from-json('${json}', ${config}) return ($xml, json:transform-to-json($xml, ${config}))`);
    expect(results).toEqual([expect.stringContaining(xml), json]);
  });
});
