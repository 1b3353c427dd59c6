import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";
import { zip } from "../support/zip.ts";

const EVERYTHING = `for $d in doc() let $uri := xdmp:node-uri($d) order by $uri collation "http://marklogic.com/collation/codepoint"
  return concat($uri, " ", xdmp:quote($d))`;

const contents = async (workspace: Workspace) => (await workspace.query(EVERYTHING)).split("\n");

test("loads every kind of input, and passes over hidden files, loops and its own data", async () => {
  const workspace = new Workspace({
    "a.XML": Buffer.from('<?xml version="1.0" encoding="ISO-8859-1"?><a>Växjö</a>', "latin1"),
    "deep/b.json": '{"n": 1.50}',
    "deep/c.txt.gz": gzipSync("a < b"),
    "d.bin": Uint8Array.of(0, 255),
    "e.jsonl": '{"n":1}\r\n\r\n[2]',
    "f.zip": zip({
      "in/": "",
      "in/g.xml": "<g/>",
      "h.jsonl.gz": gzipSync("3\n"),
      "__MACOSX/._g.xml": "junk",
    }),
    ".DS_Store": "junk",
    ".git/config.xml": "junk",
  });
  symlinkSync("..", join(workspace.path, "deep/loop"));
  symlinkSync("b.json", join(workspace.path, "deep/link.json"));
  const first = await workspace.coppice("load", ".");
  expect(first).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("9 created, 0 unchanged, 0 replaced, 0 failed"),
  });
  expect(first.stderr).toContain("Stored 1 file as binary");
  expect(await contents(workspace)).toEqual([
    "/a.XML <a>Växjö</a>",
    "/d.bin 00FF",
    '/deep/b.json {"n":1.50}',
    "/deep/c.txt a < b",
    '/deep/link.json {"n":1.50}',
    '/e.jsonl/1.json {"n":1}',
    "/e.jsonl/2.json [2]",
    "/f.zip/h.jsonl/1.json 3",
    "/f.zip/in/g.xml <g/>",
  ]);
  expect((await workspace.coppice("load", ".")).stdout).toContain("0 created, 9 unchanged");
});

test("names each bad file with its place, and loads the others", async () => {
  const workspace = new Workspace({
    "in/good.xml": "<a/>",
    "in/bad.xml": "<a>\n<b></a>",
    "in/empty.xml": "",
    "in/latin.xml": Buffer.from("<a>Växjö</a>", "latin1"),
    "in/lines.jsonl": "1\n\n{oops}\n2\n",
    "in/cut.xml.gz": gzipSync("<a/>").subarray(0, 12),
    "in/fake.zip": "not an archive",
    "in/\x1b[2J.xml": "<",
  });
  const { status, stdout, stderr } = await workspace.coppice("load", "in", "missing.xml");
  expect(status).toBe(1);
  expect(stdout).toContain("3 created, 0 unchanged, 0 replaced, 8 failed");
  for (const expected of [
    "in/bad.xml:2:4: XDMP-DOCNOENDTAG: Expected </b>, but found </a>",
    "in/empty.xml:1:1: XDMP-DOCUNEOF: The document is empty",
    "in/latin.xml:1:5: XDMP-DOCUTF8SEQ",
    "--encoding",
    "in/lines.jsonl:3:2: XDMP-JSONCHAR",
    "in/cut.xml.gz: COPPICE-UNPACK",
    "in/fake.zip: COPPICE-UNPACK",
    "in/\\u001b[2J.xml:1:2",
    "missing.xml: COPPICE-IO",
  ]) {
    expect(stderr).toContain(expected);
  }
  await workspace.coppice("load", "in/latin.xml", "--encoding", "windows-1252");
  expect(await workspace.query('doc("/latin.xml")')).toBe("<a>Växjö</a>");
});

