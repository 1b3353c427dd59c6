import { cpSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { open as openLmdb } from "lmdb";
import { expect, test } from "vitest";
import { readSections, sealSections } from "../../src/database/sections.ts";
import { unseal } from "../../src/store/seal.ts";
import { library, Workspace } from "../support/command.ts";

const BACKUP = fileURLToPath(new URL("format-1-server/backup", import.meta.url));

function released(fixture = "format-1"): Workspace {
  const store = gunzipSync(readFileSync(new URL(`${fixture}/store.mdb.gz`, import.meta.url)));
  return new Workspace({ "coppice-data/store.mdb": store }, {});
}

test("data written by the first release opens whole, and its queue can be worked off", async () => {
  const workspace = released();
  expect(await workspace.coppice("check")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("33 documents") as unknown,
  });
  const db = await workspace.open({ runTasks: "none" });
  const answers: [string, unknown[]][] = [
    ['xdmp:quote(doc("/Tórshavn.xml"))', ['<p:a xmlns:p="urn:p" b="c">d<!--e--></p:a>']],
    [
      '"/Tórshavn.xml" ! (xdmp:document-get-quality(.), xdmp:document-get-metadata-value(., "key"))',
      [3, "value"],
    ],
    ['xdmp:document-get-permissions("/Tórshavn.xml") = xdmp:permission("rest-reader", "read")', [true]],
    [
      'doc("/a.json")/list ! xdmp:node-kind(.), doc(("/a.txt", "/a.bin")) ! string()',
      ["number", "boolean", "null", "plain text", "00FF"],
    ],
    ['xdmp:document-properties("/a.txt")//note/string(), count(collection("numbers"))', ["kept", 29]],
    ['cts:uris((), (), cts:word-query(("changed", "word1", "word2", "word30")))', ["/n/1.xml", "/n/30.xml"]],
    [
      'cts:sum-aggregate(cts:element-reference(xs:QName("n"))), cts:min(cts:path-reference("/r/w"))',
      [463, "changed"],
    ],
    ['cts:estimate(cts:element-geospatial-query(xs:QName("at"), cts:box(0, 0, 5, 5)))', [4]],
  ];
  for (const [query, answer] of answers) expect(await db.xquery(query), query).toEqual(answer);
  expect((await db.listTasks()).map(({ state }) => state).sort()).toEqual([
    "failed",
    ...Array<string>(5).fill("queued"),
  ]);

  expect(await workspace.coppice("tasks", "wait")).toMatchObject({ status: 0 });
  expect(await db.xquery('count(xdmp:directory("/done/")), string(/done/@by)')).toEqual([5, "function"]);
});

async function restored(): Promise<Workspace> {
  const workspace = new Workspace({}, {});
  await library.restore(BACKUP, workspace.data);
  return workspace;
}

const ADMIN = 'import module namespace admin = "http://marklogic.com/xdmp/admin" at "/MarkLogic/admin.xqy";';
const asAnn = (code: string) =>
  `xdmp:invoke-function(function () { ${code} }, map:entry("userId", xdmp:user("ann")))`;

const SERVER_ANSWERS: [string, unknown[]][] = [
  [
    'count(doc()), count(/large/e), string(doc("/a.bin")), string(doc("/a.txt"))',
    [12, 9000, "00FF", "plain text"],
  ],
  ['xdmp:document-properties("/a.bin")//note/string()', ["kept"]],
  ['"/staff.xml" ! (xdmp:document-get-quality(.), xdmp:document-get-metadata-value(., "key"))', [3, "value"]],
  [asAnn('doc() ! string(), xdmp:has-privilege("urn:audit", "execute")'), ["Tórshavn", true]],
  ['xdmp:login("ann", "a long secret", false()), xdmp:login("ann", "another", false())', [true, false]],
  [
    'cts:sum-aggregate(cts:element-reference(xs:QName("n"))), cts:max(cts:field-reference("words"))',
    [36, "word8"],
  ],
  ['string(cts:min(cts:element-attribute-reference(xs:QName("r"), xs:QName("on"))))', ["2020-01-01"]],
  ['cts:estimate(cts:element-geospatial-query(xs:QName("at"), cts:box(0, 0, 5, 5)))', [5]],
  [`${ADMIN} admin:appserver-get-port(admin:get-configuration(), xdmp:server("shop"))`, [8010]],
  ['xdmp:uri-content-type("/a.plot")', ["application/x-plot"]],
  ['xdmp:document-insert("/parcels/1.xml", <parcel/>); count(/parcel/stamp)', [1]],
];

test.each([
  ["data", () => released("format-1-server")],
  ["a backup", restored],
])("%s with users, servers, triggers and every index opens whole", async (_, workspaceOf) => {
  const db = await (await workspaceOf()).open({ runTasks: "all" });
  await db.resumeTasks();
  await db.waitForTasks();
  expect(await db.xquery('count(xdmp:directory("/done/")), xdmp:directory-delete("/done/")')).toEqual([4]);
  expect(await db.check()).toMatchObject({ ok: true, databases: { Shop: { documents: 1 } } });
  expect(await db.listTasks()).toMatchObject([{ state: "failed" }]);
  for (const [query, answer] of SERVER_ANSWERS) expect(await db.xquery(query), query).toEqual(answer);
  expect(await db.configuration()).toMatchObject({ threads: 3, "scheduled-task": [{ "task-type": "once" }] });
  const kept = [
    { "connection-name": "till", driver: "sqlite:/srv/till.db" },
    {
      "local-name": "peek",
      namespace: "urn:lib",
      "document-uri": "/lib.xqy",
      "modules-database": "Modules",
      role: ["staff"],
    },
    { collection: "guarded", permission: [{ "role-name": "staff", capability: "update" }] },
  ];
  expect(await db.configure(kept, { dryRun: true })).toMatchObject({ changes: [] });
});

test("a backup of a later format is neither restored nor overwritten", async () => {
  const workspace = released();
  const [backup, target] = [join(workspace.path, "backup"), join(workspace.path, "target")];
  cpSync(BACKUP, backup, { recursive: true });
  const [header, ...values] = readSections<object>(
    unseal(readFileSync(join(backup, "catalog")), "the catalog"),
  );
  const later = sealSections({ ...header, format: 2 }, values);
  workspace.write("backup/catalog", later);

  const refusal = { code: "COPPICE-FORMAT", message: expect.stringContaining("storage format 2") as unknown };
  await expect(library.restore(backup, target)).rejects.toMatchObject(refusal);
  await expect((await workspace.open({ runTasks: "none" })).backup(backup)).rejects.toMatchObject(refusal);
  expect(existsSync(target)).toBe(false);
  expect(readFileSync(join(backup, "catalog")).equals(later)).toBe(true);
});

test("a later format is refused, and not changed", async () => {
  const workspace = released();
  const file = join(workspace.data, "store.mdb");
  const store = openLmdb({ path: file, noSubdir: true, encoding: "binary", useVersions: true });
  await store.put(["format"], Buffer.from("2"));
  await store.close();
  const before = readFileSync(file);

  await expect(library.open(workspace.data)).rejects.toMatchObject({ code: "COPPICE-FORMAT" });
  const ending = await workspace.coppice("run", "-e", 'xdmp:document-delete("/a.txt")');
  expect(ending).toMatchObject({ status: 1, stderr: expect.stringContaining("storage format 2") as unknown });
  expect(readFileSync(file).equals(before)).toBe(true);
});
