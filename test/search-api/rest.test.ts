import marklogic from "marklogic";
import { beforeAll, describe, expect, test } from "vitest";
import { partsOf, PASSWORD, type Sent, sharedServer } from "../support/server.ts";
import { CONSTRAINTS, CUSTOM, INDEXES, INSERT_BOOKS } from "./books.ts";

const server = sharedServer({
  configuration: [INDEXES],
  users: { reader: ["rest-reader"], writer: ["rest-writer"] },
});

const SEARCH = 'xmlns="http://marklogic.com/appservices/search"';
const QBE = 'xmlns:q="http://marklogic.com/appservices/querybyexample"';

async function json(path: string, sent: Sent = {}) {
  const response = await server.fetch(`${path}${path.includes("?") ? "&" : "?"}format=json`, sent);
  return (await response.json()) as Record<string, never>;
}

const sending = (body: unknown): Sent => (typeof body === "string" ? { body } : { json: body });
const status = async (method: string, path: string, sent: Sent = {}) =>
  (await server.fetch(path, { method, ...sent })).status;

async function found(path: string, body?: unknown): Promise<string> {
  const response = await json(path, body === undefined ? {} : sending(body));
  expect(response).toHaveProperty("results");
  return (response.results as { uri: string }[])
    .map(({ uri }) => uri.replace(/\D/g, ""))
    .sort()
    .join("");
}

beforeAll(async () => {
  await server.query(INSERT_BOOKS);
  expect(
    await status("PUT", "/v1/config/query/books", { body: `<options ${SEARCH}>${CONSTRAINTS}</options>` }),
  ).toBe(201);
  expect(await status("PUT", "/v1/ext/custom.xqy", { body: CUSTOM })).toBe(201);
});

