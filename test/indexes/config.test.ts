import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { Running, Workspace } from "../support/command.ts";

const onPrice = (settings = {}) => ({
  "range-element-index": [{ "scalar-type": "decimal", localname: "price", ...settings }],
});

const ADMIN = `import module namespace admin = "http://marklogic.com/xdmp/admin" at "/MarkLogic/admin.xqy";
  declare variable $config := admin:get-configuration();
  declare variable $id := admin:database-get-id($config, "Documents");`;

test("config apply prints the difference, builds what is new, and drops only if allowed", async () => {
  const space = new Workspace({
    "add.json": Buffer.from(
      `\uFEFF${JSON.stringify({ ...onPrice(), threads: 4, "uri-lexicon": true })}`,
      "utf16le",
    ),
    "drop.json": JSON.stringify({ "range-element-index": [] }),
  });
  const added =
    "Documents: add the decimal range index on price\nTask server: set threads to 4 (it was 16)\n";
  expect(await space.coppice("config", "apply", "add.json", "--dry-run")).toMatchObject({
    status: 0,
    stdout: added,
  });
  expect(existsSync(space.data)).toBe(false);

  // The commands then hand their work to this process.
  const db = await space.open();
  await db.insert("/a.xml", "<price>1.5</price>");
  expect(await space.coppice("config", "apply", "add.json")).toMatchObject({
    status: 0,
    stdout: added,
    stderr: expect.stringContaining("no difference in coppice: uri-lexicon"),
  });
  const shown = await space.coppice("config", "show");
  expect(shown.stderr).toBe("");
  expect(JSON.parse(shown.stdout)).toMatchObject({ ...onPrice(), "database-name": "Documents", threads: 4 });
  expect((await db.configure(JSON.parse(shown.stdout))).changes).toEqual([]);

  expect(await space.coppice("config", "apply", "drop.json")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/would drop the decimal range index on price.*--allow-drop/),
  });
  expect(await space.coppice("config", "apply", "drop.json", "--allow-drop")).toMatchObject({ status: 0 });
  expect(await db.configuration()).toMatchObject({ "range-element-index": [] });
});

test("properties for a new name create that database", async () => {
  const db = await new Workspace().open();
  const { changes } = await db.configure({ "database-name": "Shop" });
  expect(changes).toEqual([{ database: "Shop", action: "create", what: "the database" }]);
  await db.insert("/a.xml", "<a/>", { database: "Shop" });
  expect(await db.xquery("count(/a)", {}, { database: "Shop" })).toEqual([1]);
  expect(await db.xquery("count(/a)")).toEqual([0]);
});

test("bad properties are named, and change nothing", async () => {
  const db = await new Workspace().open();
  const before = await db.configuration();
  const onPath = (path) => ({ "range-path-index": [{ "scalar-type": "int", "path-expression": path }] });
  const cases: [object, string][] = [
    [{ "range-index": [], threads: 2 }, 'has no property "range-index"'],
    [onPrice({ colation: "" }), 'range-element-index[0] has no property "colation"'],
    [onPrice({ "scalar-type": "money" }), "range-element-index[0].scalar-type must be one of"],
    [{ "range-element-index": [{ "scalar-type": "int" }] }, 'needs "localname"'],
    [onPrice({ "scalar-type": "string", collation: "urn:none" }), "the collation urn:none"],
    [onPrice({ localname: "price price" }), "defined twice"],
    [onPrice({ "namespace-uri": "urn:p", localname: "p:price" }), "without a prefix"],
    [onPath("/a/p:b"), "path that cannot be used"],
    [onPath("/a[xdmp:random() = 1]"), "path that cannot be used"],
    [
      { "range-field-index": [{ "scalar-type": "int", "field-name": "f" }] },
      'field "f", which is not defined',
    ],
    [{ "database-name": "a/b" }, "database-name must be up to 100"],
    [{ threads: 0 }, "threads must be a whole number from 1"],
    [[1], "is a JSON object"],
  ];
  for (const [properties, message] of cases) await expect(db.configure(properties)).rejects.toThrow(message);
  expect(await db.configuration()).toEqual(before);
});

