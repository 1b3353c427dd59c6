import { once } from "node:events";
import { readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { partsOf, PASSWORD, type Sent, sharedServer } from "../support/server.ts";

const imports = (libraries: Record<string, readonly [string, string]>) =>
  Object.entries(libraries).map(
    ([prefix, [uri, path]]) =>
      `import module namespace ${prefix} = "http://marklogic.com/${uri}" at "/MarkLogic/${path}.xqy";`,
  );
const [ADMIN, SEC, ES, SPELL, JSON_LIBRARY, CVT, REST, THSR] = imports({
  admin: ["xdmp/admin", "admin"],
  sec: ["xdmp/security", "security"],
  es: ["entity-services", "entity-services/entity-services"],
  spell: ["xdmp/spell", "spell"],
  json: ["xdmp/json", "json/json"],
  cvt: ["cpf/convert", "conversion/convert"],
  rest: ["appservices/rest", "appservices/utils/rest"],
  thsr: ["xdmp/thesaurus", "thesaurus"],
});

const server = sharedServer({
  args: ["--root", "."],
  configuration: [{ "server-name": "Shop", port: 9, root: "/shop/", enabled: false }],
});

async function outcome(form: Record<string, string>, parameters = ""): Promise<string> {
  const response = await server.fetch(`/v1/eval${parameters}`, {
    form,
    headers: { "X-Error-Accept": "application/json" },
  });
  return response.ok ? (await partsOf(response)).map(({ text }) => text).join("|") : response.text();
}
const xquery = (code: string) => outcome({ xquery: code });
const script = (code: string) => outcome({ javascript: code });
const configure = (edit: string) =>
  server.query(
    `${ADMIN} let $config := admin:get-configuration() let $db := xdmp:database() return admin:save-configuration-without-restart(${edit})`,
  );

beforeAll(() =>
  server.query(`xdmp:document-insert("/a.xml", <toy kind="kite"><n>1</n></toy>, (), "toys"), xdmp:document-insert("/b.json", object-node { "n": 2 }),
    xdmp:document-insert("/c.xml", <book/>); xdmp:document-set-properties("/c.xml", <shelf>top</shelf>)`),
);

describe("built-ins", () => {
  test.each([
    ["xdmp:host-name(xdmp:hosts()), xdmp:hostname()", `${hostname()}|${hostname()}`],
    ['xdmp:version(), xdmp:platform() = ("linux", "macosx", "winnt")', "10.0-1|true"],
    ['xdmp:document-set-collections("/b.json", ("x", "y")); xdmp:document-get-collections("/b.json")', "x|y"],
    ['cts:search(doc(), cts:properties-query(cts:word-query("top"))) ! xdmp:node-uri(.)', "/c.xml"],
    ['cts:or-query-queries(cts:or-query(("a", "b"))) ! cts:word-query-text(.)', "a|b"],
    [`${CVT} cvt:basepath("/a/b.xml"), cvt:basename("/a/b.xml")`, "/a|b.xml"],
    [
      `${JSON_LIBRARY} json:check-config(json:config("full")), count(json:check-config(json:config("full") => map:with("whitespace", "odd") => map:with("odd", 1)))`,
      "2",
    ],
    ['cts:uris((), (), cts:registered-query(cts:register(cts:word-query("1")), "unfiltered"))', "/a.xml"],
    [
      "let $id := cts:register(cts:true-query()) return (cts:deregister($id), try { cts:registered-query($id) } catch ($e) { string($e/error:code) })",
      "XDMP-UNREGISTERED",
    ],
    [
      'xdmp:server("Shop") ! (xdmp:database-name(xdmp:server-database(.)), xdmp:server-modules-database(.), xdmp:server-port(.), xdmp:server-root(.))',
      "Documents|0|9|/shop/",
    ],
    [
      'xdmp:wallclock-to-timestamp(xs:dateTime("1970-01-01T00:00:01.5Z")), xdmp:function-parameter-type(substring#2, 2)',
      "15000000|xs:double",
    ],
    [
      "xdmp:transaction() eq xdmp:transaction(), xdmp:transaction() eq xdmp:eval('xdmp:transaction()')",
      "true|false",
    ],
    [
      'xdmp:forest-status(xdmp:document-forest("/a.xml")) ! (*:state, *:forest-name, *:reindexing) ! string(), xdmp:document-forest("/none")',
      "open|Documents|false",
    ],
    [
      'xdmp:forest-counts(xdmp:forest("Documents")) ! (*:document-count = count(doc()), *:document-count = sum(*:stands-counts/*/*:active-fragment-count))',
      "true|true",
    ],
    [
      'let $query := cts:term-query(xdmp:plan(collection("toys"))//*:key) return (cts:uris((), (), $query), doc()[cts:contains(., cts:query(<a>{ $query }</a>/*))] ! xdmp:node-uri(.))',
      "/a.xml|/a.xml",
    ],
    [
      `let $zip := xdmp:zip-create(<parts xmlns="xdmp:zip"><part>d/a.xml</part><part>b.json</part></parts>, (doc("/a.xml"), doc("/b.json")))
      return xdmp:zip-manifest($zip)/* ! xdmp:zip-get($zip, .)//n/string()`,
      "1|2",
    ],
  ])("%s", async (code, expected) => expect(await xquery(code)).toBe(expected));

  test.each([
    [
      'const zip = xdmp.zipCreate([{ path: "a.txt" }], [xdmp.unquote("é", null, "format-text").toArray()[0]]); xdmp.zipManifest(zip)[0].path + xdmp.zipGet(zip, "a.txt")',
      "a.txté",
    ],
    ['fn.head(xdmp.forestStatus(xdmp.forest("Documents"))).toObject().forestName', "Documents"],
    ['String(xdmp.parseDateTime("[Y]-[M]-[D][Z]", "2021-3-4Z"))', "2021-03-04T00:00:00Z"],
    [
      'fn.stringJoin([fn.normalizeSpace(" a  b "), fn.documentUri(cts.doc("/a.xml")), fn.nodeName(cts.doc("/a.xml").root), fn.number("1e1")].map(String), ",")',
      "a b,/a.xml,toy,10",
    ],
    ["Math.abs(fn.currentDateTime().toObject() - Date.now()) < 600000", "true"],
    ["Sequence.from([1, 2])", "1|2"],
  ])("%s", async (code, expected) => expect(await script(code)).toBe(expected));

  test("a key of MarkLogic's is refused", async () => {
    expect(await xquery("cts:uris((), (), cts:term-query(12345678901234567890))")).toContain(
      "cts:term-query takes a key from xdmp:plan",
    );
  });

  test("a client's transaction has its txid", async () => {
    const id = (await server.fetch("/v1/transactions", { method: "POST" })).headers
      .get("Location")
      ?.split("/")
      .at(-1);
    expect(await outcome({ xquery: "xdmp:transaction()" }, `?txid=${id}`)).toBe(id);
    await server.fetch(`/v1/transactions/${id}?result=rollback`, { method: "POST" });
  });

  test("HTTP requests, and what a page knows of one", async () => {
    server.write(
      "echo.xqy",
      'xdmp:get-request-method(), xdmp:get-request-port(), xdmp:get-request-header-names()[lower-case(.) = "x-toy"] ! lower-case(.)',
    );
    const options = `<options xmlns="xdmp:http"><headers><x-toy>1</x-toy></headers>
      <authentication><username>admin</username><password>${PASSWORD}</password></authentication></options>`;
    const target = `"${server.url}/echo.xqy", ${options}`;
    expect(
      await xquery(`(xdmp:http-put(${target}, <a/>)[2], xdmp:http-delete(${target})[2]) ! normalize-space()`),
    ).toBe(`PUT ${server.port} x-toy|DELETE ${server.port} x-toy`);
  });

  test("a trace event is logged once it is enabled", async () => {
    const trace = 'xdmp.trace("Toys", "kite"); xdmp.trace("Books", "atlas"); xdmp.traceEnabled("Toys")';
    expect(await script(trace)).toBe("false");
    await configure(
      'admin:group-add-trace-event(admin:group-set-trace-events-activated($config, xdmp:group(), true()), xdmp:group(), admin:group-trace-event("Toys"))',
    );
    expect(await script(trace)).toBe("true");
    const logged = () => readFileSync(join(server.data, "Logs/ErrorLog.txt"), "utf8").match(/\[Event:.*/g);
    await expect.poll(logged, { timeout: 10_000 }).toEqual(["[Event:id=Toys] kite"]);
    await configure(
      "admin:group-delete-trace-event($config, xdmp:group(), admin:group-get-trace-events($config, xdmp:group()))",
    );
    expect(await xquery('xdmp:trace-enabled("Toys")')).toBe("false");
  });

  test("mail goes to the relay", async () => {
    const lines: string[] = [];
    const relay = createServer((socket) => {
      let isInData = false;
      socket.write("220 here\r\n");
      createInterface(socket).on("line", (line) => {
        lines.push(line);
        if (isInData && line !== ".") return;
        isInData = line === "DATA";
        socket.write(isInData ? "354 go on\r\n" : line.includes("nobody") ? "550 unknown\r\n" : "250 ok\r\n");
      });
    }).listen(0, "127.0.0.1");
    onTestFinished(() => void relay.close());
    await once(relay, "listening");
    const send = (fields: string) =>
      script(
        `xdmp.email({ from: { address: "a@example.test" }, subject: "Hi", content: "plain", ${fields} })`,
      );
    expect(await send('to: { address: "b@example.test" }')).toContain("needs the group's smtp-relay");
    await configure(
      `admin:group-set-smtp-relay($config, xdmp:group(), "127.0.0.1:${(relay.address() as AddressInfo).port}")`,
    );

    const address = (name: string) =>
      `<em:Address><em:name>${name}</em:name><em:adrs>${name}@example.test</em:adrs></em:Address>`;
    expect(
      await xquery(`xdmp:email(<em:Message xmlns:em="URN:ietf:params:email-xml:" xmlns:rf="URN:ietf:params:rfc822:">
        <rf:subject>Toys</rf:subject><rf:from>${address("ann")}</rf:from><rf:to>${address("bo")}</rf:to><rf:bcc>${address("cy")}</rf:bcc>
        <em:content><p>kite</p></em:content></em:Message>)`),
    ).toBe("");
    expect(lines).toEqual(
      expect.arrayContaining([
        "MAIL FROM:<ann@example.test>",
        "RCPT TO:<cy@example.test>",
        "To: bo <bo@example.test>",
        "Subject: Toys",
      ]),
    );
    expect(lines.join("\n")).toMatch(/Content-Type: text\/html[^]*kite<\/p>/);
    expect(lines.join("\n")).not.toContain("Bcc:");

    await send(
      'to: { addresses: [{ address: "b@example.test" }] }, "content-type": "multipart/mixed; boundary=cut", content: "--cut\\r\\n\\r\\none\\r\\n--cut--"',
    );
    expect(lines.join("\n")).toMatch(
      /Content-Type: multipart\/mixed; boundary=cut\n[^]*--cut\n\none\n--cut--/,
    );
    expect(await send('to: { address: "nobody@example.test" }')).toContain("XDMP-SMTP");
    expect(await send('to: { address: "b@example.test" }, "x-toy": "a\\r\\nBcc: c@example.test"')).toContain(
      "cannot hold a line break",
    );
  });
});

describe("areas that are not part of coppice", () => {
  test.each([
    [xquery, 'sem:iri("a")', "semantics"],
    [xquery, "1 instance of sem:iri", "semantics"],
    [xquery, "cts:triple-range-query((), (), ())", "semantics"],
    [xquery, 'xdmp:sql("select 1")', "TDE"],
    [xquery, 'temporal:document-delete("a", "b")', "temporal"],
    [xquery, imports({ op: ["optic", "optic"] })[0] + "1", "Optic"],
    [xquery, imports({ tde: ["xdmp/tde", "tde"] })[0] + "1", "TDE"],
    [script, 'sem.sparql("")', "semantics"],
    [script, "cts.periodRangeQuery()", "temporal"],
    [script, "tde.nodeDataExtract([])", "TDE"],
    [script, 'require("/MarkLogic/optic")', "Optic"],
    [script, 'const sem = require("/MarkLogic/semantics.xqy")', "semantics"],
  ])("case %#", async (run, code, area) =>
    expect(await run(code)).toMatch(new RegExp(`belongs to ${area}.* not part of coppice`)),
  );

  test("a call that is not made does no harm", async () => {
    expect([
      await xquery('if (xdmp:random(0) = 1) then sem:iri("a") else 1'),
      await script("const temporal = 1; temporal"),
    ]).toEqual(["1", "1"]);
  });
});

test("admin.xqy adds, lists and deletes indexes", async () => {
  const attribute =
    'admin:database-range-element-attribute-index("string", "", "toy", "", "kind", "http://marklogic.com/collation/", false())';
  const element = 'admin:database-range-element-index("int", "", "n", "", false())';
  const counts = () =>
    xquery(`${ADMIN} let $config := admin:get-configuration() let $db := xdmp:database() return (
      count(admin:database-get-range-element-indexes($config, $db)), count(admin:database-get-range-element-attribute-indexes($config, $db)),
      admin:database-get-range-path-indexes($config, $db)/*:path-expression/string(), admin:database-get-path-namespaces($config, $db)/*:prefix/string())`);
  await configure(`$config => admin:database-add-range-element-attribute-index($db, ${attribute}) => admin:database-add-range-element-index($db, ${element})
    => admin:database-add-path-namespace($db, admin:database-path-namespace("t", "urn:t"))
    => admin:database-add-range-path-index($db, admin:database-range-path-index($db, "int", "/t:a", "", false(), "ignore"))
    => admin:database-add-field($db, admin:database-path-field("size", admin:database-field-path("/toy/n", 1)))
    => admin:database-add-range-field-index($db, admin:database-range-field-index("int", "size", "", false()))`);
  expect(await counts()).toBe("1|1|/t:a|t");
  expect(
    await script(
      '`${cts.values(cts.fieldReference("size"))} ${cts.uris(null, null, cts.jsonPropertyRangeQuery("n", ">", 1))}`',
    ),
  ).toBe("1 /b.json");
  await configure(
    `$config => admin:database-delete-range-element-attribute-index($db, ${attribute}) => admin:database-delete-range-element-index($db, ${element})`,
  );
  expect(await counts()).toBe("0|0|/t:a|t");
});

test("security.xqy sets a role's default permissions, and removes a user", async () => {
  const statements = [
    'sec:create-role("elf", "", (), (), ())[0], sec:create-user("bo", "", "a long password", (), (), ())[0]',
    'sec:role-set-default-permissions("elf", xdmp:permission("elf", "read")), sec:user-exists("bo"), sec:remove-user("bo")',
    'sec:role-get-default-permissions("elf")/sec:capability/string(), sec:user-exists("bo")',
  ];
  expect(await xquery(statements.map((each) => SEC + each).join(";"))).toBe("true|read|false");
});

test.each(["element", "object"])("a dictionary that is an %s", async (kind) => {
  const uri = `"/words-${kind}"`;
  const statements = [
    `spell:insert(${uri}, spell:make-dictionary(("kite", "knight", "drum", "kit"), "${kind}"))`,
    `spell:add-word(${uri}, "night")`,
    `spell:remove-word(${uri}, "kit")`,
    `spell:is-correct(${uri}, "Night"), spell:is-correct(${uri}, "kit"), spell:suggest(${uri}, "nigt", map:entry("maximum", 1)),
      spell:suggest-detailed(${uri}, "kyte")[1]/spell:word/(string(), string(@levenshtein-distance)), count(spell:suggest(${uri}, "xylophone"))`,
  ];
  expect(await xquery(statements.map((each) => SPELL + each).join(";"))).toBe("true|false|night|kite|1|0");
});

test("a thesaurus is edited, and expands a query", async () => {
  const synonym = (term: string) => `<thsr:synonym><thsr:term>${term}</thsr:term></thsr:synonym>`;
  const entry = (term: string) =>
    `<thsr:entry><thsr:term>${term}</thsr:term>${synonym("glider")}</thsr:entry>`;
  const statements = [
    `thsr:set-entry("/t.xml", ${entry("kite")})`,
    `thsr:set-entry("/t.xml", ${entry("drum")}), thsr:add-synonym(thsr:lookup("/t.xml", "Kite"), ${synonym("flyer")})`,
    `thsr:remove-term("/t.xml", "drum"), thsr:remove-synonym(thsr:lookup("/t.xml", "kite"), ${synonym("glider")})`,
    `let $query := cts:and-query((cts:element-word-query(xs:QName("a"), "kite"), "red"))
    let $expanded := thsr:expand($query, thsr:query-lookup("/t.xml", $query), (), (), ())
    return (("red kite", "red flyer", "red glider", "flyer") ! cts:contains(<a>{ . }</a>, $expanded), count(thsr:lookup("/t.xml", "drum")))`,
  ];
  expect(await xquery(statements.map((each) => THSR + each).join(";"))).toBe("true|true|false|false|0");
  expect(
    await script(
      'fn.head(require("/MarkLogic/thesaurus").lookup("/t.xml", "kite", "objects")).synonyms[0].term',
    ),
  ).toBe("flyer");
});

describe("FunctX", () => {
  const PROLOG = `import module namespace f = "http://www.functx.com" at "/MarkLogic/functx/functx-1.0-nodoc-2007-01.xqy";
    declare variable $a := <a x="1"><b y="2">t</b><c/></a>; declare variable $day := "2024-02-04";`;
  test.each([
    [
      'f:word-count("a, b c"), f:number-of-matches("abab", "b"), f:substring-before-match("ab1", "\\d"), f:index-of-string("abcab", "ab"), f:index-of-string-last("aba", "a")',
      "3|2|ab|1|4|3",
    ],
    [
      'f:insert-string("ac", "b", 2), f:camel-case-to-words("aBigToy", " "), f:words-to-camel-case("a big toy")',
      "abc|a Big Toy|aBigToy",
    ],
    [
      'f:between-inclusive(1, 1, 2), f:between-exclusive(1, 1, 2), f:are-distinct-values((1, 1)), f:non-distinct-values((1, 2, 1)), f:sort-as-numeric(("10", "9")), f:sort-case-insensitive(("B", "a"))',
      "true|false|false|1|9|10|a|B",
    ],
    [
      'f:add-attributes($a, (xs:QName("x"), xs:QName("z")), (5, 6))/@* ! string(), f:add-or-update-attributes($a, xs:QName("x"), 5)/@x/string()',
      "6|1|5",
    ],
    [
      'f:remove-attributes(f:remove-elements($a, "b"), "*"), f:remove-attributes-deep(f:remove-elements-deep(document { $a }, "*:c"), ("x", "y"))',
      "<a><c/></a>|<a><b>t</b></a>",
    ],
    [
      'f:change-element-ns-deep(<a><b/></a>, "urn:n", "n"), f:wrap-values-in-elements(1, xs:QName("v"))',
      '<n:a xmlns:n="urn:n"><n:b/></n:a>|<v>1</v>',
    ],
    [
      "f:has-empty-content($a/c), f:has-simple-content($a/b), f:has-mixed-content($a), f:has-element-only-content($a), f:is-descendant($a/b, $a), f:depth-of-node($a/b)",
      "true|true|false|true|true|2",
    ],
    [
      "(f:leaf-elements($a), f:first-node(($a/c, $a/b)), f:last-node(($a/c, $a/b))) ! name(), f:distinct-element-names($a), f:distinct-attribute-names($a), f:distinct-element-paths($a)",
      "b|c|b|c|a|b|c|x|y|a|a/b|a/c",
    ],
    ["f:index-of-deep-equal-node($a/*, <c/>), f:is-node-in-sequence-deep-equal(<c/>, $a/*)", "2|true"],
    [
      "f:dateTime(2024, 2, 4, 1, 2, 3), f:dayTimeDuration(1, (), 90, 0), f:add-months($day, 11), f:next-day($day), f:days-in-month($day), f:day-in-year($day)",
      "2024-02-04T01:02:03|P1DT1H30M|2025-01-04|2024-02-05|29|35",
    ],
    [
      "f:day-of-week($day), f:day-of-week-name-en($day), f:day-of-week-abbrev-en($day), f:month-abbrev-en($day)",
      "0|Sunday|Sun|Feb",
    ],
  ])("%s", async (code, expected) => expect(await xquery(PROLOG + code)).toBe(expected));
});

describe("entity-services.xqy", () => {
  const XML = `document { <es:envelope><es:instance><es:info/><Toy><name>kite</name><tag datatype="array">red</tag><maker><Elf>7</Elf></maker></Toy></es:instance>
    <es:attachments><raw/></es:attachments></es:envelope> }`;
  const TOY = '{"Toy":{"name":"kite","tag":["red"],"maker":{"Elf":{"$ref":"7"}}}}';
  const OBJECT = `xdmp:unquote('{"envelope":{"instance":{"info":{},${TOY.slice(1)},"attachments":[{"raw":1}]}}')`;
  const INSTANCE = '{"$type":"Toy","name":"kite","tag":["red"],"maker":{"$type":"Elf","$ref":"7"}}';
  test.each([
    [
      'es:init-instance(<toy><a/></toy>, "Toy") => es:optional("a", es:extract-array((1, 2), string#1)) => es:optional("b", es:extract-array((), string#1))',
      '{"$type":"Toy","a":["1","2"]}',
    ],
    [
      'es:init-instance(es:init-source(<maker><Elf>7</Elf></maker>, "Elf"), "Elf") => es:with-namespace("urn:t", "t")',
      '{"$type":"Elf","$ref":"7","$namespace":"urn:t","$namespacePrefix":"t"}',
    ],
    [
      `(es:init-source(document { <toy><name>a</name></toy> }, "Toy"), es:init-source(xdmp:unquote('${TOY}'), "Toy"))/name/string()`,
      '["a","kite"]',
    ],
    [
      'es:serialize-attachments(es:add-attachments(json:object(), document { <raw/> }), "json")',
      '{"attachments":["<raw/>"]}',
    ],
    [
      `es:serialize-attachments(es:copy-attachments(json:object(), es:init-translation-source(${XML}, "Toy")), "xml")/*/name()`,
      '"raw"',
    ],
    [
      `es:serialize-attachments(es:copy-attachments(json:object(), es:init-translation-source(${OBJECT}, "Toy")), "json")`,
      '{"attachments":[{"raw":1}]}',
    ],
    [`es:instance-json-from-document(${XML})`, TOY],
    [`es:instance-json-from-document(${OBJECT})`, TOY],
    [`es:instance-from-document(${XML})`, INSTANCE],
    [`es:instance-from-document(${OBJECT})`, INSTANCE],
    [
      `xdmp:quote(es:instance-xml-from-document(${OBJECT}))`,
      '"<Toy><name>kite</name><tag>red</tag><maker><Elf>7</Elf></maker></Toy>"',
    ],
  ])("case %#", async (code, expected) =>
    expect(await xquery(`${ES} xdmp:to-json-string(${code})`)).toBe(expected),
  );
});

describe("rest.xqy", () => {
  const OPTIONS = String.raw`<options xmlns="http://marklogic.com/appservices/rest">
    <request uri="^/r\.xqy/toys/(\w+)/(\d+)$" endpoint="/$1.xqy"><uri-param name="id" as="integer">$2</uri-param></request>
    <request uri="^/(r)\.xqy$" endpoint="/list.xqy">
      <uri-param name="from">$1.xml</uri-param><param name="page" as="integer" default="1"/><param name="sort" values="up|down"/>
    </request>
    <request uri="r\.xqy" endpoint="/add.xqy" user-params="allow"><http method="POST PUT"><content-type>application/json</content-type></http></request>
    <request endpoint="/other.xqy" user-params="ignore"><accept>text/html</accept><accept>text/plain</accept></request>
  </options>`;
  const REQUEST =
    '<rest:request><rest:param name="n" as="integer" required="true" repeatable="true"/></rest:request>';
  beforeAll(() => {
    server.write("r.xqy", `${REST} rest:rewrite(${OPTIONS})`);
    server.write(
      "p.xqy",
      `${REST} try { sum(map:get(rest:process-request(${REQUEST}), "n")), map:keys(rest:get-raw-query-params()) } catch ($e) { string(rest:report-error($e)/*[1]) }`,
    );
  });
  test.each<[string, Sent, string]>([
    ["r.xqy?sort=up", {}, "/list.xqy?from=r.xml&page=1&sort=up"],
    ["r.xqy?page=x", { headers: { Accept: "text/*;q=0.5" } }, "/other.xqy"],
    ["r.xqy?odd=1", { headers: { Accept: "image/png" } }, ""],
    ["r.xqy?a=%26", { json: {} }, "/add.xqy?a=%26"],
    ["r.xqy", { form: { a: "1" } }, ""],
    ["p.xqy?n=1&n=2", {}, "3\nn"],
    ["p.xqy", {}, "rest:REQUIREDPARAM"],
    ["p.xqy?n=x", {}, "rest:INVALIDTYPE"],
    ["p.xqy?n=1&m=1", {}, "rest:UNSUPPORTEDPARAM"],
    ["p.xqy?n=1", { method: "DELETE" }, "rest:UNSUPPORTEDMETHOD"],
  ])("%s %j", async (path, sent, expected) =>
    expect(await (await server.fetch(`/${path}`, sent)).text()).toBe(expected),
  );
});

test.each([
  ["xquery", "%rapi:transaction-mode('update')", true],
  ["xquery", "", false],
  ["javascript", "exports.GET.transactionMode = 'update'", true],
])("whether a GET in %s with %j may update", async (language, mode, updates) => {
  const name = `${language}-${updates}`;
  const body =
    language === "xquery"
      ? `module namespace my = "http://marklogic.com/rest-api/resource/${name}"; declare namespace rapi = "http://marklogic.com/rest-api";
        declare ${mode} function my:get($context, $params) { xdmp:document-insert("/${name}", <a/>), document { "done" } };`
      : `exports.GET = () => (xdmp.documentInsert("/${name}", {}), "done"); ${mode}`;
  await server.fetch(`/v1/config/resources/${name}`, {
    method: "PUT",
    body,
    headers: { "Content-Type": `application/${language}` },
  });
  const { ok } = await server.fetch(`/v1/resources/${name}`);
  expect([ok, await xquery(`doc-available("/${name}")`)]).toEqual([updates, String(updates)]);
});