describe("/v1/search", () => {
  const term = (text: string) => ({ "term-query": { text: [text] } });
  const structured = (...queries: object[]) => ({ query: { queries } });
  const custom = { parse: { apply: "tree", ns: "custom", at: "/ext/custom.xqy" }, facet: false };

  test.each([
    ["?q=fox&collection=other&collection=x", undefined, "4"],
    ["?q=fox&directory=/b", undefined, "1"],
    ["?options=books&q=year:old+sort:year&start=2", undefined, "1"],
    [`?structuredQuery=${JSON.stringify(structured(term("cat")))}`, undefined, "23"],
    [
      "?q=dog",
      `<query ${SEARCH}><not-query><term-query><text>cat</text></term-query></not-query></query>`,
      "1",
    ],
    [
      "",
      '\uFEFF<cts:word-query xmlns:cts="http://marklogic.com/cts"><cts:text>facts</cts:text></cts:word-query>',
      "4",
    ],
    ["", `<search ${SEARCH}><qtext>shelf:en</qtext><options>${CONSTRAINTS}</options></search>`, "13"],
    ["", { ctsquery: { wordQuery: { text: ["sleeps"] } } }, "3"],
    ["", { search: { ctsast: { ns: "cts", fn: "element-range-query", args: ["year", ">", 2005] } } }, "34"],
    ["", structured({ "value-query": { "json-property": "new", type: "boolean", text: [true] } }), "4"],
    [
      "",
      structured({ "range-query": { element: { name: "year" }, value: [2000], "range-operator": "LT" } }),
      "12",
    ],
    ["", structured({ "container-query": { element: { name: "title" }, ...term("dog") } }), "2"],
    [
      "",
      structured({ "and-not-query": { "positive-query": term("dog"), "negative-query": term("fox") } }),
      "2",
    ],
    [
      "",
      structured({ "near-query": { queries: [term("dog"), term("lazy")], distance: 1, ordered: true } }),
      "",
    ],
    [
      "",
      structured({
        "geo-elem-query": {
          element: { name: "place" },
          circle: { radius: 9, point: [{ latitude: 50, longitude: 50 }] },
        },
      }),
      "3",
    ],
    [
      "?options=books",
      structured({ "word-constraint-query": { "constraint-name": "title", text: ["cats"] } }),
      "3",
    ],
    [
      "?options=books",
      { search: { qtext: "title:j", options: { constraint: [{ name: "title", custom }] } } },
      "4",
    ],
  ])("%s %j", async (parameters, body, expected) =>
    expect(await found(`/v1/search${parameters}`, body)).toBe(expected),
  );

  test("answers in JSON", async () => {
    expect(await json("/v1/search?options=books&q=facts")).toMatchObject({
      ...{ "snippet-format": "snippet", total: 1, start: 1, "page-length": 10, qtext: "facts" },
      results: [
        {
          ...{
            index: 1,
            uri: "/j/4.json",
            href: "/v1/documents?uri=%2Fj%2F4.json",
            mimetype: "application/json",
            format: "json",
          },
          matches: [{ path: 'fn:doc("/j/4.json")/title', "match-text": ["Fox ", { highlight: "facts" }] }],
        },
      ],
      facets: {
        by: { type: "xs:string", facetValues: [{ name: "Cy", count: 1, value: "Cy" }] },
        at: { boxes: [] },
      },
    });
  });

  test("answers in XML by default", async () => {
    const text = await (await server.fetch("/v1/search?q=sleeps")).text();
    expect(text).toMatch(/<search:response .*total="1".*uri="\/b\/3.xml".*The cat <search:highlight>sleeps</);
  });

  test("reads the documents, after the view that is asked for", async () => {
    const options = { "extract-document-data": { "extract-path": ["/title"] } };
    const response = await server.fetch("/v1/search?q=facts&view=metadata&format=json", {
      headers: { Accept: "multipart/mixed" },
      json: { search: { options } },
    });
    expect(response.headers.get("vnd.marklogic.result-estimate")).toBe("1");
    expect((await partsOf(response)).map(({ text }) => JSON.parse(text) as unknown)).toMatchObject([
      { total: 1 },
      { context: 'fn:doc("/j/4.json")', extracted: [{ title: "Fox facts" }] },
    ]);
  });

  test.each([
    ["/v1/search", "{", /XDMP-JSON/],
    ["/v1/search?options=none", undefined, /no options named "none"/],
    ["/v1/search?view=some", undefined, /view "some"/],
    ["/v1/search?options=books&q=year+GT+x", undefined, /XDMP-CAST/],
    ["/v1/search", structured({ "lsqt-query": {} }), /lsqt-query in query/],
    ["/v1/search", { search: { options: { forest: [1] } } }, /forest in options/],
    ["/v1/search", { search: { ctsast: { ns: "xdmp", fn: "eval", args: ["1"] } } }, /xdmp:eval/],
    [
      "/v1/search",
      { search: { options: { "searchable-expression": { text: '/a[xdmp:eval("1")]' } } } },
      /XDMP-UNDFUN/,
    ],
    ["/v1/values/none", undefined, /no values or tuples named "none"/],
    ["/v1/values/years?options=books&aggregate=mode", undefined, /aggregate "mode"/],
    ["/v1/qbe", { $query: { a: { $like: 1 } } }, /no operator \$like/],
  ])("%s refuses %j", async (path, body, message) => {
    const { errorResponse } = await json(path, body === undefined ? {} : sending(body));
    expect(errorResponse).toMatchObject({
      statusCode: 400,
      message: expect.stringMatching(message) as unknown,
    });
  });

  test("what a user cannot read is in no result, count, facet, value or suggestion", async () => {
    await server.query('xdmp:document-add-permissions("/b/2.xml", xdmp:permission("rest-reader", "read"))');
    const asReader = (path: string) => json(`${path}options=books`, { user: "reader" });
    expect(await asReader("/v1/search?")).toMatchObject({
      total: 1,
      results: [{ uri: "/b/2.xml" }],
      facets: {
        by: { facetValues: [{ name: "Bo" }] },
        year: { facetValues: [{ count: 1 }, { count: 1 }] },
        at: { boxes: [{ count: 1 }] },
      },
    });
    expect(await asReader("/v1/values/years?")).toMatchObject({
      "values-response": { "distinct-value": [{}, {}] },
    });
    expect(await asReader("/v1/suggest?partial-q=by:&")).toEqual({ suggestions: ["by:Bo"] });
  });
});

describe("/v1/qbe", () => {
  test.each([
    [{ $query: { author: "Cy", year: 2010 } }, "4"],
    [{ $query: { author: "cy" } }, ""],
    [{ $query: { author: { $value: "cy", $exact: false } } }, "4"],
    [{ $query: { about: { tags: "red", new: true } } }, "4"],
    [{ $query: { $or: [{ year: { $lt: 1960 } }, { title: { $word: "Cats" } }] }, $format: "xml" }, "23"],
    [{ $query: { $not: { added: { $exists: {} } }, $word: "cat" }, $format: "xml" }, "2"],
    [`<q:qbe ${QBE}><q:query><book lang="en"><p><q:word>dog</q:word></p></book></q:query></q:qbe>`, "1"],
    [
      `<q:qbe ${QBE}><q:query><year><q:or><q:eq>1990</q:eq><q:ge>2020</q:ge></q:or></year></q:query></q:qbe>`,
      "13",
    ],
  ])("%j", async (body, expected) => {
    expect(await found("/v1/qbe", body)).toBe(expected);
    expect(await found("/v1/search", await json("/v1/qbe?view=structured", sending(body)))).toBe(expected);
  });

  test("validates", async () => {
    expect(await json("/v1/qbe?view=validate", { json: { $query: { a: 1 } } })).toEqual({
      "valid-query": null,
    });
    const wrong = await json("/v1/qbe?view=validate", { json: { $query: { $word: { a: 1 } } } });
    expect(wrong).toMatchObject({ "invalid-query": { report: { id: "QBE-WORDOPERATOR" } } });
  });
});