test("an invalid value follows invalid-values, and its document is named", async () => {
  const space = new Workspace({
    "in/1.xml": "<price>1</price>",
    "in/2.xml": "<p><price>2</price><price/></p>",
    "in/3.xml": "<price>3</price>",
  });
  const db = await space.open();
  const naming = (uri) => ({ code: "XDMP-RANGEINDEX", message: expect.stringContaining(`"${uri}"`) });
  await db.insert("/old.xml", "<price>free</price>");
  await expect(db.configure(onPrice())).rejects.toMatchObject(naming("/old.xml"));
  expect(await db.configuration()).toMatchObject({ "range-element-index": [] });

  await db.configure(onPrice({ "invalid-values": "ignore" }));
  await db.insert("/ignored.xml", "<price>dear</price>");
  await db.configure(onPrice());
  await expect(db.insert("/new.json", { price: "dear" })).rejects.toMatchObject(naming("/new.json"));
  expect(await db.load(`${space.path}/in`)).toMatchObject({
    created: 2,
    failed: 1,
    failures: [naming("/2.xml")],
  });
  expect(await space.coppice("check")).toMatchObject({ status: 0 });
});

test("the admin library adds, lists and removes indexes", async () => {
  const db = await new Workspace().open();
  const run = (code) => db.xquery(ADMIN + code);
  const pair = '"", "place", "", "lat", "", "lon", "wgs84", false()';
  const kinds = {
    "range-element-index": '"string", "", "name", "", false()',
    "range-element-attribute-index": '"int", "", "a", (), "b", "", false(), "ignore"',
    "range-path-index": '$id, "date", "/a/when", "", false(), "reject"',
    "geospatial-element-index": '"", "at", "wgs84", false(), "long-lat-point"',
    "geospatial-element-child-index": '"", "place", "", "at", "wgs84", false()',
    "geospatial-element-pair-index": pair,
    "geospatial-element-attribute-pair-index": pair,
  };
  for (const [kind, given] of Object.entries(kinds)) {
    const edit = (verb) =>
      `admin:save-configuration(admin:database-${verb}-${kind}($config, $id, admin:database-${kind}(${given})))`;
    await run(`${edit("add")}, xdmp:document-insert("/${kind}.xml", <name>x</name>)`);
    expect((await db.configuration())[kind]).toHaveLength(1);
    expect(await run(`count(admin:database-get-${kind}es($config, $id))`)).toEqual([1]);
    await expect(run(edit("add"))).rejects.toMatchObject({ code: "ADMIN-DUPLICATEITEM" });
    await run(edit("delete"));
    await expect(run(edit("delete"))).rejects.toMatchObject({ code: "ADMIN-NOSUCHITEM" });
  }
});

test("changes made at the same time are all kept", async () => {
  const db = await new Workspace().open();
  const add = (name) => `admin:save-configuration(admin:database-add-range-element-index($config, $id,
    admin:database-range-element-index("int", "", "${name}", "", false())))`;
  await Promise.all(["a", "b", "c"].map((name) => db.xquery(ADMIN + add(name))));
  expect((await db.configuration())["range-element-index"]).toHaveLength(3);
});

test("each statement of a transaction builds on the configuration of those before it", async () => {
  const db = await new Workspace().open();
  const add = (
    name,
  ) => `${ADMIN} admin:save-configuration(admin:database-add-range-element-index($config, $id,
    admin:database-range-element-index("int", "", "${name}", "", false())))`;
  await db.xquery(
    `declare option xdmp:commit "explicit"; xdmp:document-insert("/a.xml", <a>1</a>); ${add("a")}; ${add("b")}; xdmp:commit()`,
  );
  expect((await db.configuration())["range-element-index"]).toHaveLength(2);
});

test("dates without a timezone are ordered in that of the machine that asks", async () => {
  const space = new Workspace();
  const run = async (TZ, code) => (await new Running(space.path, ["run", "-e", code], { TZ }).ended).stdout;
  await run(
    "UTC",
    `xdmp:configure('${JSON.stringify(onPrice({ "scalar-type": "time", localname: "t" }))}');
    xdmp:document-insert("/a.xml", <a><t>12:00:00</t><t>11:00:00Z</t></a>)`,
  );
  const early =
    'cts:search(//t, cts:element-range-query(xs:QName("t"), "<", xs:time("10:00:00Z"))) ! string()';
  expect(await run("Asia/Tokyo", early)).toBe("12:00:00\n");
});
