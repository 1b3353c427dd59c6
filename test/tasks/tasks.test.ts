import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { until, Workspace } from "../support/command.ts";
import { IN_FOLDERS } from "../support/places.ts";
import { createParcels, INCREMENT, STAMP_PARCELS } from "../support/programs.ts";

test("a batch job that is killed at random moments ends as if it had not been", async () => {
  const space = new Workspace({ "stamp.xqy": STAMP_PARCELS });
  await space.query(createParcels(1500));
  await space.coppice("run", "stamp.xqy", "--no-wait");
  for (const milliseconds of fc.sample(fc.integer({ min: 0, max: 25 }), { seed: 7, numRuns: 5 })) {
    const running = space.start("tasks", "wait");
    await running.logged("stamped");
    await delay(milliseconds);
    await running.kill();
  }
  expect(await space.coppice("tasks", "wait")).toMatchObject({ status: 0 });
  expect(await space.query("count(/parcel[count(stamp) = 1]), string(/tally)")).toBe("1500\n300");
  expect(await space.coppice("check")).toMatchObject({ status: 0 });
  const { normal } = JSON.parse((await space.coppice("tasks", "--json")).stdout);
  expect(normal).toMatchObject({ queued: 0, running: 0, done: 300, failed: 0 });
});

test("tasks that conflict are run again, but spawn once", async () => {
  const space = new Workspace({ "add.xqy": `${INCREMENT}, xdmp:spawn("child.xqy")`, "child.xqy": "()" });
  const db = await space.open();
  await db.xquery(`${createParcels(0)}, (1 to 100) ! xdmp:spawn("add.xqy")`, {}, { root: space.path });
  await db.waitForTasks();
  expect(await db.xquery("string(/tally)")).toEqual(["100"]);
  expect((await db.taskStatus()).normal).toMatchObject({ queued: 0, done: 200, failed: 0 });
});

test("variables reach a task as copies, in either form", async () => {
  const space = new Workspace({
    "show.xqy": `declare namespace n = "urn:n"; declare variable $a external; declare variable $n:b external;
      xdmp:log(($a[1] instance of xs:date, $a, if ($n:b instance of map:map) then map:get($n:b, "k") else $n:b))`,
  });
  const lines: string[] = [];
  const db = await space.open({ onLog: (entry) => lines.push(entry.replace(/^.*?Info: /, "")) });
  const spawn = async (vars: string): Promise<string[]> => {
    await db.xquery(`xdmp:spawn("show.xqy", ${vars})`, {}, { root: space.path });
    await db.waitForTasks();
    return lines.splice(0);
  };
  expect(
    await spawn(
      '(xs:QName("a"), xs:date("2020-01-02"), QName("urn:n", "b"), <x xmlns:p="urn:p"><p:y z="1">t<!--c--></p:y></x>/*)',
    ),
  ).toEqual(["true", "2020-01-02", '<p:y xmlns:p="urn:p" z="1">t<!--c--></p:y>']);
  const maps =
    '(map:entry("a", (18446744073709551615, 0.1)), map:entry("{urn:n}b", map:entry("k", xdmp:unquote("{""j"":[1]}"))))';
  expect(await spawn(maps)).toEqual(["false", "18446744073709551615", "0.1", '{"j":[1]}']);

  await expect(spawn('xs:QName("a")')).rejects.toThrow("not followed by a value");
  await expect(spawn('(), <options xmlns="xdmp:eval"><user-id>1</user-id></options>')).rejects.toThrow(
    "no user with the id 1",
  );
  await expect(spawn('(), map:entry("priority", "top")')).rejects.toThrow('"top"');
});

test("a spawn outlives its caller's error, and a failed task is reported with its place", async () => {
  const space = new Workspace({
    "fail.xqy":
      'xdmp:document-insert("/kept.xml", <a/>);\nxdmp:document-insert("/lost.xml", <a/>), xdmp:spawn("last.xqy"), error((), "no luck")',
    "last.xqy": 'xdmp:document-insert("/last.xml", <a/>)',
  });
  const { status, stderr } = await space.coppice("run", "-e", 'xdmp:spawn("fail.xqy"), 1 idiv 0');
  expect(status).toBe(1);
  expect(stderr).toMatch(/FOAR0001.*Task 1, fail.xqy:\n.*no luck\n {2}at fail.xqy:2:.*1 task failed/s);
  const db = await space.open();
  expect((await db.xquery("/a ! xdmp:node-uri(.)")).sort()).toEqual(["/kept.xml", "/last.xml"]);
  expect((await db.taskStatus()).normal).toMatchObject({ queued: 0, done: 1, failed: 1 });
  await db.xquery('xdmp:spawn("fail.xqy")', {}, { root: space.path });
  await expect(db.waitForTasks()).rejects.toMatchObject({ code: "COPPICE-TASKFAILED" });
  await db.waitForTasks();
});

test("Ctrl-C says how to resume, and a task resumes at its next statement, only when asked", async () => {
  const space = new Workspace({
    "two.xqy": `${INCREMENT}; if (doc("/go.xml")) then () else (xdmp:log("waiting"), xdmp:sleep(60000))`,
  });
  const running = space.start("run", "-e", `${createParcels(0)}, xdmp:spawn("two.xqy")`);
  await running.logged("waiting");
  const { status, stderr } = await running.kill("SIGINT");
  expect(status).toBe(130);
  expect(stderr).toContain(
    `coppice tasks wait --data ${IN_FOLDERS ? "./coppice-data" : "'postgres://coppice@"}`,
  );
  await space.query('xdmp:document-insert("/go.xml", <go/>)');
  expect((await space.coppice("tasks")).stdout).toMatch(/normal +1 +0 +0 +0/);
  expect(await space.coppice("tasks", "wait")).toMatchObject({ status: 0 });
  expect(await space.query("string(/tally)")).toBe("1");
});

test("each priority has 16 slots, which tasks take in queue order", async () => {
  const space = new Workspace({
    "nap.xqy": "declare variable $id external; xdmp:log($id), xdmp:sleep(60000)",
  });
  const started: number[] = [];
  const db = await space.open({ onLog: (entry) => started.push(Number(entry.split(" ").at(-1))) });
  const code = `for $id in 1 to 22
    return xdmp:spawn("nap.xqy", map:entry("id", $id), map:entry("priority", if ($id > 20) then "higher" else "normal"))`;
  await db.xquery(code, {}, { root: space.path });
  await until(() => expect(started).toHaveLength(18));
  expect(started.sort((a, b) => a - b)).toEqual([
    ...Array.from({ length: 16 }, (_, index) => index + 1),
    21,
    22,
  ]);
  expect(await db.taskStatus()).toMatchObject({
    normal: { queued: 4, running: 16 },
    higher: { queued: 0, running: 2 },
  });
});