test.each([
  [
    "/v1/values?options=books",
    { "values-list": { values: [{ name: "years" }, { uri: "/v1/values/pairs?options=books" }] } },
  ],
  [
    "/v1/values/years?options=books&direction=descending&limit=3&start=3&aggregate=count",
    {
      "values-response": {
        type: "xs:int",
        "distinct-value": [{ frequency: 1, _value: "2005" }],
        "aggregate-result": [{ name: "count", _value: "5" }],
      },
    },
  ],
  [
    "/v1/values/pairs?options=books&q=facts",
    {
      "values-response": {
        tuple: [{ "distinct-value": [{ type: "xs:string", _value: "Cy" }, { _value: "/j/4.json" }] }],
      },
    },
  ],
  ["/v1/suggest?options=books&partial-q=shelf:x&cursor-position=6&q=sleeps", { suggestions: ["shelf:en"] }],
])("%s", async (path, expected) => expect(await json(path)).toMatchObject(expected));

describe("/v1/config/query", () => {
  test("options mean the same after a trip through JSON", async () => {
    const options = await json("/v1/config/query/books");
    expect(await status("PUT", "/v1/config/query/copy", { json: options })).toBe(201);
    expect(await json("/v1/config/query/copy")).toEqual(options);
    const facets = async (name: string) => (await json(`/v1/search?options=${name}`)).facets;
    expect(await facets("copy")).toEqual(await facets("books"));
  });

  test("options without their wrapper are refused, with its shape", async () => {
    const refusal = await json("/v1/config/query/bare", { method: "PUT", json: { constraint: [] } });
    expect(refusal.errorResponse).toHaveProperty("message", expect.stringContaining('{"options": {…}}'));
  });

  test("the default options apply unasked, and are changed in parts", async () => {
    const path = "/v1/config/query/default";
    expect(await status("PUT", path, { json: { options: { "page-length": 1 } }, user: "writer" })).toBe(403);
    expect(await status("PUT", path, { json: { options: { constraint: [{ name: "a" }] } } })).toBe(400);
    expect(await status("PUT", path, { json: { options: { "page-length": 1 } } })).toBe(201);
    expect(await status("POST", path, { json: { options: { debug: true } } })).toBe(204);
    expect(await json("/v1/search")).toMatchObject({
      results: [{}],
      report: expect.stringContaining("cts:search") as unknown,
    });
    expect(await status("DELETE", `${path}/page-length`)).toBe(204);
    expect(await json(path)).toEqual({ options: { debug: true } });
    expect(await json("/v1/config/query")).toMatchObject([
      { name: "books" },
      { name: "copy" },
      { name: "default" },
    ]);
    expect(await status("DELETE", "/v1/config/query")).toBe(204);
    expect(await status("GET", "/v1/config/query/copy")).toBe(404);
  });
});

test("the official client queries with facets and a sort", async () => {
  const db = marklogic.createDatabaseClient({
    host: "127.0.0.1",
    port: server.port,
    user: "admin",
    password: PASSWORD,
  });
  const q = marklogic.queryBuilder;
  const query = q.where(q.term("fox")).calculate(q.facet("author")).orderBy(q.sort("year", "descending"));
  expect(await db.documents.query(query).result()).toMatchObject([
    { facets: { author: { facetValues: [{ name: "Ann Lee" }, { name: "Cy" }] } } },
    { uri: "/j/4.json" },
    { uri: "/b/1.xml" },
  ]);
  db.release();
});

test("DELETE /v1/search removes what it names, and everything only for an administrator", async () => {
  expect(await status("DELETE", "/v1/search", { user: "writer" })).toBe(403);
  expect(await status("DELETE", "/v1/search?collection=shelf/en&directory=/b/")).toBe(204);
  expect(await found("/v1/search")).toBe("24");
  expect(await status("DELETE", "/v1/search")).toBe(204);
  expect(await found("/v1/search")).toBe("");
});

test("the plan is given in JSON too", async () => {
  const { plan } = await json("/v1/search?collection=none", {
    json: { search: { options: { "return-plan": true } } },
  });
  expect(plan).toEqual({ "final-plan": expect.stringContaining("none"), result: { estimate: 0 } });
});
