import { expect, test } from "vitest";
import { adminLibrary } from "../../src/functions/admin/library.ts";
import { sharedServer } from "../support/server.ts";

const server = sharedServer({
  args: ["--root", "."],
  files: { "lib.xqy": 'module namespace lib = "urn:lib"; declare function lib:make() { <shop:order/> };' },
  configuration: [
    { "server-name": "web", port: 9, enabled: false, "modules-database": "Modules" },
    {
      "role-name": "tuner",
      privilege: ["admin-module-read", "admin-module-write", "xdbc-eval"].map((name) => ({
        "privilege-name": name,
      })),
    },
  ],
  users: { tuner: ["tuner"] },
});

const PROLOG = `import module namespace admin = "http://marklogic.com/xdmp/admin" at "/MarkLogic/admin.xqy";
  declare variable $c := admin:get-configuration();
  declare variable $db := xdmp:database();
  declare variable $group := xdmp:group();`;

const run = async (code: string, user?: string) => {
  const response = await server.fetch("/v1/eval", {
    user,
    form: { xquery: `${PROLOG} string-join((${code}) ! string(), " ")` },
  });
  return response.ok
    ? (await response.text()).split("\r\n").at(-3)
    : ((await response.json()) as { errorResponse: { messageCode: string } }).errorResponse.messageCode;
};
const save = async (edited: string) => expect(await run(`admin:save-configuration(${edited})`)).toBe("");
const properties = async (path: string): Promise<unknown> =>
  (await server.fetch(`/manage/v2/${path}/properties?format=json`)).json();

/** Applies the calls in turn, each to the outcome of the last. */
const chain = (calls: string[]) => `${calls.map((call) => `let $c := admin:${call}`).join(" ")} return $c`;

