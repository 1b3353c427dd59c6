import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { open as openLmdb } from "lmdb";
import { expect, test } from "vitest";
import { library, Workspace } from "../support/command.ts";

function released(): Workspace {
  const store = gunzipSync(readFileSync(new URL("format-1/store.mdb.gz", import.meta.url)));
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
