import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";
import { zip } from "../support/zip.ts";

const URIS = [
  ...[
    "/a/b.xml",
    "/a",
    "/a/b.xml/c",
    "/A/B.xml",
    "/",
    "/dir/",
    "//x",
    "/../../out.xml",
    "../out.xml",
    "/a/./b",
  ],
  ...[
    "no slash",
    "http://example.com/a?b#c",
    "/.hidden",
    "/x.gz",
    "/x.zip",
    "/x.jsonl",
    "/x.json",
    "C:\\x",
    "/nul.xml",
  ],
  ...[
    "/Tórshavn-雪.xml",
    "/line\nbreak",
    `/${"long".repeat(200)}`,
    "/coppice-export.jsonl",
    "/coppice-export/0/1",
  ],
];

const DESCRIBE = `for $uri in cts:uris() let $doc := doc($uri) return string-join(($uri, $doc/node() ! xdmp:node-kind(.), xdmp:quote($doc),
  xdmp:document-get-collections($uri), xdmp:document-get-permissions($uri) ! string(), string(xdmp:document-get-quality($uri)),
  xdmp:document-get-metadata-value($uri, "k"), xdmp:document-properties($uri)/*/* ! xdmp:quote(.)), "|")`;

test("load reads an export back as it was, whatever the URIs and formats", async () => {
  const [source, target] = [new Workspace(), new Workspace()];
  const db = await source.open();
  for (const uri of URIS) await db.insert(uri, "<a>\r\n&#13;b</a>", { format: "xml" });
  await db.xquery(`
    xdmp:document-insert("/f/fragment.xml", document { <!--c-->, " ", <a/> }),
    xdmp:document-insert("/f/comment.xml", <!--alone-->),
    xdmp:document-insert("/f/empty.xml", document { }),
    xdmp:document-insert("/f/marked.xml", text { "&#xFEFF;<not xml" }),
    xdmp:document-insert("/f/bytes.txt", binary { "FFFE00" }),
    xdmp:document-insert("/f/big.txt", xdmp:unquote('[12345678901234567890, "é"]')),
    xdmp:document-insert("/f/labelled.xml", <a/>, map:new((map:entry("collections", ("c", "d")), map:entry("quality", -2),
      map:entry("permissions", (xdmp:permission("rest-reader", "read"), xdmp:permission(7, "update"))),
      map:entry("metadata", map:entry("k", "v")))));
    xdmp:document-set-property("/f/labelled.xml", <p xmlns="urn:p">1</p>)`);
  const folder = join(source.path, "deep/er/export");
  expect(await db.export(folder)).toMatchObject({ documents: URIS.length + 7, failures: [] });
  expect(readFileSync(join(folder, "f/labelled.xml"), "utf8")).toBe("<a/>");
  expect([readdirSync(join(source.path, "deep")), readdirSync(join(source.path, "deep/er"))]).toEqual([
    ["er"],
    ["export"],
  ]);
  await expect(db.export(folder)).rejects.toThrow("not empty");

  const copy = await target.open();
  expect(await copy.load(folder)).toMatchObject({ created: URIS.length + 7, failed: 0 });
  expect(await copy.xquery(DESCRIBE)).toEqual(await db.xquery(DESCRIBE));
  await copy.xquery('xdmp:document-set-quality("/f/labelled.xml", 9)');
  expect(await copy.load(join(source.path, "deep"), { replace: true })).toMatchObject({
    replaced: 1,
    created: 0,
    failed: 0,
  });
  expect(await copy.xquery(DESCRIBE)).toEqual(await db.xquery(DESCRIBE));
});

test("an export that was cut short or edited is reported, and what is sound in it loads", async () => {
  const line = (file: string, more = {}) =>
    JSON.stringify({ uri: `/${file}`, file, format: "text", ...more });
  const lines = [
    '{"version":1}',
    line("a"),
    line("../secret"),
    line("missing"),
    line("a", { collections: "c" }),
    "{",
  ];
  const workspace = new Workspace({
    "export/coppice-export.jsonl": lines.join("\r\n"),
    "export/a": "a",
    secret: "s",
  });
  const { status, stdout, stderr } = await workspace.coppice(
    "load",
    "export",
    "--uri-prefix",
    "/in",
    "--collection",
    "c",
  );
  expect({ status, stdout }).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/^1 created.* 5 failed/) as unknown,
  });
  expect(stderr).toMatch(/jsonl:3:1.*outside the export[^]*:5:1.*metadata[^]*:6:1.*not JSON[^]*not finished/);
  expect(await workspace.query('collection("c") ! base-uri(.)')).toBe("/in/a");
});

test("load reads an archive of mlcp with its metadata", async () => {
  const permission = (capability: string, role: string) =>
    `<com.marklogic.xcc.ContentPermission>${capability}<role>${role}</role><roleId>1</roleId></com.marklogic.xcc.ContentPermission>`;
  const metadata = `<com.marklogic.contentpump.DocumentMetadata>
    <collectionsList class="vector"><string>a&amp;b</string></collectionsList>
    <permissionsList class="vector">
      ${permission("<capability><name>read</name><symbol>R</symbol></capability>", "rest-reader")}
      ${permission("<capability><name>update</name><symbol>U</symbol></capability>", "rest-writer")}
      ${permission('<capability reference="../../com.marklogic.xcc.ContentPermission[2]/capability"/>', "rest-admin")}
    </permissionsList>
    <quality>4</quality><meta><entry><string>k</string><string>v</string></entry></meta>
    <properties>&lt;prop:properties xmlns:prop="http://marklogic.com/xdmp/property">&lt;p>1&lt;/p>&lt;/prop:properties></properties>
  </com.marklogic.contentpump.DocumentMetadata>`;
  const uris = ["/雪.xml", "http://example.com/../x.metadata"];
  const entries = uris.flatMap((uri) => [[`${uri}.metadata`, metadata] as const, [uri, '{"a":1}'] as const]);
  const workspace = new Workspace({
    "20250101-000000-JSON.zip": zip({ ...Object.fromEntries(entries), "/dir/.naked": metadata }),
  });
  const db = await workspace.open();
  expect(await db.load(join(workspace.path, "20250101-000000-JSON.zip"))).toMatchObject({
    created: 2,
    failures: [{ message: expect.stringContaining("/dir/ has properties and no document") as unknown }],
  });
  const [rights] = await db.xquery<string>(`string-join((xdmp:permission("rest-reader", "read"),
    ("rest-writer", "rest-admin") ! xdmp:permission(., "update")), "|")`);
  const described = (await db.xquery<string>(DESCRIBE)).map((text) => text.replace(/ xmlns:prop=".*?"/, ""));
  expect(described).toEqual(uris.map((uri) => `${uri}|object|{"a":1}|a&b|${rights}|4|v|<p>1</p>`));
});