test("every setter is saved, and its getter returns the value", async () => {
  const ids = {
    database: 'xdmp:database("Triggers")',
    forest: 'xdmp:forest("Triggers")',
    appserver: 'xdmp:server("web")',
    taskserver: "$group",
    group: "$group",
    host: "xdmp:host()",
  };
  const byType = {
    "xs:boolean": "false()",
    "xs:unsignedInt": "11",
    "xs:long": "11",
    "xs:string": '"/a/b"',
    "xs:unsignedLong": 'xdmp:database("Security")',
  };
  const byName = {
    ...{
      "stemmed-searches": '"basic"',
      type: '"xdbc"',
      authentication: '"basic"',
      "default-error-format": '"xml"',
    },
    ...{
      "file-log-level": '"debug"',
      "rotate-log-files": '"never"',
      "updates-allowed": '"all"',
      group: "$group",
    },
    ...{
      "default-user": 'xdmp:user("tuner")',
      "trailing-wildcard-searches": "true()",
      "word-positions": "true()",
    },
  };
  const getters = [...adminLibrary().matchAll(/admin:(\w+)-get-([\w-]+)\([^\n]* as (xs:\w+) \{/g)];
  const settings = getters
    .filter(([, stem, name]) => adminLibrary().includes(`admin:${stem}-set-${name}(`))
    .map(([, stem, name, type]) => ({ stem, name, value: byName[name] ?? byType[type] }));
  expect(settings.length).toBeGreaterThan(60);

  await save(
    chain(settings.map(({ stem, name, value }) => `${stem}-set-${name}($c, ${ids[stem]}, ${value})`)),
  );
  const wrong = settings.map(
    ({ stem, name, value }) =>
      `"${stem}-${name}"[not(admin:${stem}-get-${name}($c, ${ids[stem]}) eq ${value})]`,
  );
  expect(await run(wrong.join())).toBe("");
  expect(await properties("servers/web")).toMatchObject({
    port: 11,
    "content-database": "Security",
    "default-user": "tuner",
  });
  expect(
    await run(
      "xdmp:database-name(xdmp:schema-database(xdmp:database('Triggers'))), xdmp:schema-database(xdmp:database('Modules'))",
    ),
  ).toBe("Security 0");
});

test("every list takes an entry once, and gives it up", async () => {
  const time = 'xs:time("23:30:00.5Z")';
  const schedules = {
    "one-time": 'xs:dateTime("2099-01-01T10:00:00Z")',
    minutely: "9999",
    hourly: "9999, 5",
    daily: `999, ${time}`,
    weekly: `99, ("monday", "friday"), ${time}`,
    monthly: `99, 2, ${time}`,
  };
  const lists: [stem: string, list: string, entries: string][] = [
    ...[
      "element-word-query-through",
      "phrase-through",
      "phrase-around",
      "fragment-root",
      "fragment-parent",
    ].map((list): [string, string, string] => ["database", list, `admin:database-${list}("", "a")`]),
    ["database", "word-lexicon", 'admin:database-word-lexicon("http://marklogic.com/collation/")'],
    ["database", "element-word-lexicon", 'admin:database-element-word-lexicon("", "a", "")'],
    [
      "database",
      "element-attribute-word-lexicon",
      'admin:database-element-attribute-word-lexicon("", "a", "", "b", "")',
    ],
    ["database", "path-namespace", 'admin:database-path-namespace("p", "urn:p")'],
    ["group", "namespace", 'admin:group-namespace("p", "urn:p")'],
    ["appserver", "namespace", 'admin:group-namespace("p", "urn:p")'],
    [
      "group",
      "scheduled-task",
      Object.entries(schedules)
        .map(
          ([name, when]) =>
            `admin:group-${name}-scheduled-task("/t.xqy", "/", ${when}, $db, xdmp:database("Modules"), xdmp:user("tuner"), ())`,
        )
        .join(),
    ],
  ];
  const ids = { database: "$db", group: "$group", appserver: 'xdmp:server("web")' };
  const edits = (verb: string) =>
    lists.map(([stem, list, entries]) => `${stem}-${verb}-${list}($c, ${ids[stem]}, (${entries}))`);
  const counts = () =>
    run(lists.map(([stem, list]) => `count(admin:${stem}-get-${list}s($c, ${ids[stem]}))`).join());
  const failures = (verb: string) =>
    run(
      `distinct-values((${edits(verb)
        .map((call) => `try { admin:${call} } catch ($e) { $e/error:code }`)
        .join()}))`,
    );

  await save(chain(edits("add")));
  expect([await counts(), await failures("add")]).toEqual(["1 1 1 1 1 1 1 1 1 1 1 6", "ADMIN-DUPLICATEITEM"]);
  expect(await properties("task-servers/TaskServer")).toHaveProperty(
    ["scheduled-task", 4],
    expect.objectContaining({
      "task-day": ["monday", "friday"],
      "task-start-time": "23:30:00Z",
      "task-modules": "Modules",
      "task-user": "tuner",
    }),
  );
  await save(chain(edits("delete")));
  expect([await counts(), await failures("delete")]).toEqual(["0 0 0 0 0 0 0 0 0 0 0 0", "ADMIN-NOSUCHITEM"]);
});

test("a field is defined, searched and deleted", async () => {
  const included = 'admin:database-included-element("", "title", 1, "", "", "")';
  await save(
    chain([
      'database-add-field($c, $db, (admin:database-field("head", false()), admin:database-path-field("by", admin:database-field-path("/book/by", 1))))',
      `database-add-field-included-element($c, $db, "head", ${included})`,
      'database-add-field-excluded-element($c, $db, "head", admin:database-excluded-element("", "note"))',
      'database-add-range-field-index($c, $db, admin:database-range-field-index("string", "by", "", false()))',
    ]),
  );
  await server.query(
    'xdmp:document-insert("/b.xml", <book><title>Snow <note>rain</note></title><by>Ann</by></book>)',
  );
  const found =
    '("snow", "rain", "ann") ! count(cts:search(doc(), cts:field-word-query("head", .))), cts:field-values("by")';
  expect(await run(`${found}, admin:database-get-field-excluded-elements($c, $db, "head")`)).toBe(
    "1 0 0 Ann note",
  );
  expect(
    await run(
      `admin:database-delete-field-included-element($c, $db, "head", ${included}) ! count(admin:database-get-field-included-elements(., $db, "head"))`,
    ),
  ).toBe("0");
  await save('admin:database-delete-field($c, $db, "head")');
  expect(await run("admin:database-get-fields($c, $db)/*:field-name")).toBe("by");
});

test("a database, its forest and its servers are created in one configuration, and deleted", async () => {
  const [shop, forest] = ['admin:database-get-id($c, "shop")', 'admin:forest-get-id($c, "shop-1")'];
  await save(
    chain([
      'database-create($c, "shop", xdmp:security-database(), ())',
      'forest-create($c, "shop-1", xdmp:host(), ())',
      `database-attach-forest($c, ${shop}, ${forest})`,
      `http-server-create($c, $group, "till", "/", 12, xdmp:database("Modules"), ${shop})`,
      'appserver-set-enabled($c, admin:appserver-get-id($c, $group, "till"), false())',
      'appserver-copy($c, admin:appserver-get-id($c, $group, "till"), (), "till-2", 13)',
    ]),
  );
  expect(await properties("servers/till-2")).toMatchObject({
    port: 13,
    enabled: false,
    "content-database": "shop",
  });
  const facts = [
    `xdmp:database-forests(${shop}) ! xdmp:forest-name(.), admin:database-get-attached-forests($c, ${shop}) = xdmp:forest("shop-1")`,
    `admin:forest-get-host($c, ${forest}) = xdmp:forest-host(${forest}), count(admin:forest-get-replicas($c, ${forest}))`,
    "admin:group-get-httpserver-ids($c, $group) ! xdmp:server-name(.)",
  ];
  expect(await run(facts.join())).toBe("shop-1 true true 0 App-Services till till-2");

  const servers = '("till", "till-2") ! xdmp:server(.)';
  await save(
    chain([
      `appserver-delete($c, ${servers})`,
      `database-detach-forest($c, ${shop}, ${forest})`,
      `forest-delete($c, ${forest}, true())`,
      `database-delete($c, ${shop})`,
    ]),
  );
  expect(
    await run(
      'admin:database-exists($c, "shop"), admin:forest-exists($c, "shop-1"), admin:appserver-exists($c, $group, "till")',
    ),
  ).toBe("false false false");
});

test("a group's namespaces need no declaring, in a main module or a library", async () => {
  await save('admin:group-add-namespace($c, $group, admin:group-namespace("shop", "urn:shop"))');
  expect(
    await server.query(
      'import module namespace lib = "urn:lib" at "/lib.xqy"; lib:make()/self::shop:order/namespace-uri()',
    ),
  ).toEqual(["urn:shop"]);
});

test("a mimetype is added and deleted", async () => {
  const tally = 'admin:mimetype("text/x-tally", "tally tly", "text")';
  await save(`admin:mimetypes-add($c, ${tally})`);
  expect(
    await run('xdmp:uri-format("a.tly"), admin:mimetypes-get($c)[*:name = "text/x-tally"]/*:extensions'),
  ).toBe("text tally tly");
  await save(`admin:mimetypes-delete($c, ${tally})`);
  expect(await run('xdmp:uri-format("a.tly")')).toBe("binary");
});

test.each([
  [
    'admin:group-get-name($c, admin:group-get-id($c, "Default")), admin:group-exists($c, "Other"), xdmp:group-name()',
    "Default false Default",
  ],
  [
    "admin:get-group-ids($c) = xdmp:groups(), admin:group-get-host-ids($c, $group) = xdmp:group-hosts()",
    "true true",
  ],
  ["admin:appserver-get-name($c, admin:group-get-taskserver-id($c, $group))", "TaskServer"],
  ["count(xdmp:group-servers()) - count(admin:group-get-appserver-ids($c, $group))", "1"],
  [
    "deep-equal(admin:get-forest-ids($c), xdmp:forests()), deep-equal(xdmp:host-forests(xdmp:host()), xdmp:forests())",
    "true true",
  ],
  [
    'admin:xdbc-server-create($c, $group, "x", "/srv", 14, 0, $db) ! admin:appserver-get-modules-database(., admin:group-get-xdbcserver-ids(., $group)[last()])',
    "0",
  ],
  ['admin:database-get-id($c, "none")', "ADMIN-NOSUCHDATABASE"],
  ["admin:appserver-get-root($c, 1)", "ADMIN-NOSUCHSERVER"],
  ['admin:database-create($c, "Modules", 0, 0)', "ADMIN-DUPLICATENAME"],
  ['xdmp:forest("none")', "XDMP-NOSUCHFOREST"],
  ['xdmp:group("none")', "XDMP-NOSUCHGROUP"],
])("%s gives %s", async (code, expected) => {
  expect(await run(code)).toBe(expected);
});

test.each([
  ['admin:save-configuration(admin:database-set-language($c, $db, "fo"))', ""],
  ['admin:save-configuration(admin:http-server-create($c, $group, "files", "/etc", 15, 0, $db))', "SEC-PRIV"],
  ['xdmp:resources("user")', "SEC-PRIV"],
  ['xdmp:configure(\'{"user-name": "admin"}\')', "SEC-PRIV"],
])("with only the library's privileges, %s gives %j", async (code, expected) => {
  expect(await run(code, "tuner")).toBe(expected);
});