test("replaces different content only when told to", async () => {
  const workspace = new Workspace({ "in/a.xml": "<old/>", "in/b.xml": "<same/>" });
  const load = async (...flags: string[]) => {
    const { status, stdout, stderr } = await workspace.coppice("load", "in", "--json", ...flags);
    return { status, stderr, ...JSON.parse(stdout), stored: await workspace.query('doc("/a.xml")') };
  };
  await load();
  workspace.write("in/a.xml", "<new/>");
  const refused = await load();
  expect(refused).toMatchObject({
    status: 1,
    unchanged: 1,
    failed: 1,
    stored: "<old/>",
    failures: [{ uri: "/a.xml" }],
  });
  expect(refused.stderr).toMatch(/\/a\.xml is already stored[^]*--replace/);
  expect(await load("--skip-existing")).toMatchObject({ status: 0, skipped: 1, stored: "<old/>" });
  expect(await load("--replace")).toMatchObject({ status: 0, replaced: 1, unchanged: 1, stored: "<new/>" });
});

test("reports two files with one URI, even with --replace", async () => {
  const workspace = new Workspace({
    "x/d/a.xml": "<x/>",
    "y/d/a.xml.gz": gzipSync("<y/>"),
    "y/d/b.xml": "<b/>",
  });
  const { status, stderr } = await workspace.coppice("load", "x", "y", "x", "--replace");
  expect(status).toBe(1);
  expect(stderr).toMatch(/y\/d\/a\.xml\.gz: COPPICE-SAMEURI: .*x\/d\/a\.xml/);
  expect(await contents(workspace)).toEqual(["/d/a.xml <x/>", "/d/b.xml <b/>"]);
});

test("splits at an element, with the labels given", async () => {
  const workspace = new Workspace({
    "book.xml.gz": gzipSync(
      '<!DOCTYPE b [<!ENTITY e "oak">]><b xmlns="u"><p>&e;</p><part><p><p/></p></part></b>',
    ),
    "broken.xml": "<b><p/>\n<p></b>",
    "other.xml": "<b/>",
  });
  const flags = "--split p --uri-prefix /shelf --collection c1 --collection c2 --permission staff=read".split(
    " ",
  );
  const { status, stderr } = await workspace.coppice("load", ".", ...flags);
  expect(status).toBe(1);
  expect(stderr).toContain("broken.xml:2:4: XDMP-DOCNOENDTAG");
  expect(stderr).toContain("other.xml: COPPICE-NORECORDS: There is no element named p");
  expect(await contents(workspace)).toEqual([
    '/shelf/book.xml/1.xml <p xmlns="u">oak</p>',
    '/shelf/book.xml/2.xml <p xmlns="u"><p/></p>',
    "/shelf/broken.xml/1.xml <p/>",
  ]);
  const labels =
    'count(collection("c2")), string(xdmp:document-get-permissions("/shelf/book.xml/1.xml")/sec:capability)';
  expect(await workspace.query(labels)).toBe("3\nread");
});

test.each([
  [[], "missing required argument"],
  [["a.xml", "--replace", "--skip-existing"], "cannot be used with"],
  [["a.xml", "--encoding", "runes"], "is not supported"],
  [["a.xml", "--permission", "staff=fly"], "is not a capability"],
  [["a.xml", "--split", "a/b"], "is not an element's name"],
])("load %j is a wrong call, and writes nothing", async (args, message) => {
  const workspace = new Workspace({ "a.xml": "<a/>" });
  expect(await workspace.coppice("load", ...args)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
  expect(existsSync(workspace.data)).toBe(false);
});

test("the library loads in many commits, also when files are larger than they seemed", async () => {
  const large = gzipSync(Buffer.alloc(12 * 2 ** 20));
  const workspace = new Workspace({
    "in/numbers.jsonl": Array.from({ length: 25_000 }, (_, index) => `{"n":${index + 1}}\n`).join(""),
    ...Object.fromEntries([1, 2, 3, 4].map((number) => [`in/${number}.bin.gz`, large])),
  });
  const db = await workspace.open();
  const progress: number[] = [];
  const report = await db.load(join(workspace.path, "in"), {
    onProgress: (_, files) => progress.push(files),
  });
  expect(report).toMatchObject({ created: 25_004, failed: 0 });
  expect(progress.length).toBeGreaterThan(1);
  expect(progress.at(-1)).toBeCloseTo(5);
  expect(await db.xquery('count(doc()), data(doc("/numbers.jsonl/24999.json")/n)')).toEqual([25_004, 24_999]);
});
