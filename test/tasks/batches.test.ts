import { expect, test } from "vitest";
import { Workspace } from "../support/command.ts";
import { createParcels } from "../support/programs.ts";
import { openQueue } from "./queue.ts";

test("short tasks among those that sleep, spin or fail run once each, and in queue order", async () => {
  const { run, db, logged, counts } = await openQueue({
    "mixed.xqy": `declare variable $n external;
      declare function local:spin() { if (xdmp:elapsed-time() > xs:dayTimeDuration("PT0.6S")) then () else local:spin() };
      xdmp:log($n),
      if ($n = 700) then error() else if ($n = 1500) then local:spin() else if ($n mod 400 = 0) then xdmp:sleep(20) else ()`,
  });
  await db.configure({ threads: 4 });
  await run('(1 to 1800) ! xdmp:spawn("mixed.xqy", map:entry("n", .))');
  await expect(db.waitForTasks()).rejects.toThrow("A task failed");
  expect(await counts()).toMatchObject({ queued: 0, done: 1799, failed: 1 });
  expect([logged.length, new Set(logged).size]).toEqual([1800, 1800]);
  // Only tasks that hold the other slots can be overtaken.
  expect(Math.max(...logged.map((n, index) => Number(n) - (index + 1)))).toBeLessThan(4);
});

test("short updates commit with their spawns", async () => {
  const { run, db, counts } = await openQueue({
    "insert.xqy": `declare variable $n external;
      xdmp:document-insert(concat("/", $n, ".xml"), <n/>), xdmp:spawn("look.xqy", map:entry("n", $n))`,
    "look.xqy": 'declare variable $n external; exactly-one(doc(concat("/", $n, ".xml")))',
  });
  await run('(1 to 300) ! xdmp:spawn("insert.xqy", map:entry("n", .))');
  await db.waitForTasks();
  expect([await run("count(/n)"), await counts()]).toMatchObject([[300], { done: 600 }]);
});

test("for-each applies a module to every match, and lists the documents that fail", async () => {
  const space = new Workspace({
    "stamp.xqy": `declare variable $uri external; declare variable $text external;
      if ($uri = "/parcels/7.xml" and not(doc("/go.xml"))) then error((), "torn") else (),
      xdmp:node-insert-child(doc($uri)/parcel, <stamp>{ $text }</stamp>)`,
    "tag.sjs": "declareUpdate(); var uri; xdmp.documentAddCollections(uri, 'tagged')",
  });
  const db = await space.open({ runTasks: "all" });
  await db.xquery(createParcels(50));
  const ending = await space.coppice(
    "for-each",
    "stamp.xqy",
    "--path",
    "/parcel",
    "--batch-size",
    "10",
    "--var",
    "text=paid",
  );
  expect(ending).toMatchObject({ status: 1, stderr: expect.stringMatching(/uri=\/parcels\/7.xml.*torn/s) });
  expect(await db.xquery("count(/parcel[stamp])")).toEqual([49]);
  await db.insert("/go.xml", "<go/>");
  await db.retryTasks();
  await db.waitForTasks().catch(() => {});
  await db.javascript('xdmp.spawnForEach("tag.sjs", cts.wordQuery("paid"))', {}, { root: space.path });
  await db.waitForTasks();
  expect(await db.xquery('count(collection("tagged")/parcel[count(stamp) = 1])')).toEqual([50]);
});
